// Which registers hold the same value in all the threads that run in step.
#pragma once

#include "mir/core/function.h"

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

// Gives an array, by register index, that is true for the values that may differ.
const bool *find_divergent_regs(const Function *function, const UniformityTarget *target);
