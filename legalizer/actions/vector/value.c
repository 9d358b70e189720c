// Operations that pass a value on without looking at it: undefined values, freezes, selects and
// bit casts.
#include "legalizer/actions/integer/integer.h"
#include "legalizer/actions/vector/vector.h"

static Outcome widen_value(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    if (instr->opcode != G_IMPLICIT_DEF)
        convert_source(b, instr, 1, G_ANYEXT, type);
    convert_result(b, instr, 0, G_TRUNC, type);
    return OUTCOME_CHANGED;
}

static Outcome narrow_undef(Builder *b, Instr *undef, unsigned type_index, Type type)
{
    (void)type_index;
    Reg result = instr_result(undef);
    Type whole = type_of(b, result);
    if (type_bits(whole) % type_bits(type) != 0) {
        build_anyext(b, result, build_undef(b, type_with_element(whole, type)));
        return OUTCOME_REPLACED;
    }
    if (type_is_vector(whole))
        return OUTCOME_UNABLE;

    RegList parts = {0};
    while (parts.count < type_bits(whole) / type_bits(type))
        VEC_PUSH(b->arena, &parts, build_undef(b, type));
    build_merge(b, result, parts);
    return OUTCOME_REPLACED;
}

static Outcome narrow_freeze(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    if (type_bits(instr_type(instr, 0)) % type_bits(type) != 0)
        return OUTCOME_UNABLE;

    RegList parts = build_unmerge(b, type, instr_reg(instr, 1));
    RegList results = {0};
    for (unsigned i = 0; i < parts.count; i++)
        VEC_PUSH(b->arena, &results, build_op(b, instr->opcode, type, parts.items[i]));
    build_merge(b, instr_result(instr), results);
    return OUTCOME_REPLACED;
}

// G_SELECT's value as `type`: `there` converts the sources, and `back` the result.
static Outcome retype_select(Builder *b, Instr *select, Type type, Opcode there, Opcode back)
{
    convert_source(b, select, 2, there, type);
    convert_source(b, select, 3, there, type);
    convert_result(b, select, 0, back, type);
    return OUTCOME_CHANGED;
}

static Outcome widen_select(Builder *b, Instr *select, unsigned type_index, Type type)
{
    if (type_index == 0) {
        drop_flags_of_high_bits(select);
        return retype_select(b, select, type, G_ANYEXT, G_TRUNC);
    }
    convert_source(b, select, 1, G_ZEXT, type);
    return OUTCOME_CHANGED;
}

static Outcome bitcast_select(Builder *b, Instr *select, unsigned type_index, Type type)
{
    if (type_index != 0 || type_is_vector(instr_type(select, 1)))
        return OUTCOME_UNABLE;
    return retype_select(b, select, type, G_BITCAST, G_BITCAST);
}

static RegList build_selects(Builder *b, Type type, Reg condition, RegList x, RegList y)
{
    RegList results = {0};
    for (unsigned i = 0; i < x.count; i++)
        VEC_PUSH(b->arena, &results, build_select(b, type, condition, x.items[i], y.items[i]));
    return results;
}

static Outcome narrow_select(Builder *b, Instr *select, unsigned type_index, Type type)
{
    Reg condition = instr_reg(select, 1);
    if (type_index != 0 || type_is_vector(type_of(b, condition)))
        return OUTCOME_UNABLE;

    Split x = build_split(b, instr_reg(select, 2), type);
    Split y = build_split(b, instr_reg(select, 3), type);
    Split result = x;
    result.parts = build_selects(b, type, condition, x.parts, y.parts);
    result.leftovers = build_selects(b, x.leftover_type, condition, x.leftovers, y.leftovers);
    build_join(b, instr_result(select), &result);
    return OUTCOME_REPLACED;
}

// Casts piece by piece, where a piece is one element of the vector that has fewer.
static Outcome lower_vector_bitcast(Builder *b, Reg result, Reg source)
{
    Type to = type_of(b, result);
    Type from = type_of(b, source);
    unsigned count = MIN(type_element_count(from), type_element_count(to));
    if (type_element_count(from) % count != 0 || type_element_count(to) % count != 0)
        return OUTCOME_UNABLE;

    RegList pieces = build_unmerge(b, vector_type(type_element_count(from) / count, from), source);
    Type piece_type = vector_type(type_element_count(to) / count, to);
    RegList casts = {0};
    for (unsigned i = 0; i < pieces.count; i++)
        VEC_PUSH(b->arena, &casts, build_bitcast(b, piece_type, pieces.items[i]));
    build_merge(b, result, casts);
    return OUTCOME_REPLACED;
}

static Outcome lower_bitcast(Builder *b, Instr *cast)
{
    Reg result = instr_result(cast);
    Reg source = instr_reg(cast, 1);
    Type to = type_of(b, result);
    Type from = type_of(b, source);
    if (type_is_vector(from) && type_is_vector(to))
        return lower_vector_bitcast(b, result, source);
    if (!type_is_vector(from) && !type_is_vector(to))
        return OUTCOME_UNABLE;

    Type element = type_element(type_is_vector(from) ? from : to);
    build_merge(b, result, build_unmerge(b, element, source));
    return OUTCOME_REPLACED;
}

const ActionRow value_actions[] = {
    {{G_IMPLICIT_DEF}, .widen = widen_value, .narrow = narrow_undef},
    {{G_FREEZE, G_CONSTANT_FOLD_BARRIER}, .widen = widen_value, .narrow = narrow_freeze},
    {{G_SELECT}, .widen = widen_select, .narrow = narrow_select, .bitcast = bitcast_select},
    {{G_BITCAST}, .lower = lower_bitcast},
    {{NO_OPCODE}},
};
