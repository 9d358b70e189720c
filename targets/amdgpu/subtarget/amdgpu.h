// The AMDGPU target, and the names of its features, opcodes, intrinsics and registers.
#pragma once

#include "mir/core/target.h"
#include "targets/amdgpu/subtarget/processors.h"
#include "targets/amdgpu/subtarget/registers.h"
#include "targets/amdgpu/tables/instructions.h"
#include "targets/amdgpu/tables/intrinsics.h"

extern const Target amdgpu_target;

// Target flags of an operand that names a symbol: the part of its address that is meant.
enum {
    SYMBOL_GOTPCREL = 1,
    SYMBOL_GOTPCREL32_LO,
    SYMBOL_GOTPCREL32_HI,
    SYMBOL_GOTPCREL64,
    SYMBOL_REL32_LO,
    SYMBOL_REL32_HI,
    SYMBOL_REL64,
    SYMBOL_ABS32_LO = 9,
    SYMBOL_ABS32_HI,
    SYMBOL_ABS64,
};

// Target flags of a memory operand.
enum {
    MEMORY_NO_CLOBBER = MEMORY_FIRST_TARGET_FLAG,
    MEMORY_LAST_USE = MEMORY_FIRST_TARGET_FLAG << 1,
    MEMORY_COOPERATIVE = MEMORY_FIRST_TARGET_FLAG << 2,
};
