// Reversals of bytes and of bits.
#include "legalizer/actions/integer/integer.h"

// The reversed value ends up at the top, and is shifted down.
static Outcome widen_reversal(Builder *b, Instr *reversal, unsigned type_index, Type type)
{
    (void)type_index;
    Reg result = instr_result(reversal);
    unsigned added = type_element_bits(type) - type_element_bits(type_of(b, result));
    // For G_BSWAP llc creates the registers before the instructions, which shows in their numbers.
    bool is_eager = reversal->opcode == G_BSWAP;
    Dest shifted = is_eager ? reg_dest(new_reg(b, type)) : type_dest(type);
    Reg wide = new_reg(b, type);
    Dest distance = is_eager ? reg_dest(new_reg(b, type)) : type_dest(type);

    convert_source(b, reversal, 1, G_ANYEXT, type);
    instr_set_reg(reversal, 0, wide);
    builder_move_after(b, reversal);
    Reg amount = build_constant(b, distance, added);
    build_trunc(b, result, build_lshr(b, shifted, wide, amount));
    return OUTCOME_CHANGED;
}

static Outcome narrow_reversal(Builder *b, Instr *reversal, unsigned type_index, Type type)
{
    (void)type_index;
    Type whole = instr_type(reversal, 0);
    if (type_is_vector(whole) || type_bits(whole) % type_bits(type) != 0)
        return OUTCOME_UNABLE;

    RegList parts =
        build_parts(b, instr_reg(reversal, 1), type, type_bits(whole) / type_bits(type));
    RegList reversed = {0};
    while (parts.count > 0) {
        Reg part = VEC_POP(&parts);
        VEC_PUSH(b->arena, &reversed, build_op(b, reversal->opcode, type, part));
    }
    build_merge(b, instr_result(reversal), reversed);
    return OUTCOME_REPLACED;
}

// Trades the outermost bytes, then each pair further in.
static Outcome lower_byte_swap(Builder *b, Instr *swap)
{
    Reg x = instr_source(swap, 0);
    Type type = type_of(b, x);
    unsigned bytes = type_bytes(type_element(type));

    Reg distance = build_constant(b, type, (int64_t)(bytes - 1) * 8);
    Reg raised = build_shl(b, type, x, distance);
    Reg swapped = build_or(b, type, build_lshr(b, type, x, distance), raised);
    for (unsigned i = 1; i < bytes / 2; i++) {
        Reg mask = build_wide_constant(
            b, type, wide_mask(b->arena, type_element_bits(type), 8 * i, 8 * i + 8));
        distance = build_constant(b, type, (int64_t)(bytes - 1 - 2 * i) * 8);
        raised = build_shl(b, type, build_and(b, type, x, mask), distance);
        swapped = build_or(b, type, swapped, raised);
        Reg lowered = build_and(b, type, build_lshr(b, type, x, distance), mask);
        swapped = build_or(b, type, swapped, lowered);
    }
    if (reg_is_used(b->function, swapped))
        build_copy(b, instr_result(swap), swapped);
    else
        instr_set_reg(reg_def(b->function, swapped), 0, instr_result(swap));
    return OUTCOME_REPLACED;
}

const ActionRow bit_order_actions[] = {
    {{G_BSWAP, G_BITREVERSE}, .widen = widen_reversal, .narrow = narrow_reversal},
    {{G_BSWAP}, .lower = lower_byte_swap},
    {{NO_OPCODE}},
};
