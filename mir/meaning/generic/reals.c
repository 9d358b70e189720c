// Floating-point operations. The elementary functions are the host's.
#include "mir/meaning/generic/meaning.h"

#include "mir/meaning/term/compute.h"

#include <math.h>

enum { ELEMENTARY_ULPS = 4 };

#define REAL(name, value)                              \
    static double name(const double *x, unsigned bits) \
    {                                                  \
        (void)bits;                                    \
        return value;                                  \
    }

REAL(real_frem, fmod(x[0], x[1]))
REAL(real_narrow_fma, fused_multiply_add(32, x[0], x[1], x[2]))
REAL(real_exp, exp(x[0]))
REAL(real_exp2, exp2(x[0]))
REAL(real_exp10, pow(10, x[0]))
REAL(real_log, log(x[0]))
REAL(real_log2, log2(x[0]))
REAL(real_log10, log10(x[0]))
REAL(real_sin, sin(x[0]))
REAL(real_cos, cos(x[0]))
REAL(real_tan, tan(x[0]))
REAL(real_asin, asin(x[0]))
REAL(real_acos, acos(x[0]))
REAL(real_atan, atan(x[0]))
REAL(real_atan2, atan2(x[0], x[1]))
REAL(real_sinh, sinh(x[0]))
REAL(real_cosh, cosh(x[0]))
REAL(real_tanh, tanh(x[0]))
REAL(real_pow, pow(x[0], x[1]))
// Reducing the argument costs digits in proportion to its size.
REAL(circular_scale, 2 * fmax(fabs(x[0]), 2 * M_PI))
// The error of a logarithm, or of a product on the way, grows with the result's exponent.
REAL(power_scale, x[0] == 0 ? 0 : fabs(x[0]) * (1 + fabs(log2(fabs(x[0])))))

static Term add(Element *e)
{
    bool subtracts = e->opcode == G_FSUB || e->opcode == G_STRICT_FSUB;
    return term_fadd(e->x[0], subtracts ? term_fneg(e->x[1]) : e->x[1]);
}

static Term multiply(Element *e)
{
    return term_fmul(e->x[0], e->x[1]);
}

static Term divide(Element *e)
{
    return term_arithmetic(TERM_FDIV, e->x, 2);
}

static Term fused(Element *e)
{
    if (e->gives_bfloat)
        return term_real(
            real_narrow_fma,
            TERMS(term_convert(e->x[0], 64), term_convert(e->x[1], 64), term_convert(e->x[2], 64)));
    return term_arithmetic(TERM_FMA, e->x, 3);
}

static Term unfused(Element *e)
{
    return term_fadd(flush_denormal(e->machine, term_fmul(e->x[0], e->x[1]), true), e->x[2]);
}

static Term square_root(Element *e)
{
    return term_arithmetic(TERM_FSQRT, e->x, 1);
}

static Term convert(Element *e)
{
    return term_convert(e->x[0], e->bits[0]);
}

static Term narrow(Element *e)
{
    static const Rounding modes[] = {ROUND_TO_ZERO, ROUND_EVEN, ROUND_UP, ROUND_DOWN};
    if (!term_is_constant(e->x[1]) || e->x[1]->words[0] >= COUNT_OF(modes)) {
        machine_refuse(e->machine, "a rounding mode is not known");
        return convert(e);
    }
    return term_narrow(e->x[0], e->bits[0], modes[e->x[1]->words[0]]);
}

static Term round_to_integer(Element *e)
{
    return term_round(e->x[0], e->opcode == G_FCEIL             ? ROUND_UP
                               : e->opcode == G_FFLOOR          ? ROUND_DOWN
                               : e->opcode == G_INTRINSIC_TRUNC ? ROUND_TO_ZERO
                               : e->opcode == G_INTRINSIC_ROUND ? ROUND_AWAY
                                                                : ROUND_EVEN);
}

