// Chooses the registers that a selected function keeps for its stack and for saving exec.
#pragma once

#include "mir/core/function.h"

// Private memory is reached by scratch instructions rather than through a buffer.
bool has_flat_scratch(const Subtarget *subtarget);
// XNACK is on, or nothing says that it is off.
bool may_replay(const Subtarget *subtarget);
// Also puts them, and the right part of vcc, in place of their stand-ins.
void settle_registers(Function *function);
// Does the runtime hand the function its scratch memory?
bool has_runtime(const Function *function);
unsigned usable_sgpr_count(const Function *function);
