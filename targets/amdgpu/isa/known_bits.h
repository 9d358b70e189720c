// Which bits of AMDGPU's own values are always clear.
#pragma once

#include "mir/analysis/known_bits.h"

// The callback of the Target.
bool amdgpu_known_bits(const Instr *instr, Reg result, unsigned depth, KnownBits *known);