// -0 counts as less than +0, but G_FMINNUM and G_FMAXNUM may give either. The forms differ in what
// they make of NaNs.
static Term min_or_max(Element *e)
{
    Opcode opcode = e->opcode;
    bool wants_less = opcode == G_FMINNUM || opcode == G_FMINNUM_IEEE || opcode == G_FMINIMUM ||
                      opcode == G_FMINIMUMNUM;
    Term x = e->x[e->x[0]->id > e->x[1]->id];
    Term y = e->x[e->x[0]->id <= e->x[1]->id];
    Term are_equal = term_fequal(x, y);
    Term is_less = term_or(term_fless(x, y), term_and(are_equal, term_sign(x)));
    Term takes_x = term_or(term_is_nan(y), term_and(term_not(term_is_nan(x)),
                                                    wants_less ? is_less : term_not(is_less)));
    Term signals = term_or(term_is_signaling(x), term_is_signaling(y));
    Term result = x == y ? x : term_select(takes_x, x, y);
    if (opcode == G_FMINIMUM || opcode == G_FMAXIMUM)
        result = term_select(term_is_nan(x), x, term_select(term_is_nan(y), y, result));
    else if (opcode != G_FMINIMUMNUM && opcode != G_FMAXIMUMNUM && x != y)
        result = term_select(signals, term_float(x, NAN), result);
    result = term_convert(result, x->bits);
    if ((opcode != G_FMINNUM && opcode != G_FMAXNUM) || e->machine->side != SIDE_REFERENCE)
        return result;
    e->open = signals;
    Term signs_differ = term_and(are_equal, term_xor(term_sign(x), term_sign(y)));
    return term_open(result, term_with_sign(term_like(x, 0), signs_differ));
}

static Term circular(Element *e)
{
    e->error_scale = term_real(circular_scale, TERMS(term_convert(term_plain(e->x[0]), 64)));
    return term_real(e->opcode == G_FSIN ? real_sin : real_cos, e->x, 1);
}

static Term with_power_scale(Element *e, Term result)
{
    e->error_scale = term_real(power_scale, TERMS(term_convert(term_plain(result), 64)));
    return result;
}

// A signaling NaN may or may not count as a quiet one. G_FPOWI may multiply in any order, so near
// the ends of the range its steps may overflow.
static Term power(Element *e)
{
    Term exponent =
        e->opcode == G_FPOWI ? term_from_int(e->x[1], true, 64) : term_convert(e->x[1], 64);
    Term result = term_real(real_pow, TERMS(term_convert(e->x[0], 64), exponent));
    e->open =
        term_or(term_is_signaling(e->x[0]),
                e->opcode == G_FPOW ? term_is_signaling(e->x[1]) : term_like(term_sign(result), 0));
    Term size = term_fabs(result);
    double least = ldexp(4, 1 - float_bias(e->bits[0]));
    if (e->opcode == G_FPOWI)
        e->open =
            term_or(e->open, term_and(term_and(term_is_finite(size), term_not(term_is_fzero(size))),
                                      term_or(term_fless(size, term_float(size, least)),
                                              term_fless(term_float(size, 1 / least), size))));
    result = with_power_scale(e, term_convert(result, e->bits[0]));
    // A constant exponent is multiplied out, and each factor may cost an ULP.
    if (e->opcode == G_FPOWI && term_is_constant(exponent))
        e->error_scale =
            term_fadd(e->error_scale, term_fmul(term_fmul(size, term_fabs(exponent)),
                                                term_float(size, 1.0 / ELEMENTARY_ULPS)));
    return result;
}

static Term exponential(Element *e)
{
    Term result = term_real(e->opcode == G_FEXP ? real_exp : real_exp10, e->x, 1);
    return e->flags & FLAG_AFN ? with_power_scale(e, result) : result;
}

static Term scale(Element *e)
{
    return term_ldexp(e->x[0], e->x[1]);
}

