// AMDGPU's floating-point lowerings, and what they share.
#pragma once

#include "targets/amdgpu/legalize/abi/machine.h"

// Must a single-precision `x` be scaled before an instruction that flushes denormals sees it?
bool may_be_denormal(const Builder *b, Reg x);
// Turns the hardware's single-precision denormals on or off.
void build_denormal_switch(Builder *b, bool keep);

// x * y + z, rounded twice.
Reg build_unfused(Builder *b, Reg x, Reg y, Reg z, InstrFlags flags);
// A single-precision value as the sum of its top 12 significant bits, and the rest.
RegPair build_head_and_tail(Builder *b, Reg x, InstrFlags flags);
// |x| < infinity
Reg build_is_finite(Builder *b, Reg x, Reg infinity, InstrFlags flags);
// Replaces a half-precision instruction with a single-precision intrinsic.
Outcome lower_through_single(Builder *b, Instr *instr, IntrinsicId intrinsic);

Outcome lower_multiply_add(Builder *b, Instr *instr);
Outcome lower_min_max_number(Builder *b, Instr *instr);
Outcome lower_get_environment(Builder *b, Instr *instr);
Outcome lower_set_environment(Builder *b, Instr *instr);

Outcome lower_float_divide(Builder *b, Instr *instr);
Outcome lower_fast_divide(Builder *b, Instr *instr);
Outcome lower_square_root(Builder *b, Instr *instr);
Outcome lower_clamped_rsq(Builder *b, Instr *instr);

Outcome lower_exp2(Builder *b, Instr *instr);
Outcome lower_exp(Builder *b, Instr *instr);
Outcome lower_power(Builder *b, Instr *instr);
Outcome lower_log2(Builder *b, Instr *instr);
Outcome lower_log(Builder *b, Instr *instr);

Outcome lower_truncate_double(Builder *b, Instr *instr);
Outcome lower_ceil_double(Builder *b, Instr *instr);
Outcome lower_floor_double(Builder *b, Instr *instr);
Outcome lower_round_even_double(Builder *b, Instr *instr);

Outcome lower_float_from_qword(Builder *b, Instr *instr);
Outcome lower_float_to_qword(Builder *b, Instr *instr);

static inline const FloatMode *float_mode(const Builder *b)
{
    return &amdgpu_function_info(b->function)->mode;
}
