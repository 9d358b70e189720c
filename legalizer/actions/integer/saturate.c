// Additions, subtractions and shifts that stop at the ends of the range.
#include "legalizer/actions/integer/integer.h"

static bool is_signed(const Instr *instr)
{
    return instr->opcode == G_SADDSAT || instr->opcode == G_SSUBSAT || instr->opcode == G_SSHLSAT;
}

// The value is shifted to the top of the wide type, so that it saturates at the same point.
static Outcome widen_saturating(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    bool is_shift = instr->opcode == G_SSHLSAT || instr->opcode == G_USHLSAT;
    if (type_index != 0)
        return OUTCOME_UNABLE;

    Reg x = build_anyext(b, type, instr_source(instr, 0));
    Reg y = build_op(b, is_shift ? G_ZEXT : G_ANYEXT, type, instr_source(instr, 1));
    Reg spare =
        build_constant(b, type, type_element_bits(type) - type_element_bits(instr_type(instr, 0)));
    x = build_shl(b, type, x, spare);
    if (!is_shift)
        y = build_shl(b, type, y, spare);
    Reg wide = build_flagged(b, instr->opcode, type, instr->flags, x, y);
    build_trunc(b, instr_result(instr),
                build_op(b, is_signed(instr) ? G_ASHR : G_LSHR, type, wide, spare));
    return OUTCOME_REPLACED;
}

const ActionRow saturating_actions[] = {
    {{G_SADDSAT, G_SSUBSAT, G_UADDSAT, G_USUBSAT}, .widen = widen_saturating},
    {{G_SSHLSAT, G_USHLSAT}, .widen = widen_saturating},
    {{NO_OPCODE}},
};