static Term split_exponent(Element *e)
{
    Term exponent;
    Term mantissa = term_frexp(e->x[0], &exponent);
    e->second = machine_open(e->machine, term_sext(exponent, MAX(e->bits[1], 1)),
                             term_not(term_is_finite(e->x[0])));
    return mantissa;
}

static Term change_sign(Element *e)
{
    Term x = e->x[0];
    if (e->opcode != G_FCOPYSIGN)
        return e->opcode == G_FNEG ? term_fneg(x) : term_fabs(x);
    Term sign = term_sign(e->x[1]);
    if (e->flags & FLAG_NSZ)
        sign = machine_open(e->machine, sign, term_is(term_fabs(e->x[1]), 0));
    return term_with_sign(x, sign);
}

static Term from_integer(Element *e)
{
    if (e->flags & FLAG_NNEG)
        e->poison = term_sign(e->x[0]);
    return term_from_int(e->x[0], e->opcode == G_SITOFP, e->bits[0]);
}

static Term to_integer(Element *e)
{
    Term fits;
    Term result =
        term_to_int(e->x[0], e->opcode == G_FPTOSI || e->opcode == G_FPTOSI_SAT, e->bits[0], &fits);
    if (e->opcode == G_FPTOSI || e->opcode == G_FPTOUI)
        e->poison = term_not(fits);
    return result;
}

static Term to_nearest_integer(Element *e)
{
    Term fits;
    Rounding rounding = e->opcode == G_LROUND || e->opcode == G_LLROUND ? ROUND_AWAY : ROUND_EVEN;
    Term result = term_to_int(term_round(e->x[0], rounding), true, e->bits[0], &fits);
    e->open = term_not(fits);
    return result;
}

// An unordered relation is the opposite of an ordered one.
static Term compare(Element *e)
{
    Term x = e->x[0];
    Term y = e->x[1];
    bool is_unordered = e->predicate & FCMP_UNO;
    unsigned relations = is_unordered ? ~(unsigned)e->predicate : e->predicate;
    Term holds = machine_number(e->machine, 1, 0);
    if ((relations & FCMP_ORD) == FCMP_ORD) {
        holds = term_and(term_fequal(x, x), term_fequal(y, y));
    } else {
        holds = relations & FCMP_OEQ ? term_fequal(x, y) : holds;
        holds = relations & FCMP_OGT ? term_or(holds, term_fless(y, x)) : holds;
        holds = relations & FCMP_OLT ? term_or(holds, term_fless(x, y)) : holds;
    }
    return is_unordered ? term_not(holds) : holds;
}

static Term classify(Element *e)
{
    return term_is_class(e->x[0], e->x[1]);
}

