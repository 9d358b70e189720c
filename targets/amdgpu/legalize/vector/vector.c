// AMDGPU's own lowerings of vector operations.
#include "legalizer/actions/pieces.h"
#include "mir/analysis/query.h"
#include "targets/amdgpu/legalize/legalize.h"

// Wide pointers are accessed as integers, which can then be cast to smaller lanes.
static Outcome lower_lane_as_integer(Builder *b, Instr *instr)
{
    Type vector = instr_type(instr, 1);
    Type integers = type_with_element_bits(vector, type_element_bits(vector));
    Reg source = build_ptrtoint(b, integers, instr_reg(instr, 1));
    Reg index = instr_last_reg(instr);
    Reg value;
    if (instr->opcode == G_INSERT_VECTOR_ELT) {
        Reg lane = build_ptrtoint(b, type_element(integers), instr_reg(instr, 2));
        value = build_op(b, instr->opcode, integers, source, lane, index);
    } else {
        value = build_op(b, instr->opcode, type_element(integers), source, index);
    }
    build_inttoptr(b, instr_result(instr), value);
    return OUTCOME_REPLACED;
}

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
    if (index >= type_lanes(type)) {
        build_undef(b, result);
    } else if (instr->opcode == G_INSERT_VECTOR_ELT) {
        RegList lanes = build_sub_vectors(b, vector, 1);
        lanes.items[index] = instr_reg(instr, 2);
        build_merge(b, result, lanes);
    } else {
        build_copy(b, result, build_unmerge(b, type_element(type), vector).items[index]);
    }
    return OUTCOME_REPLACED;
}

// Builds <2 x s16> as an s32.
static Outcome lower_pack_halves(Builder *b, Instr *instr)
{
    Reg low = instr_reg(instr, 1);
    Reg high = instr_reg(instr, 2);
    if (instr->opcode == G_BUILD_VECTOR_TRUNC) {
        low = build_trunc(b, S16, low);
        high = build_trunc(b, S16, high);
    }
    build_bitcast(b, instr_result(instr), build_merge(b, S32, REGS(low, high)));
    return OUTCOME_REPLACED;
}

const RuleProcedure amdgpu_vector_lowerings[] = {
    LOWERING(lane_as_integer, "G_{EXTRACT, INSERT}_VECTOR_ELT"),
    LOWERING(constant_lane, "G_{EXTRACT, INSERT}_VECTOR_ELT"),
    LOWERING(pack_halves, "G_BUILD_{VECTOR, VECTOR_TRUNC}"),
    {0},
};
