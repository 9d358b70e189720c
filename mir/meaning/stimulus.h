// Makes up the inputs on which `check` tries a function.
#pragma once

#include "mir/meaning/machine.h"

typedef struct {
    Inputs inputs;
    // Of the function.
    bool has_floats;
    bool has_accesses;
    VEC(WideInt) constants;
    // Of the current trial.
    enum { TRY_EDGES, TRY_MIXED, TRY_ALL } plan;
    uint64_t counter; // edges and TRY_ALL take its digits in turn
    Random random;
    unsigned flavour;
    uint64_t bits_drawn; // that the function can tell apart
} Stimulus;

// How many edge values TRY_EDGES combines.
enum { LEADING_EDGES = 8 };

Stimulus stimulus_for(Arena *arena, const Function *function);
// Forgets the inputs; the new ones are made as the function reads them. Set `plan` first.
void stimulus_restart(Stimulus *stimulus, Arena *arena, uint64_t seed, uint64_t trial);
