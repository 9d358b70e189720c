// Buffer descriptors, and the scalar unit's accesses through them.
#include "legalizer/actions/operands.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/abi.h"
#include "targets/amdgpu/legalize/memory/resources.h"

typedef struct {
    Reg result;
    Reg base;
    Reg stride;
    Reg records;
    Reg flags;
} Descriptor;

static Reg build_shifted_word(Builder *b, Reg word, unsigned shift)
{
    return build_shl(b, I32, word, build_constant(b, I32, shift));
}

// 48 bits of base, 16 of stride, 32 of records, and the flags.
static void build_descriptor(Builder *b, const Descriptor *d)
{
    Reg records = build_trunc(b, I32, d->records);
    RegList base = build_unmerge(b, I32, d->base);
    Reg base_top = build_and(b, I32, base.items[1], build_constant(b, I32, 0xffff));
    Reg second = build_or(b, I32, base_top, build_shifted_word(b, d->stride, 16));
    build_merge(b, d->result, REGS(base.items[0], second, records, d->flags));
}

// 57 bits of base, 45 of records, and the stride and flags from bits 108 and 124 on.
static void build_long_descriptor(Builder *b, const Descriptor *d)
{
    Reg zero = build_constant(b, I32, 0);
    Reg base = build_copy(b, I64, build_ptrtoint(b, I64, d->base));
    Reg low = build_or(b, I64, base, build_shl(b, I64, d->records, build_constant(b, I32, 57)));
    Reg records_top = build_lshr(b, I64, d->records, build_constant(b, I32, 64 - 57));
    Reg stride = build_merge(b, I64, REGS(zero, build_shifted_word(b, d->stride, 108 - 96)));
    Reg flags = build_merge(b, I64, REGS(zero, build_shifted_word(b, d->flags, 124 - 96)));
    Reg high = build_or(b, I64, build_or(b, I64, records_top, stride), flags);
    build_merge(b, d->result, REGS(low, high));
}

Outcome lower_buffer_descriptor(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "p=q284") || type_bits(instr_type(instr, 0)) != 128)
        return OUTCOME_UNABLE;
    builder_move_after(b, instr);
    Descriptor d = {instr_result(instr), intrinsic_argument(instr, 0),
                    build_anyext(b, I32, intrinsic_argument(instr, 1)),
                    intrinsic_argument(instr, 2), intrinsic_argument(instr, 3)};
    if (builds_for(b, FEATURE_45_BIT_NUM_RECORDS_BUFFER_RESOURCE))
        build_long_descriptor(b, &d);
    else
        build_descriptor(b, &d);
    return OUTCOME_REPLACED;
}

// Loads come in powers of two, and reading too much from a buffer does no harm.
static void widen_scalar_load(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    unsigned bits = type_bits(type);
    if (is_pow2(bits) || (bits == 96 && builds_for(b, FEATURE_SCALAR_DWORDX3_LOADS)))
        return;
    if (type_is_vector(type))
        pad_result(b, instr, 0, vector_type((unsigned)pow2_ceil(type_element_count(type)), type));
    else
        convert_result(b, instr, 0, G_TRUNC, scalar_type((unsigned)pow2_ceil(bits)));
}

Outcome lower_scalar_buffer_load(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "r=rri"))
        return OUTCOME_UNABLE;
    Type type = instr_type(instr, 0);
    unsigned bits = type_bits(type);
    bool is_subword = bits < 32 && builds_for(b, FEATURE_SCALAR_SUBWORD_LOADS);
    if (is_subword && (!type_is_scalar(type) || (bits != 8 && bits != 16)))
        return OUTCOME_UNABLE;

    MemoryOperand memory = {.type = scalar_type(8 * type_bytes(type)),
                            .flags = MEMORY_LOAD | MEMORY_DEREFERENCEABLE | MEMORY_INVARIANT,
                            .base_align = pow2_ceil(type_bytes(type))};
    instr_add_memory(instr, memory_copy(b->arena, &memory));
    instr_remove_operand(instr, 1);
    if (is_subword) {
        instr_set_opcode(instr,
                         bits == 8 ? G_AMDGPU_S_BUFFER_LOAD_UBYTE : G_AMDGPU_S_BUFFER_LOAD_USHORT);
        convert_result(b, instr, 0, G_TRUNC, I32);
        return OUTCOME_SETTLED;
    }
    instr_set_opcode(instr, G_AMDGPU_S_BUFFER_LOAD);
    retype_buffer_result(b, instr, type_as_scalar(type));
    widen_scalar_load(b, instr);
    return OUTCOME_SETTLED;
}

Outcome lower_scalar_buffer_prefetch(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "=ri4"))
        return OUTCOME_UNABLE;
    instr_set_opcode(instr, G_AMDGPU_S_BUFFER_PREFETCH);
    instr_remove_operand(instr, 0);
    if (has_buffer_resources(instr_type(instr, 0)))
        instr_set_reg(instr, 0, build_dwords_of_resources(b, instr_reg(instr, 0)));
    return OUTCOME_SETTLED;
}
