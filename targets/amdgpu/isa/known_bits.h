// Which bits of AMDGPU's own values are always clear.
#pragma once

#include "mir/analysis/known_bits.h"

// The callbacks of the Target.
bool amdgpu_known_bits(const Instr *instr, Reg result, unsigned depth, KnownBits *known);
unsigned amdgpu_sign_bits(const Instr *instr, unsigned depth);
