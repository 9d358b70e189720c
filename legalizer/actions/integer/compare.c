// Integer comparisons.
#include "legalizer/actions/integer/integer.h"

static Outcome widen_compare(Builder *b, Instr *compare, unsigned type_index, Type type)
{
    if (type_index == 0) {
        convert_result(b, compare, 0, G_TRUNC, type);
        return OUTCOME_CHANGED;
    }
    Opcode extension = predicate_is_signed(compare->operands[1].predicate) ? G_SEXT : G_ZEXT;
    convert_source(b, compare, 2, extension, type);
    convert_source(b, compare, 3, extension, type);
    return OUTCOME_CHANGED;
}

static void build_equality(Builder *b, const Instr *compare, Type type, RegList xs, RegList ys)
{
    Reg zero = build_constant(b, type, 0);
    RegList differences = {0};
    for (unsigned i = 0; i < xs.count; i++) {
        Type part = type_of(b, xs.items[i]);
        Reg difference = build_xor(b, part, xs.items[i], ys.items[i]);
        RegList parts = {0};
        Type piece = common_piece_type(part, type);
        build_common_pieces(b, &parts, piece, difference);
        build_padded_parts(b, part, type, piece, &parts, G_ZEXT);
        for (unsigned j = 0; j < parts.count; j++)
            VEC_PUSH(b->arena, &differences, parts.items[j]);
    }
    Reg any = differences.items[0];
    for (unsigned i = 1; i < differences.count; i++)
        any = build_or(b, type, any, differences.items[i]);
    build_icmp(b, compare->operands[1].predicate, instr_result(compare), any, zero);
}

// The highest parts that differ decide, and only the top one has a sign.
static void build_ordering(Builder *b, const Instr *compare, RegList xs, RegList ys)
{
    Type flag = instr_type(compare, 0);
    Reg below = NO_REG;
    for (unsigned i = 0; i < xs.count; i++) {
        bool is_top = i + 1 == xs.count;
        Predicate predicate = compare->operands[1].predicate;
        predicate = is_top ? predicate : predicate_unsigned(predicate);
        Reg verdict = is_top ? instr_result(compare) : new_reg(b, flag);
        if (i == 0) {
            build_icmp(b, predicate, verdict, xs.items[i], ys.items[i]);
        } else {
            Reg here = build_icmp(b, predicate, flag, xs.items[i], ys.items[i]);
            Reg is_tied = build_icmp(b, ICMP_EQ, flag, xs.items[i], ys.items[i]);
            build_select(b, verdict, is_tied, below, here);
        }
        below = verdict;
    }
}

static Outcome narrow_compare(Builder *b, Instr *compare, unsigned type_index, Type type)
{
    if (type_index != 1 || !type_is_scalar(instr_type(compare, 2)))
        return OUTCOME_UNABLE;
    Split x = build_split(b, instr_reg(compare, 2), type);
    Split y = build_split(b, instr_reg(compare, 3), type);
    if (predicate_is_equality(compare->operands[1].predicate))
        build_equality(b, compare, type, split_pieces(b, &x), split_pieces(b, &y));
    else
        build_ordering(b, compare, split_pieces(b, &x), split_pieces(b, &y));
    return OUTCOME_REPLACED;
}

const ActionRow integer_compare_actions[] = {
    {{G_ICMP}, .widen = widen_compare, .narrow = narrow_compare},
    {{NO_OPCODE}},
};
