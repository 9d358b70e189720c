// The tables of the integer families, and what their files share.
#pragma once

#include "legalizer/actions/operands.h"
#include "legalizer/actions/pieces.h"

extern const ActionRow integer_arithmetic_actions[];
extern const ActionRow bit_count_actions[];
extern const ActionRow bit_order_actions[];
extern const ActionRow cast_actions[];
extern const ActionRow carry_actions[];
extern const ActionRow funnel_actions[];
extern const ActionRow integer_compare_actions[];
extern const ActionRow multiply_actions[];
extern const ActionRow saturating_actions[];
extern const ActionRow shift_actions[];

// The type of a comparison of two values of `type`.
static inline Type condition_type(Type type)
{
    return type_with_element_bits(type, 1);
}

// The parts and then the leftovers, lowest first.
RegList split_pieces(Builder *b, const Split *split);
// Defines `whole` from pieces of the same types as those of `model`.
void build_join_like(Builder *b, Reg whole, const Split *model, RegList pieces);
// Is the operation `legal` or `custom`, so that a lowering may rely on it?
bool is_available(Builder *b, Opcode opcode, Type type0, Type type1);

Outcome narrow_shift_to_words(Builder *b, Instr *shift, Type word);
