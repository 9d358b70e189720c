// Constant offsets, and how much of one fits in a buffer instruction.
#pragma once

#include "mir/core/function.h"

typedef struct {
    Reg base; // NO_REG for a constant
    uint32_t offset;
} OffsetSum;

// With `without_wrap`, only an addition that promises not to wrap is taken apart.
OffsetSum base_and_offset(const Function *function, Reg value, bool without_wrap);

typedef struct {
    uint32_t in_register; // soffset
    uint32_t immediate;
} BufferOffset;

uint32_t max_buffer_immediate(const Subtarget *subtarget);
// The immediate stays a multiple of `align` short of its limit. False where the rest may not be in
// a register.
bool split_buffer_offset(const Subtarget *subtarget, uint32_t offset, uint32_t align,
                         BufferOffset *split);
