// The verifier. Passes rely on what it checks: they read operands without looking at their kinds.
#pragma once

#include "mir/core/function.h"

// What is wrong with the number, kinds and types of a generic instruction's operands, or NULL. The
// instruction need not be in a block.
const char *find_type_fault(const Instr *instr);
// Reports the first fault at its line. As in llc, a function that a pass gave up on is not checked.
bool verify_function(const Function *function, Diagnostics *diagnostics);
