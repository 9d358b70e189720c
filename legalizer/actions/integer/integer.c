// The tables of integer actions, and what their files share.
#include "legalizer/actions/integer/integer.h"

const ActionRow *const integer_actions[] = {
    integer_arithmetic_actions, bit_count_actions, bit_order_actions,  cast_actions,  carry_actions,
    integer_compare_actions,    multiply_actions,  saturating_actions, shift_actions, NULL,
};

void drop_flags_of_high_bits(Instr *instr)
{
    InstrFlags promises = FLAG_NUW | FLAG_NSW | FLAG_DISJOINT;
    if (instr->opcode == G_SELECT)
        promises |= FLAG_NNAN | FLAG_NINF;
    if ((instr->flags & promises) && !reproduces_fault(instr, "widened_add_keeps_nuw"))
        instr_set_flags(instr, instr->flags & ~promises);
}
