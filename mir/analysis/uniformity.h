// Which registers hold the same value in all the threads that run in step.
#pragma once

#include "mir/analysis/cycles.h"

typedef enum {
    UNIFORM_WITH_SOURCES,
    UNIFORM_ALWAYS,
    UNIFORM_NEVER,
} Uniformity;

typedef struct {
    Uniformity (*of_instr)(const Instr *instr);
    // Is the register in a place that can only hold one value?
    bool (*is_scalar)(const Function *function, Reg reg);
} UniformityTarget;

// Temporal divergence: a use of a cycle's value after threads may have left that cycle in different
// iterations.
typedef struct {
    Reg reg;
    Instr *user;
    const Cycle *cycle;
} TemporalUse;

typedef struct {
    bool *is_divergent; // by register index: the value may differ between threads
    VEC(TemporalUse) temporal_uses;
    Cycles cycles;
} Divergence;

Divergence find_divergence(const Function *function, const UniformityTarget *target);
