// Floating-point comparison, and the kinds of minimum and maximum.
#include "legalizer/actions/float/float.h"
#include "legalizer/actions/operands.h"

static Outcome widen_compare(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index == 0) {
        convert_result(b, instr, 0, G_TRUNC, type);
    } else {
        convert_source(b, instr, 2, G_FPEXT, type);
        convert_source(b, instr, 3, G_FPEXT, type);
    }
    return OUTCOME_CHANGED;
}

// Extending quiets a signaling NaN, which the wide operation would then pass over.
static Outcome widen_ieee_min_max(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    Type narrow = instr_type(instr, 0);
    Reg x = instr_source(instr, 0);
    Reg y = instr_source(instr, 1);
    if ((instr->flags & FLAG_NNAN) ||
        reproduces_fault(instr, "half_minimum_overlooks_a_signaling_nan"))
        return widen_float_operands(b, instr, type_index, type);

    Type condition = type_with_element(narrow, S1);
    Reg signals[2];
    for (unsigned i = 0; i < 2; i++)
        signals[i] = build_mixed(b, G_IS_FPCLASS, condition, NO_FLAGS, use_operand(i ? y : x),
                                 imm_operand(FPCLASS_SIGNALING_NAN));
    Reg wide_x = build_op(b, G_FPEXT, type, x);
    Reg wide_y = build_op(b, G_FPEXT, type, y);
    Reg chosen = build_flagged(b, instr->opcode, type, instr->flags, wide_x, wide_y);
    Reg nan = build_fadd(b, type, wide_x, wide_y, NO_FLAGS);
    Reg either = build_or(b, condition, signals[0], signals[1]);
    build_op(b, G_FPTRUNC, instr_result(instr), build_select(b, type, either, nan, chosen));
    return OUTCOME_REPLACED;
}

const ActionRow float_compare_actions[] = {
    {{G_FCMP}, .widen = widen_compare},
    {{G_FMINNUM_IEEE, G_FMAXNUM_IEEE}, .widen = widen_ieee_min_max},
    {{NO_OPCODE}},
};
