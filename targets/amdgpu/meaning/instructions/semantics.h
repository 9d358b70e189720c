// What AMDGPU's registers, instructions and intrinsics mean.
#pragma once

#include "mir/meaning/machine/machine.h"

extern const Semantics amdgpu_semantics;

// Address spaces that are views of one memory give the number of one of them.
unsigned amdgpu_memory_of(unsigned address_space);
