// Constant offsets, and how much of one fits in a buffer instruction.
#include "targets/amdgpu/regbank/offsets.h"

#include "mir/analysis/query.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

static bool is_constant_or_copy(const Function *function, Reg reg, WideInt *value)
{
    const Instr *def = reg_def(function, reg);
    return reg_constant(function, def && def->opcode == OP_COPY ? instr_reg(def, 1) : reg, value);
}

OffsetSum base_and_offset(const Function *function, Reg value, bool without_wrap)
{
    const Instr *def = def_through_copies(function, value);
    WideInt constant;
    if (def && reg_constant(function, instr_result(def), &constant))
        return (OffsetSum){NO_REG, (uint32_t)wide_word(constant, 0)};
    if (def && def->opcode == G_ADD && (!without_wrap || (def->flags & FLAG_NUW)) &&
        is_constant_or_copy(function, instr_reg(def, 2), &constant))
        return (OffsetSum){instr_reg(def, 1), (uint32_t)wide_to_signed(constant)};

    const Instr *sum =
        def && def->opcode == G_PTRTOINT ? reg_def(function, instr_reg(def, 1)) : NULL;
    if (!sum || sum->opcode != G_PTR_ADD || !reg_constant(function, instr_reg(sum, 2), &constant))
        return (OffsetSum){value, 0};
    const Instr *cast = reg_def(function, instr_reg(sum, 1));
    Reg base = instr_reg(cast && cast->opcode == G_INTTOPTR ? cast : sum, 1);
    return (OffsetSum){base, (uint32_t)wide_to_signed(constant)};
}

uint32_t max_buffer_immediate(const Subtarget *subtarget)
{
    return has_feature(subtarget, FEATURE_24_BIT_OFFSETS) ? 0x7fffff : 0xfff;
}

bool split_buffer_offset(const Subtarget *subtarget, uint32_t offset, uint32_t align,
                         BufferOffset *split)
{
    uint32_t mask = max_buffer_immediate(subtarget);
    uint32_t most = mask / align * align;
    if (offset <= most)
        *split = (BufferOffset){0, offset};
    else if (offset <= most + GREATEST_INLINE_INTEGER)
        *split = (BufferOffset){offset - most, most};
    else // neighbouring accesses then share the register's value
        *split = (BufferOffset){((offset + align) & ~mask) - align, (offset + align) & mask};
    // Where instructions take 64-bit addresses, a register's offset escapes the bounds check.
    return split->in_register == 0 || !(has_feature(subtarget, FEATURE_ADDR64) ||
                                        has_feature(subtarget, FEATURE_RESTRICTED_SOFFSET));
}
