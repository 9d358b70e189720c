// G_MERGE_VALUES
#include "legalizer/actions/vector/vector.h"

#include "mir/support/bits.h"

// Shifts the sources into place in a scalar of `type`, which holds them all. That scalar is the
// merge's own result where the types agree.
static Reg build_packed(Builder *b, const Instr *merge, Type type)
{
    RegList parts = instr_regs_from(merge, 1);
    unsigned part_bits = type_bits(type_of(b, parts.items[0]));
    Reg packed = build_zext(b, type, parts.items[0]);
    for (unsigned i = 1; i < parts.count; i++) {
        Reg part = build_zext(b, type, parts.items[i]);
        bool is_result = i + 1 == parts.count && type_equal(type, instr_type(merge, 0));
        Reg next = is_result ? instr_result(merge) : new_reg(b, type);
        Reg shifted = build_shl(b, type, part, build_constant(b, type, (int64_t)i * part_bits));
        build_or(b, next, packed, shifted);
        packed = next;
    }
    return packed;
}

// Cuts the sources into pieces that divide `part_type` too, and merges by way of that type.
static void build_regrouped_merge(Builder *b, const Instr *merge, Type part_type)
{
    Reg result = instr_result(merge);
    unsigned bits = type_bits(type_of(b, result));
    unsigned part_bits = type_bits(part_type);
    unsigned piece_bits =
        (unsigned)greatest_common_divisor(type_bits(instr_type(merge, 1)), part_bits);
    unsigned padded_bits = (unsigned)round_up(bits, part_bits);

    RegList pieces = {0};
    for (unsigned i = 1; i < merge->operand_count; i++) {
        if (type_bits(instr_type(merge, i)) == piece_bits)
            VEC_PUSH(b->arena, &pieces, instr_reg(merge, i));
        else
            build_common_pieces(b, &pieces, scalar_type(piece_bits), instr_reg(merge, i));
    }
    // llc compares the number of pieces with that of bits, and so makes padding that nothing uses.
    if (pieces.count != padded_bits) {
        Reg undef = build_undef(b, type_resized(instr_type(merge, 1), piece_bits));
        while (pieces.count < padded_bits / piece_bits)
            VEC_PUSH(b->arena, &pieces, undef);
    }

    RegList parts = build_groups(b, part_type, pieces, part_bits / piece_bits);
    if (padded_bits == bits)
        build_merge(b, result, parts);
    else
        build_trunc(b, result,
                    build_merge(b, type_resized(instr_type(merge, 1), padded_bits), parts));
}

static Outcome widen_merge(Builder *b, Instr *merge, unsigned type_index, Type type)
{
    Reg result = instr_result(merge);
    Type whole = type_of(b, result);
    if (type_index != 1 || type_is_vector(whole))
        return OUTCOME_UNABLE;
    if (type_bits(type) < type_bits(whole)) {
        build_regrouped_merge(b, merge, type);
        return OUTCOME_REPLACED;
    }

    Reg packed = build_packed(b, merge, type);
    if (type_bits(type) > type_bits(whole))
        build_trunc(b, result, packed);
    else if (type_is_pointer(whole))
        build_inttoptr(b, result, packed);
    return OUTCOME_REPLACED;
}

static Outcome lower_merge(Builder *b, Instr *merge)
{
    Type whole = instr_type(merge, 0);
    Reg packed = build_packed(b, merge, type_as_scalar(whole));
    if (is_non_integral_pointer(b, whole))
        return OUTCOME_UNABLE;
    if (type_is_pointer(whole))
        build_inttoptr(b, instr_result(merge), packed);
    return OUTCOME_REPLACED;
}

const ActionRow merge_actions[] = {
    {{G_MERGE_VALUES}, .widen = widen_merge, .lower = lower_merge},
    {{NO_OPCODE}},
};
