#include "targets/amdgpu/legalize/integer/integer.h"

#include "targets/amdgpu/legalize/legalize.h"

// The hardware gives -1 for zero, which the minimum turns into the width.
static Outcome lower_find_first_bit(Builder *b, Instr *count)
{
    if (count->opcode != G_CTLZ && count->opcode != G_CTTZ)
        return OUTCOME_UNABLE;
    Reg x = instr_source(count, 0);
    Type type = instr_type(count, 0);
    Reg found =
        build_op(b, count->opcode == G_CTLZ ? G_AMDGPU_FFBH_U32 : G_AMDGPU_FFBL_B32, type, x);
    build_op(b, G_UMIN, instr_result(count), found,
             build_constant(b, type, type_bits(type_of(b, x))));
    return OUTCOME_REPLACED;
}

static Outcome lower_find_first_bit_at_top(Builder *b, Instr *count)
{
    if (count->opcode != G_CTLZ_ZERO_UNDEF || type_bits(instr_type(count, 1)) >= 32)
        return OUTCOME_UNABLE;
    Reg x = instr_source(count, 0);
    Reg spare = build_constant(b, S32, 32 - type_bits(type_of(b, x)));
    Reg raised = build_shl(b, S32, build_anyext(b, S32, x), spare);
    build_trunc(b, instr_result(count), build_op(b, G_AMDGPU_FFBH_U32, S32, raised));
    return OUTCOME_REPLACED;
}

const RuleProcedure amdgpu_integer_lowerings[] = {
    LOWERING(find_first_bit, "G_{CTLZ, CTTZ}"),
    LOWERING(find_first_bit_at_top, "G_CTLZ_ZERO_UNDEF"),
    LOWERING(integer_divide, "G_{SDIV, UDIV, SREM, UREM, SDIVREM, UDIVREM}"),
    LOWERING(long_multiply, "G_MUL"),
    {0},
};
