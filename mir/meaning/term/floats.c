#include "mir/meaning/term/floats.h"

#include "mir/meaning/term/compute.h"

#include <math.h>

Term term_float(Term model, double value)
{
    return term_like(model, (int64_t)bits_of_real(value, model->bits));
}

Term term_arithmetic(TermOp op, const Term *args, unsigned count)
{
    Term sorted[3] = {args[0], args[count > 1], args[count - 1]};
    if (op != TERM_FDIV && sorted[0]->id > sorted[1]->id) {
        sorted[0] = args[1];
        sorted[1] = args[0];
    }
    return term_node(args[0]->pool, op, args[0]->bits, 0, sorted, count);
}

Term term_real(RealFunction function, const Term *args, unsigned count)
{
    struct TermNode model = {.function = function};
    return term_node(args[0]->pool, TERM_REAL, args[0]->bits, model.number, args, count);
}

Term term_round(Term x, Rounding rounding)
{
    return term_node(x->pool, TERM_FROUND, x->bits, rounding, &x, 1);
}

static bool is_computed(Term x)
{
    return x->op >= TERM_FADD && x->op <= TERM_REAL;
}

Term term_convert(Term x, unsigned bits)
{
    if (x->op == TERM_FCONVERT && x->args[0]->bits <= x->bits)
        return term_convert(x->args[0], bits);
    return bits == x->bits && is_computed(x) ? x
                                             : term_node(x->pool, TERM_FCONVERT, bits, 0, &x, 1);
}

// Rounds to nearest, and then corrects that by at most one ULP.
Term term_narrow(Term x, unsigned bits, Rounding rounding)
{
    Term nearest = term_convert(x, bits);
    if (rounding == ROUND_EVEN)
        return nearest;
    Term size = term_fabs(term_convert(nearest, x->bits));
    Term grows = rounding == ROUND_TO_ZERO ? term_constant(x->pool, 1, 0)
                                           : term_is(term_sign(x), rounding == ROUND_DOWN);
    Term up = term_and(grows, term_fless(size, term_fabs(x)));
    Term down = term_and(term_not(grows), term_fless(term_fabs(x), size));
    return term_select(up, term_offset(nearest, 1),
                       term_select(down, term_offset(nearest, -1), nearest));
}

Term term_from_bfloat(Term x)
{
    return term_concat(TERMS(term_like(x, 0), x));
}

// On the way, a double is rounded to odd as a single, so that rounding twice does no harm.
Term term_to_bfloat(Term x)
{
    if (x->bits == 64) {
        Term single = term_narrow(x, 32, ROUND_TO_ZERO);
        x = term_or(single, term_zext(term_not(term_fequal(term_convert(single, 64), x)), 32));
    }
    Term high = term_extract(x, 16, 16);
    Term rounded = term_add(term_offset(x, 0x7fff), term_zext(term_bit(x, 16), 32));
    return term_select(term_is_nan(x), term_or(high, term_like(high, 0x40)),
                       term_extract(rounded, 16, 16));
}

// Of a wide integer, the leading 64 bits are enough, with the last one set if any later one is.
Term term_from_int(Term x, bool is_signed, unsigned bits)
{
    if (x->bits <= 64)
        return term_node(x->pool, TERM_FROM_INT, bits, is_signed,
                         TERMS(term_extend(x, is_signed, x->bits <= 32 ? 32 : 64)));
    Term is_negative = is_signed ? term_sign(x) : term_constant(x->pool, 1, 0);
    Term size = term_negate_if(is_negative, x);
    Term unused = term_min(term_unary(TERM_CTLZ, size), term_like(x, x->bits - 64), false);
    size = term_shift(TERM_SHL, size, unused);
    Term top = term_or(term_extract(size, x->bits - 64, 64),
                       term_zext(term_any(term_zext(size, x->bits - 64)), 64));
    Term exponent = term_zext(term_sub(term_like(x, x->bits - 64), unused), 32);
    return term_with_sign(term_ldexp(term_from_int(top, false, bits), exponent), is_negative);
}

static Term exponent_field(Term x)
{
    return term_extract(x, float_digits(x->bits), x->bits - 1 - float_digits(x->bits));
}

static Term fraction_field(Term x)
{
    return term_extract(x, 0, float_digits(x->bits));
}

Term term_to_int(Term x, bool is_signed, unsigned bits, Term *fits)
{
    unsigned digits = float_digits(x->bits);
    unsigned width = MAX(bits, digits + 1);
    Term exponent = term_offset(term_zext(exponent_field(x), 32), -float_bias(x->bits));
    Term whole =
        term_zext(term_concat(TERMS(fraction_field(x), term_constant(x->pool, 1, 1))), width);
    Term past = term_offset(exponent, -(int)digits);
    Term size =
        term_zext(term_select(term_sign(past),
                              term_shift(TERM_LSHR, whole, term_sub(term_like(past, 0), past)),
                              term_shift(TERM_SHL, whole, past)),
                  bits);
    Term sign = term_sign(x);
    Term value = term_negate_if(sign, size);
    Term is_short =
        term_and(term_is_finite(x), term_less(exponent, term_like(exponent, bits), true));
    Term has_sign = is_signed ? term_equal(term_sign(value), sign) : term_not(sign);
    Term is_inside = term_and(is_short, term_or(has_sign, term_is(size, 0)));
    if (fits)
        *fits = is_inside;
    Term bound = term_repeat(term_not(sign), bits);
    bound = is_signed ? term_insert(bound, sign, bits - 1) : bound;
    return term_select(term_is_nan(x), term_like(value, 0), term_select(is_inside, value, bound));
}

