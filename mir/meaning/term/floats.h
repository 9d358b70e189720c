// Floats as terms. The sizes 16, 32 and 64 are IEEE half, single and double.
#pragma once

#include "mir/meaning/term/term.h"

static inline bool is_float_size(unsigned bits)
{
    return bits == 16 || bits == 32 || bits == 64;
}

// The bits of the fraction.
static inline unsigned float_digits(unsigned bits)
{
    return bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

static inline int float_bias(unsigned bits)
{
    return bits == 16 ? 15 : bits == 32 ? 127 : 1023;
}

Term term_float(Term model, double value);
// TERM_FADD to TERM_FSQRT.
Term term_arithmetic(TermOp op, const Term *args, unsigned count);
Term term_real(RealFunction function, const Term *args, unsigned count);
Term term_round(Term x, Rounding rounding);
// A NaN becomes the canonical one even where the size stays.
Term term_convert(Term x, unsigned bits);
// To a smaller size.
Term term_narrow(Term x, unsigned bits, Rounding rounding);
// bfloat is the high half of a single.
Term term_from_bfloat(Term x);
// From a single or a double.
Term term_to_bfloat(Term x);
Term term_from_int(Term x, bool is_signed, unsigned bits);
// Towards zero. It saturates, and gives 0 for a NaN. `fits` may be NULL.
Term term_to_int(Term x, bool is_signed, unsigned bits, Term *fits);
Term term_ldexp(Term x, Term exponent);
// Gives the mantissa. Zeros, infinities and NaNs stay, with an exponent of 0, which has 32 bits.
Term term_frexp(Term x, Term *exponent);

Term term_with_sign(Term x, Term sign);
Term term_fneg(Term x);
Term term_fabs(Term x);

Term term_fless(Term x, Term y);
Term term_fequal(Term x, Term y);
Term term_is_nan(Term x);
Term term_is_signaling(Term x);
Term term_is_finite(Term x);
Term term_is_infinite(Term x);
Term term_is_denormal(Term x);
Term term_is_fzero(Term x);
// The mask is that of G_IS_FPCLASS.
Term term_is_class(Term x, Term mask);

static inline Term term_fadd(Term x, Term y)
{
    return term_arithmetic(TERM_FADD, TERMS(x, y));
}

static inline Term term_fmul(Term x, Term y)
{
    return term_arithmetic(TERM_FMUL, TERMS(x, y));
}
