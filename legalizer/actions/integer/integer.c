#include "legalizer/actions/integer/integer.h"

#include "legalizer/legalizer.h"

const ActionRow *const integer_actions[] = {
    integer_arithmetic_actions,
    bit_count_actions,
    bit_order_actions,
    cast_actions,
    carry_actions,
    funnel_actions,
    integer_compare_actions,
    multiply_actions,
    saturating_actions,
    shift_actions,
    NULL,
};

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

bool is_available(Builder *b, Opcode opcode, Type type0, Type type1)
{
    Action action = legalizer_action(b, opcode, type0, type1);
    return action == ACTION_LEGAL || action == ACTION_CUSTOM;
}
