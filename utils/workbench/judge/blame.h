// Finds the step of a pass that first changes a function's meaning.
#pragma once

#include "utils/workbench/judge/verdict.h"

typedef struct {
    Text step; // the instruction and the rule, on two lines; empty if none was found
    Text rule; // its name, or else its file and line
    bool is_cut_short;
} Blame;

// Runs the pass on `function`, and tries the verdict's inputs against `before` after each step.
Blame blame_step(const Trial *trial, const Pass *pass, const Function *before, Function *function,
                 const Verdict *verdict);