static double scale_double(const double *x, unsigned bits)
{
    (void)bits;
    return ldexp(x[0], (int)x[1]);
}

// For the smaller sizes the product is exact in a double.
Term term_ldexp(Term x, Term exponent)
{
    unsigned bits = x->bits == 64 ? 13 : 10;
    exponent = term_saturate(term_sext(exponent, MAX(exponent->bits, 32)), true, bits, true);
    if (x->bits == 64)
        return term_real(scale_double, TERMS(x, term_from_int(exponent, true, 64)));
    Term power = term_concat(
        TERMS(term_constant(x->pool, 52, 0), term_offset(term_sext(exponent, 12), float_bias(64))));
    return term_convert(term_fmul(term_convert(x, 64), power), x->bits);
}

Term term_frexp(Term x, Term *exponent)
{
    unsigned digits = float_digits(x->bits);
    Term is_denormal = term_is_denormal(x);
    Term lead = term_offset(term_unary(TERM_CTLZ, fraction_field(x)), 1);
    Term fraction =
        term_select(is_denormal, term_shift(TERM_SHL, fraction_field(x), lead), fraction_field(x));
    Term field = term_select(is_denormal, term_offset(term_not(term_zext(lead, 32)), 2),
                             term_zext(exponent_field(x), 32));
    Term is_plain = term_and(term_is_finite(x), term_not(term_is_fzero(x)));
    *exponent =
        term_select(is_plain, term_offset(field, 1 - float_bias(x->bits)), term_like(field, 0));
    Term half = term_constant(x->pool, x->bits - 1 - digits, float_bias(x->bits) - 1);
    return term_select(is_plain, term_concat(TERMS(fraction, half, term_sign(x))),
                       term_convert(x, x->bits));
}

Term term_with_sign(Term x, Term sign)
{
    return term_insert(x, sign, x->bits - 1);
}

Term term_fneg(Term x)
{
    return term_with_sign(x, term_not(term_sign(x)));
}

Term term_fabs(Term x)
{
    return term_with_sign(x, term_constant(x->pool, 1, 0));
}

Term term_fless(Term x, Term y)
{
    return term_node(x->pool, TERM_FLESS, 1, 0, TERMS(x, y));
}

Term term_fequal(Term x, Term y)
{
    return x->id > y->id ? term_fequal(y, x) : term_node(x->pool, TERM_FEQUAL, 1, 0, TERMS(x, y));
}

Term term_is_nan(Term x)
{
    return term_not(term_fequal(x, x));
}

static Term is_signaling(Term x, unsigned depth)
{
    Term quiet = term_bit(x, float_digits(x->bits) - 1);
    Term whole = quiet->op == TERM_EXTRACT && quiet->args[0]->bits == x->bits &&
                         quiet->number == float_digits(x->bits) - 1 &&
                         term_fabs(quiet->args[0]) == term_fabs(x)
                     ? quiet->args[0]
                     : x;
    if (is_computed(whole) || whole->op == TERM_NEAR)
        return term_like(quiet, 0);
    if (whole->op == TERM_OPEN)
        return is_signaling(whole->args[0], depth);
    if (whole->op == TERM_SELECT && depth > 0)
        return term_select(whole->args[0], is_signaling(whole->args[1], depth - 1),
                           is_signaling(whole->args[2], depth - 1));
    return term_and(term_is_nan(x), term_not(quiet));
}

// Arithmetic may give any quiet NaN, but never a signaling one.
Term term_is_signaling(Term x)
{
    return is_signaling(x, 4);
}

Term term_is_finite(Term x)
{
    return term_not(term_all(exponent_field(x)));
}

Term term_is_infinite(Term x)
{
    return term_fequal(term_fabs(x), term_float(x, INFINITY));
}

Term term_is_denormal(Term x)
{
    return term_and(term_is(exponent_field(x), 0), term_any(fraction_field(x)));
}

Term term_is_fzero(Term x)
{
    return term_and(term_is(exponent_field(x), 0), term_is(fraction_field(x), 0));
}

// From bit 0: signaling and quiet NaN, then from negative infinity up to positive infinity.
Term term_is_class(Term x, Term mask)
{
    mask = term_zext(mask, 10);
    Term is_normal = term_and(term_is_finite(x), term_any(exponent_field(x)));
    const Term sizes[] = {term_is_fzero(x), term_is_denormal(x), is_normal, term_is_infinite(x)};
    Term found = term_and(term_is_nan(x),
                          term_select(term_is_signaling(x), term_bit(mask, 0), term_bit(mask, 1)));
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        found = term_or(found, term_and(sizes[i], term_select(term_sign(x), term_bit(mask, 5 - i),
                                                              term_bit(mask, 6 + i))));
    return found;
}
