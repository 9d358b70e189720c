// Additions, subtractions and shifts that stop at the ends of the range.
#include "legalizer/actions/integer/integer.h"

static bool is_signed(const Instr *instr)
{
    return instr->opcode == G_SADDSAT || instr->opcode == G_SSUBSAT || instr->opcode == G_SSHLSAT;
}

static bool adds(const Instr *instr)
{
    return instr->opcode == G_SADDSAT || instr->opcode == G_UADDSAT;
}

static Reg build_signed_min(Builder *b, Type type)
{
    return build_wide_constant(b, type, wide_signed_min(b->arena, type_element_bits(type)));
}

static Reg build_signed_max(Builder *b, Type type)
{
    return build_wide_constant(b, type, wide_signed_max(b->arena, type_element_bits(type)));
}

// At the top of the wide type, the value saturates where it did before.
static Outcome widen_saturating(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    bool is_shift = instr->opcode == G_SSHLSAT || instr->opcode == G_USHLSAT;
    if (type_index != 0)
        return OUTCOME_UNABLE;

    Reg x = build_anyext(b, type, instr_source(instr, 0));
    Reg y = build_op(b, is_shift ? G_ZEXT : G_ANYEXT, type, instr_source(instr, 1));
    Reg spare =
        build_constant(b, type, type_element_bits(type) - type_element_bits(instr_type(instr, 0)));
    x = build_shl(b, type, x, spare);
    if (!is_shift)
        y = build_shl(b, type, y, spare);
    Reg wide = build_flagged(b, instr->opcode, type, instr->flags, x, y);
    build_trunc(b, instr_result(instr),
                build_op(b, is_signed(instr) ? G_ASHR : G_LSHR, type, wide, spare));
    return OUTCOME_REPLACED;
}

// The nearest value to y with which the operation does not overflow.
static Reg build_safe_operand(Builder *b, const Instr *instr, Reg x, Reg y)
{
    Type type = type_of(b, x);
    if (!is_signed(instr))
        return build_op(b, G_UMIN, type, adds(instr) ? build_not(b, type, x) : x, y);

    Reg max = build_signed_max(b, type);
    Reg min = build_signed_min(b, type);
    Reg pivot = build_constant(b, type, adds(instr) ? 0 : -1);
    Reg low;
    Reg high;
    if (adds(instr)) {
        high = build_sub(b, type, max, build_op(b, G_SMAX, type, x, pivot));
        low = build_sub(b, type, min, build_op(b, G_SMIN, type, x, pivot));
    } else {
        low = build_sub(b, type, build_op(b, G_SMAX, type, x, pivot), max);
        high = build_sub(b, type, build_op(b, G_SMIN, type, x, pivot), min);
    }
    return build_op(b, G_SMIN, type, build_op(b, G_SMAX, type, low, y), high);
}

static void build_by_overflow(Builder *b, const Instr *instr, Reg x, Reg y)
{
    Type type = type_of(b, x);
    Opcode opcode = adds(instr) ? G_UADDO : G_USUBO;
    if (is_signed(instr))
        opcode = adds(instr) ? G_SADDO : G_SSUBO;

    RegPair sum = build_pair(b, opcode, type, condition_type(type), x, y);
    Reg limit;
    if (is_signed(instr)) {
        Reg sign =
            build_ashr(b, type, sum.first, build_constant(b, type, type_element_bits(type) - 1));
        limit = build_add(b, type, sign, build_signed_min(b, type));
    } else {
        limit = build_constant(b, type, adds(instr) ? -1 : 0);
    }
    build_select(b, instr_result(instr), sum.second, limit, sum.first);
}

static Outcome lower_addition(Builder *b, Instr *instr)
{
    Reg x = instr_source(instr, 0);
    Reg y = instr_source(instr, 1);
    if (is_available(b, G_UMIN, type_of(b, x), NO_TYPE))
        build_op(b, adds(instr) ? G_ADD : G_SUB, instr_result(instr), x,
                 build_safe_operand(b, instr, x, y));
    else
        build_by_overflow(b, instr, x, y);
    return OUTCOME_REPLACED;
}

static Outcome lower_shift(Builder *b, Instr *shift)
{
    Reg x = instr_source(shift, 0);
    Reg amount = instr_source(shift, 1);
    Type type = type_of(b, x);

    Reg shifted = build_shl(b, type, x, amount);
    Reg restored = build_op(b, is_signed(shift) ? G_ASHR : G_LSHR, type, shifted, amount);
    Reg limit;
    if (is_signed(shift)) {
        Reg min = build_signed_min(b, type);
        Reg max = build_signed_max(b, type);
        Reg is_negative =
            build_icmp(b, ICMP_SLT, condition_type(type), x, build_constant(b, type, 0));
        limit = build_select(b, type, is_negative, min, max);
    } else {
        limit = build_constant(b, type, -1);
    }
    Reg lost_bits = build_icmp(b, ICMP_NE, condition_type(type), x, restored);
    build_select(b, instr_result(shift), lost_bits, limit, shifted);
    return OUTCOME_REPLACED;
}

const ActionRow saturating_actions[] = {
    {{G_SADDSAT, G_SSUBSAT, G_UADDSAT, G_USUBSAT},
     .widen = widen_saturating,
     .lower = lower_addition},
    {{G_SSHLSAT, G_USHLSAT}, .widen = widen_saturating, .lower = lower_shift},
    {{0}},
};
