// Makes up the inputs of a bench, by what the terms do with them.
#pragma once

#include "mir/meaning/check/bench.h"
#include "mir/meaning/check/values.h"

typedef struct InputField InputField;

typedef struct {
    Bench *bench;
    ValueSource values;
    VEC(InputField) fields;
    bool may_alias; // nothing promises that pointers differ
} Stimulus;

Stimulus stimulus_for(Bench *bench, uint64_t seed);
// All pairs of the leading edge values.
void stimulate_edges(Stimulus *stimulus);
void stimulate(Stimulus *stimulus);
