// Which misaligned accesses each kind of memory takes.
#pragma once

#include "legalizer/actions/memory/memory.h"

// An AccessTest.
AccessSpeed amdgpu_access_speed(const Subtarget *subtarget, unsigned bits, unsigned address_space,
                                uint64_t align);
