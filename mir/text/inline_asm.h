// The immediates of inline assembly. Operand 1 holds its effects. Groups follow: an immediate with
// the group's kind (bits 0-2), size (3-15) and constraint (16-30), then its operands.
#pragma once

#include "mir/core/target.h"

enum { ASM_KIND_IMMEDIATE = 5, ASM_KIND_MEMORY = 6 };
enum { ASM_SIZE_SHIFT = 3, ASM_CONSTRAINT_SHIFT = 16 };
enum { ASM_INTEL_DIALECT = 1 << 2, ASM_ALL_EFFECTS = 0x7f };
enum { ASM_FIRST_GROUP = 2 };

#define ASM_GROUP_IS_TIED (UINT32_C(1) << 31)
#define ASM_GROUP_IS_FOLDABLE (UINT32_C(1) << 30)

static inline unsigned asm_group_size(int64_t descriptor)
{
    return (uint64_t)descriptor >> ASM_SIZE_SHIFT & 0x1fff;
}

extern const NamedValue asm_effects[];
extern const char *const asm_kinds[], *const asm_memory_constraints[];
