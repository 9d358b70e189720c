// The tables of the integer families, and what their files share.
#pragma once

#include "legalizer/actions/operands.h"
#include "legalizer/actions/pieces.h"

extern const ActionRow integer_arithmetic_actions[];
extern const ActionRow bit_count_actions[];
extern const ActionRow bit_order_actions[];
extern const ActionRow cast_actions[];
extern const ActionRow carry_actions[];
extern const ActionRow integer_compare_actions[];
extern const ActionRow multiply_actions[];
extern const ActionRow saturating_actions[];
extern const ActionRow shift_actions[];

// For an instruction whose operands get arbitrary high bits, which may break nuw, nsw or disjoint.
void drop_flags_of_high_bits(Instr *instr);

Outcome narrow_shift_to_words(Builder *b, Instr *shift, Type word);
