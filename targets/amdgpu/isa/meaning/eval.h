// What AMDGPU's own opcodes and intrinsics do, for the interpreter.
#pragma once

#include "mir/meaning/meaning.h"

extern const Semantics amdgpu_semantics;

void amdgpu_div_scale(Lane *lane);
void amdgpu_div_fmas(Lane *lane);
void amdgpu_div_fixup(Lane *lane);
