// Chooses the registers that a selected function keeps for its stack and for saving exec.
#pragma once

#include "mir/core/function.h"

// Chooses them, and replaces the placeholders $sp_reg, $fp_reg and $private_rsrc_reg, and in wave32
// an implicit $vcc.
void settle_registers(Function *function);
// Does the runtime hand the function its scratch memory?
bool has_runtime(const Function *function);
unsigned usable_sgpr_count(const Function *function);
