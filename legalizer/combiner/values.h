// What combines ask about the value in a register, beyond mir/analysis.
#pragma once

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"

bool reg_is_undef(const Function *function, Reg reg);
// Is it defined by the same instruction, or by an equal one that must give the same value?
bool regs_have_same_value(const Function *function, Reg a, Reg b);
// A constant, also behind casts, or a vector with that constant in each element.
bool reg_splat(const Function *function, Reg reg, WideInt *value);
// A float constant behind copies, or a vector of it. With `allows_undef`, elements may be
// undefined.
bool reg_float_splat(const Function *function, Reg reg, bool allows_undef, Float *value);
// Is it a constant of any kind, an undefined value, or a vector of those?
bool reg_is_any_constant(const Function *function, Reg reg);

typedef VEC(WideInt) WideIntList;
// The value of a G_CONSTANT, or those of a G_BUILD_VECTOR of them. Empty for anything else.
WideIntList reg_constant_elements(const Function *function, Reg reg);
