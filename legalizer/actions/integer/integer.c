#include "legalizer/actions/integer/integer.h"

const ActionRow *const integer_actions[] = {
    integer_arithmetic_actions, bit_count_actions, bit_order_actions,  cast_actions,  carry_actions,
    integer_compare_actions,    multiply_actions,  saturating_actions, shift_actions, NULL,
};

void drop_flags_of_high_bits(Instr *instr)
{
    InstrFlags promises = FLAG_NUW | FLAG_NSW | FLAG_DISJOINT;
    if ((instr->flags & promises) && !reproduces_fault(instr, "widened_add_keeps_nuw"))
        instr_set_flags(instr, instr->flags & ~promises);
}

RegList split_pieces(Builder *b, const Split *split)
{
    RegList pieces = reg_list_slice(split->parts, 0, split->parts.count);
    for (unsigned i = 0; i < split->leftovers.count; i++)
        VEC_PUSH(b->arena, &pieces, split->leftovers.items[i]);
    return pieces;
}

void build_join_like(Builder *b, Reg whole, const Split *model, RegList pieces)
{
    Split split = *model;
    split.parts = reg_list_slice(pieces, 0, model->parts.count);
    split.leftovers = reg_list_slice(pieces, model->parts.count, model->leftovers.count);
    build_join(b, whole, &split);
}