const Meaning float_meanings[] = {
    {G_FADD, "f=ff", add},
    {G_FSUB, "f=ff", add},
    {G_STRICT_FADD, "f=ff", add},
    {G_STRICT_FSUB, "f=ff", add},
    {G_FMUL, "f=ff", multiply},
    {G_STRICT_FMUL, "f=ff", multiply},
    {G_FDIV, "f=ff", divide},
    {G_STRICT_FDIV, "f=ff", divide},
    {G_FREM, "f=ff", .real = real_frem},
    {G_STRICT_FREM, "f=ff", .real = real_frem},
    {G_FMA, "f=fff", fused},
    {G_STRICT_FMA, "f=fff", fused},
    {G_FMAD, "f=fff", unfused},
    {G_FLDEXP, "f=fi", scale},
    {G_STRICT_FLDEXP, "f=fi", scale},
    {G_FMINNUM, "f=ff", min_or_max},
    {G_FMAXNUM, "f=ff", min_or_max},
    {G_FMINNUM_IEEE, "f=ff", min_or_max},
    {G_FMAXNUM_IEEE, "f=ff", min_or_max},
    {G_FMINIMUM, "f=ff", min_or_max},
    {G_FMAXIMUM, "f=ff", min_or_max},
    {G_FMINIMUMNUM, "f=ff", min_or_max},
    {G_FMAXIMUMNUM, "f=ff", min_or_max},
    {G_FNEG, "b=b", change_sign},
    {G_FABS, "b=b", change_sign},
    {G_FCOPYSIGN, "b=bb", change_sign},
    {G_FFREXP, "fi=f", split_exponent},
    {G_FSQRT, "f=f", square_root},
    {G_STRICT_FSQRT, "f=f", square_root},
    {G_FCANONICALIZE, "f=f", convert},
    {G_FPEXT, "f=f", convert},
    {G_FPTRUNC, "f=f", convert},
    {G_INTRINSIC_FPTRUNC_ROUND, "f=fi", narrow},
    {G_FCEIL, "f=f", round_to_integer},
    {G_FFLOOR, "f=f", round_to_integer},
    {G_FRINT, "f=f", round_to_integer},
    {G_FNEARBYINT, "f=f", round_to_integer},
    {G_INTRINSIC_ROUNDEVEN, "f=f", round_to_integer},
    {G_INTRINSIC_ROUND, "f=f", round_to_integer},
    {G_INTRINSIC_TRUNC, "f=f", round_to_integer},
    {G_FEXP, "f=f", exponential, .ulps = ELEMENTARY_ULPS},
    {G_FEXP10, "f=f", exponential, .ulps = ELEMENTARY_ULPS},
    {G_FEXP2, "f=f", .real = real_exp2, .ulps = ELEMENTARY_ULPS},
    {G_FLOG, "f=f", .real = real_log, .ulps = ELEMENTARY_ULPS},
    {G_FLOG2, "f=f", .real = real_log2, .ulps = ELEMENTARY_ULPS},
    {G_FLOG10, "f=f", .real = real_log10, .ulps = ELEMENTARY_ULPS},
    {G_FTAN, "f=f", .real = real_tan, .ulps = ELEMENTARY_ULPS},
    {G_FASIN, "f=f", .real = real_asin, .ulps = ELEMENTARY_ULPS},
    {G_FACOS, "f=f", .real = real_acos, .ulps = ELEMENTARY_ULPS},
    {G_FATAN, "f=f", .real = real_atan, .ulps = ELEMENTARY_ULPS},
    {G_FSINH, "f=f", .real = real_sinh, .ulps = ELEMENTARY_ULPS},
    {G_FCOSH, "f=f", .real = real_cosh, .ulps = ELEMENTARY_ULPS},
    {G_FTANH, "f=f", .real = real_tanh, .ulps = ELEMENTARY_ULPS},
    {G_FATAN2, "f=ff", .real = real_atan2, .ulps = ELEMENTARY_ULPS},
    {G_FSIN, "f=f", circular, .ulps = ELEMENTARY_ULPS},
    {G_FCOS, "f=f", circular, .ulps = ELEMENTARY_ULPS},
    {G_FPOW, "f=ff", power, .ulps = ELEMENTARY_ULPS},
    {G_FPOWI, "f=fi", power, .ulps = ELEMENTARY_ULPS},
    {G_SITOFP, "b=i", from_integer},
    {G_UITOFP, "b=i", from_integer},
    {G_FPTOSI, "i=b", to_integer},
    {G_FPTOUI, "i=b", to_integer},
    {G_FPTOSI_SAT, "i=b", to_integer},
    {G_FPTOUI_SAT, "i=b", to_integer},
    {G_LROUND, "i=f", to_nearest_integer},
    {G_LLROUND, "i=f", to_nearest_integer},
    {G_INTRINSIC_LRINT, "i=f", to_nearest_integer},
    {G_INTRINSIC_LLRINT, "i=f", to_nearest_integer},
    {G_FCMP, "i=ff", compare},
    {G_IS_FPCLASS, "i=bi", classify},
    {0},
};
