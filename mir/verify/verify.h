// The verifier. Passes rely on what it checks: they read operands without looking at their kinds.
#pragma once

#include "mir/core/function.h"

// Reports the first fault at its line. As in llc, a function that a pass gave up on is not checked.
bool verify_function(const Function *function, Diagnostics *diagnostics);
