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

const RuleProcedure amdgpu_vector_lowerings[] = {
    LOWERING(constant_lane, "G_{EXTRACT, INSERT}_VECTOR_ELT"),
    {0},
};
