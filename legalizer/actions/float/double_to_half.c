// Rounds a double to a half in 32-bit integer arithmetic.
//
// Until it is rounded, the half is held shifted left by two: below it are a guard bit, and a sticky
// bit that says whether anything further down was set.
#include "legalizer/actions/float/float.h"

enum {
    DOUBLE_BIAS = 1023,
    HALF_BIAS = 15,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET_BIT = 0x200,
    HALF_LARGEST_EXPONENT = 30,
    SPECIAL_EXPONENT = 0x7ff - DOUBLE_BIAS + HALF_BIAS, // of infinities and NaNs
    FRACTION_BITS = 12,                                 // with the guard and sticky bits
};

static Reg build_with_constant(Builder *b, Opcode opcode, Reg x, int64_t value)
{
    return build_op(b, opcode, S32, x, build_constant(b, S32, value));
}

static Reg build_test(Builder *b, Predicate predicate, Reg x, int64_t value)
{
    return build_icmp(b, predicate, S1, x, build_constant(b, S32, value));
}

static Reg build_rebiased_exponent(Builder *b, Reg high)
{
    Reg shifted = build_with_constant(b, G_LSHR, high, 20);
    Reg field = build_with_constant(b, G_AND, shifted, 0x7ff);
    return build_with_constant(b, G_ADD, field, HALF_BIAS - DOUBLE_BIAS);
}

static Reg build_fraction(Builder *b, Reg low, Reg high)
{
    Reg shifted = build_with_constant(b, G_LSHR, high, 8);
    Reg kept = build_with_constant(b, G_AND, shifted, 0xffe);
    Reg dropped = build_or(b, S32, build_with_constant(b, G_AND, high, 0x1ff), low);
    Reg is_inexact = build_test(b, ICMP_NE, dropped, 0);
    return build_or(b, S32, kept, build_zext(b, S32, is_inexact));
}

static Reg build_infinity_or_nan(Builder *b, Reg fraction, Reg zero)
{
    Reg quiet = build_constant(b, S32, HALF_QUIET_BIT);
    Reg is_nan = build_icmp(b, ICMP_NE, S1, fraction, zero);
    Reg payload = build_select(b, S32, is_nan, quiet, zero);
    return build_with_constant(b, G_OR, payload, HALF_INFINITY);
}

static Reg build_subnormal(Builder *b, Reg exponent, Reg fraction, Reg zero)
{
    Reg deficit = build_sub(b, S32, build_constant(b, S32, 1), exponent);
    Reg at_least_zero = build_op(b, G_SMAX, S32, deficit, zero);
    Reg distance = build_with_constant(b, G_SMIN, at_least_zero, FRACTION_BITS + 1);
    Reg significand = build_with_constant(b, G_OR, fraction, 1 << FRACTION_BITS);
    Reg shifted = build_lshr(b, S32, significand, distance);
    Reg restored = build_shl(b, S32, shifted, distance);
    Reg is_inexact = build_icmp(b, ICMP_NE, S1, restored, significand);
    return build_or(b, S32, shifted, build_zext(b, S32, is_inexact));
}

// To nearest even: up if the last, guard and sticky bits are 011, 110 or 111.
static Reg build_rounded(Builder *b, Reg unrounded)
{
    Reg tail = build_with_constant(b, G_AND, unrounded, 7);
    Reg truncated = build_with_constant(b, G_LSHR, unrounded, 2);
    Reg even_goes_up = build_zext(b, S32, build_test(b, ICMP_EQ, tail, 3));
    Reg odd_goes_up = build_zext(b, S32, build_test(b, ICMP_SGT, tail, 5));
    return build_add(b, S32, truncated, build_or(b, S32, even_goes_up, odd_goes_up));
}

Outcome lower_double_to_half(Builder *b, Instr *instr)
{
    RegList words = build_unmerge(b, S32, instr_source(instr, 0));
    Reg high = words.items[1];
    Reg exponent = build_rebiased_exponent(b, high);
    Reg fraction = build_fraction(b, words.items[0], high);
    Reg zero = build_constant(b, S32, 0);

    Reg special = build_infinity_or_nan(b, fraction, zero);
    Reg normal = build_or(b, S32, fraction, build_with_constant(b, G_SHL, exponent, FRACTION_BITS));
    Reg subnormal = build_subnormal(b, exponent, fraction, zero);
    Reg is_tiny = build_test(b, ICMP_SLT, exponent, 1);
    Reg half = build_rounded(b, build_select(b, S32, is_tiny, subnormal, normal));

    Reg overflows = build_test(b, ICMP_SGT, exponent, HALF_LARGEST_EXPONENT);
    half = build_select(b, S32, overflows, build_constant(b, S32, HALF_INFINITY), half);
    half = build_select(b, S32, build_test(b, ICMP_EQ, exponent, SPECIAL_EXPONENT), special, half);

    Reg sign = build_with_constant(b, G_AND, build_with_constant(b, G_LSHR, high, 16), 0x8000);
    build_trunc(b, instr_result(instr), build_or(b, S32, sign, half));
    return OUTCOME_REPLACED;
}
