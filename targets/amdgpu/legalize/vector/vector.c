// AMDGPU's own lowerings of vector operations.
#include "legalizer/actions/pieces.h"
#include "mir/analysis/query.h"
#include "targets/amdgpu/legalize/legalize.h"

// A constant index names a register. Any other is left to indexed register access.
static Outcome lower_constant_lane(Builder *b, Instr *instr)
{
    WideInt constant;
    if (!reg_constant_through_casts(b->function, instr_last_reg(instr), &constant))
        return OUTCOME_LEGAL;

    Reg result = instr_result(instr);
    Reg vector = instr_reg(instr, 1);
    Type type = type_of(b, vector);
    uint64_t index = wide_limited(constant, UINT32_MAX);
    if (index >= type_element_count(type)) {
        build_undef(b, result);
    } else if (instr->opcode == G_INSERT_VECTOR_ELT) {
        RegList elements = build_sub_vectors(b, vector, 1);
        elements.items[index] = instr_reg(instr, 2);
        build_merge(b, result, elements);
    } else {
        build_copy(b, result, build_unmerge(b, type_element(type), vector).items[index]);
    }
    return OUTCOME_REPLACED;
}

static void build_dword_extract(Builder *b, Reg result, RegList dwords)
{
    Type type = type_of(b, result);
    if (dwords.count > 1 && !type_is_vector(type))
        build_merge(b, result, dwords);
    else if (dwords.count > 1)
        build_bitcast(b, result, build_merge(b, type_as_integer(type), dwords));
    else if (type_is_scalar(type))
        reg_replace(b->function, result, dwords.items[0]);
    else
        build_cast(b, result, dwords.items[0]);
}

static void build_dword_insert(Builder *b, const Instr *insert, RegList dwords, unsigned first)
{
    Reg piece = instr_reg(insert, 2);
    Type type = type_of(b, piece);
    if (type_bits(type) == 32 && !type_is_scalar(type))
        piece = build_cast(b, I32, piece);
    RegList inserted = type_bits(type) == 32 ? REGS(piece) : build_unmerge(b, I32, piece);
    memcpy(dwords.items + first, inserted.items, inserted.count * sizeof(Reg));
    build_merge(b, instr_result(insert), dwords);
}

// A range of whole registers needs no shifts.
static Outcome lower_dword_range(Builder *b, Instr *instr)
{
    bool inserts = instr->opcode == G_INSERT;
    Type whole = instr_type(instr, 1);
    unsigned offset = (unsigned)instr_imm(instr, inserts ? 3 : 2);
    unsigned bits = type_bits(instr_type(instr, inserts ? 2 : 0));
    if (type_is_vector(whole) || (type_bits(whole) | offset | bits) % 32 != 0 ||
        (!inserts && offset == 0))
        return action_lower(b, instr);
    RegList dwords = build_unmerge(b, I32, instr_reg(instr, 1));
    if (inserts)
        build_dword_insert(b, instr, dwords, offset / 32);
    else
        build_dword_extract(b, instr_result(instr), reg_list_slice(dwords, offset / 32, bits / 32));
    return OUTCOME_REPLACED;
}

const RuleProcedure amdgpu_vector_lowerings[] = {
    LOWERING(constant_lane, "G_{EXTRACT, INSERT}_VECTOR_ELT"),
    LOWERING(dword_range, "G_{EXTRACT, INSERT}"),
    {0},
};
