// G_UNMERGE_VALUES
#include "legalizer/actions/vector/vector.h"

// Defines each result by shifting the scalar `whole`.
static void build_shifted_results(Builder *b, RegList results, Reg whole)
{
    Type type = type_of(b, whole);
    unsigned bits = type_bits(type_of(b, results.items[0]));
    build_trunc(b, results.items[0], whole);
    for (unsigned i = 1; i < results.count; i++) {
        Reg shifted = build_lshr(b, type, whole, build_constant(b, type, (int64_t)i * bits));
        build_trunc(b, results.items[i], shifted);
    }
}

// Unmerges each of `parts` into the next few results, and past the last into unused registers.
static void build_nested_unmerges(Builder *b, RegList results, RegList parts)
{
    Type type = type_of(b, results.items[0]);
    unsigned size = type_bits(type_of(b, parts.items[0])) / type_bits(type);
    for (unsigned part = 0; part < parts.count; part++) {
        Instr *unmerge = build_bare(b, G_UNMERGE_VALUES);
        for (unsigned i = part * size; i < (part + 1) * size; i++)
            instr_add(unmerge,
                      def_operand(i < results.count ? results.items[i] : new_reg(b, type)));
        instr_add(unmerge, use_operand(parts.items[part]));
    }
}

// Defines the results from `parts`, which are wider, and whose bounds may fall anywhere.
static void build_regrouped_results(Builder *b, RegList results, RegList parts)
{
    Type type = type_of(b, results.items[0]);
    Type piece_type = common_piece_type(type_of(b, parts.items[0]), type);
    unsigned size = type_bits(type) / type_bits(piece_type);
    if (size == 1) {
        build_nested_unmerges(b, results, parts);
        return;
    }

    RegList pieces = {0};
    for (unsigned i = 0; i < parts.count; i++)
        build_common_pieces(b, &pieces, piece_type, parts.items[i]);
    for (unsigned i = 0; i < results.count; i++)
        build_merge(b, results.items[i], reg_list_slice(pieces, i * size, size));
}

static Outcome widen_unmerge(Builder *b, Instr *unmerge, unsigned type_index, Type type)
{
    Reg source = instr_last_reg(unmerge);
    Type whole = type_of(b, source);
    if (type_index != 0 || type_is_vector(whole) || !type_is_scalar(instr_type(unmerge, 0)))
        return OUTCOME_UNABLE;

    if (type_bits(type) >= type_bits(whole)) {
        source = build_as_scalar(b, source);
        if (!reg_is_valid(source))
            return OUTCOME_UNABLE;
        if (type_bits(type) > type_bits(whole))
            source = build_anyext(b, type, source);
        build_shifted_results(b, instr_results(unmerge), source);
        return OUTCOME_REPLACED;
    }

    Type padded = common_multiple_type(whole, type);
    if (type_bits(padded) != type_bits(whole)) {
        if (type_is_pointer(whole))
            return OUTCOME_UNABLE;
        source = build_anyext(b, padded, source);
    }
    build_regrouped_results(b, instr_results(unmerge), build_unmerge(b, type, source));
    return OUTCOME_REPLACED;
}

static Outcome fewer_unmerge(Builder *b, Instr *unmerge, unsigned type_index, Type type)
{
    Reg source = instr_last_reg(unmerge);
    Type result_type = instr_type(unmerge, 0);
    if (type_index != 1 || type_equal(type, result_type) ||
        type_bits(type_of(b, source)) % type_bits(type) != 0 ||
        type_bits(type) % type_bits(result_type) != 0)
        return OUTCOME_UNABLE;

    build_nested_unmerges(b, instr_results(unmerge), build_unmerge(b, type, source));
    return OUTCOME_REPLACED;
}

static Outcome lower_unmerge(Builder *b, Instr *unmerge)
{
    if (type_is_pointer(instr_type(unmerge, 0)))
        return OUTCOME_UNABLE;
    Reg whole = build_as_scalar(b, instr_last_reg(unmerge));
    if (!reg_is_valid(whole))
        return OUTCOME_UNABLE;
    build_shifted_results(b, instr_results(unmerge), whole);
    return OUTCOME_REPLACED;
}

const ActionRow unmerge_actions[] = {
    {{G_UNMERGE_VALUES}, .widen = widen_unmerge, .fewer = fewer_unmerge, .lower = lower_unmerge},
    {{NO_OPCODE}},
};
