// Questions about the value in a virtual register.
#pragma once

#include "mir/core/function.h"

// The register at the start of a chain of copies and hints between typed registers.
Reg reg_through_copies(const Function *function, Reg reg);
// Its definition, or NULL.
Instr *def_through_copies(const Function *function, Reg reg);
// The same, if it has this opcode.
Instr *def_with_opcode(const Function *function, Reg reg, Opcode opcode);

// Defined by G_CONSTANT itself.
bool reg_constant(const Function *function, Reg reg, WideInt *value);
// Also behind copies, G_INTTOPTR, truncations, and sign and zero extensions.
bool reg_constant_through_casts(const Function *function, Reg reg, WideInt *value);
// The same, and a G_FCONSTANT counts as its bits.
bool reg_constant_bits(const Function *function, Reg reg, WideInt *value);
// Defined by G_FCONSTANT itself.
bool reg_float_constant(const Function *function, Reg reg, Float *value);

// With `signaling_only`, a quiet NaN is allowed.
bool reg_is_never_nan(const Function *function, Reg reg, bool signaling_only);
