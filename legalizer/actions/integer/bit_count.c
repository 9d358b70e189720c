// Counts of leading zeros, trailing zeros and ones.
#include "legalizer/actions/integer/integer.h"

static Outcome widen_count(Builder *b, Instr *count, unsigned type_index, Type type)
{
    if (type_index == 0) {
        convert_result(b, count, 0, G_TRUNC, type);
        return OUTCOME_CHANGED;
    }
    Opcode opcode = count->opcode;
    unsigned bits = type_element_bits(instr_type(count, 1));
    unsigned added = type_element_bits(type) - bits;

    bool is_top_unused = opcode == G_CTTZ || opcode == G_CTTZ_ZERO_UNDEF ||
                         (opcode == G_CTLZ_ZERO_UNDEF && is_since_23(b->function));
    Reg x = build_op(b,
                     is_top_unused      ? G_ANYEXT
                     : opcode == G_CTLS ? G_SEXT
                                        : G_ZEXT,
                     type, instr_reg(count, 1));
    if (opcode == G_CTTZ) {
        WideInt stop = wide_mask(b->arena, bits + added, bits, bits + 1);
        x = build_or(b, type, x, build_wide_constant(b, type, stop));
        opcode = G_CTTZ_ZERO_UNDEF;
    } else if (opcode == G_CTLZ_ZERO_UNDEF) {
        x = build_shl(b, type, x, build_constant(b, type, added));
    }
    Reg result = build_op(b, opcode, type, x);
    InstrFlags flags = opcode == G_CTLZ && is_since_23(b->function) ? FLAG_NUW : NO_FLAGS;
    if (opcode == G_CTLZ || opcode == G_CTLS)
        result = build_flagged(b, G_SUB, type, flags, result, build_constant(b, type, added));
    build_resize(b, G_ZEXT, instr_result(count), result);
    return OUTCOME_REPLACED;
}

// The far half counts only if the near one, where counting starts, is zero.
static void build_zero_count(Builder *b, const Instr *count, RegList halves)
{
    bool is_leading = count->opcode == G_CTLZ || count->opcode == G_CTLZ_ZERO_UNDEF;
    Reg near = halves.items[is_leading];
    Reg far = halves.items[!is_leading];
    Type half = type_of(b, near);
    Type type = instr_type(count, 0);

    Reg near_is_zero = build_icmp(b, ICMP_EQ, I1, near, build_constant(b, half, 0));
    Reg in_far = build_op(b, count->opcode, type, far);
    Reg in_both = build_add(b, type, in_far, build_constant(b, type, type_bits(half)));
    Reg in_near = build_op(b, is_leading ? G_CTLZ_ZERO_UNDEF : G_CTTZ_ZERO_UNDEF, type, near);
    build_select(b, instr_result(count), near_is_zero, in_both, in_near);
}

static Outcome narrow_count(Builder *b, Instr *count, unsigned type_index, Type type)
{
    if (type_index == 0) {
        convert_result(b, count, 0, G_ZEXT, type);
        return OUTCOME_CHANGED;
    }
    if (count->opcode == G_CTLS ||
        !type_equal(instr_type(count, 1), scalar_type(2 * type_bits(type))))
        return OUTCOME_UNABLE;

    RegList halves = build_unmerge(b, type, instr_reg(count, 1));
    if (count->opcode != G_CTPOP) {
        build_zero_count(b, count, halves);
        return OUTCOME_REPLACED;
    }
    Reg low = build_op(b, G_CTPOP, instr_type(count, 0), halves.items[0]);
    Reg high = build_op(b, G_CTPOP, instr_type(count, 0), halves.items[1]);
    build_add(b, instr_result(count), high, low);
    return OUTCOME_REPLACED;
}

const ActionRow bit_count_actions[] = {
    {{G_CTLS, G_CTLZ, G_CTLZ_ZERO_UNDEF, G_CTTZ, G_CTTZ_ZERO_UNDEF, G_CTPOP},
     .widen = widen_count,
     .narrow = narrow_count},
    {{NO_OPCODE}},
};
