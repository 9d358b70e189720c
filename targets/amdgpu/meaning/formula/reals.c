// The steps of formulas that are functions of real numbers.
#include "mir/meaning/term/compute.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/meaning/formula/formula.h"

#include <math.h>

static double reciprocal_root(const double *x, unsigned bits)
{
    (void)bits;
    return 1 / sqrt(x[0]);
}

// The argument counts in whole turns, so quarters of them are exact.
static double turn_sine(const double *x, unsigned bits)
{
    (void)bits;
    double part = remainder(x[0], 1);
    return fabs(part) == 0.5 || (part == 0 && x[0] != 0) ? 0 : sin(2 * M_PI * part);
}

static double turn_cosine(const double *x, unsigned bits)
{
    (void)bits;
    return sin(2 * M_PI * (0.25 - fabs(remainder(x[0], 1))));
}

// The three helpers of float division. The first scales an operand so that no step of the
// refinement overflows or loses digits, the second undoes that in the last step, and the third puts
// right the special cases.
typedef struct {
    int step;       // of the scaling, as a power of two
    int widest_gap; // between the exponents of an unscaled division
    int digits;     // after the point
    int least_exponent;
} Limits;

static Limits limits_of(unsigned bits)
{
    if (bits == 16)
        return (Limits){0, 0, 10, -14};
    return bits == 32 ? (Limits){64, 96, 23, -126} : (Limits){128, 768, 52, -1022};
}

// A denormal counts as just below the least normal number.
static int exponent_of(Limits limits, double x)
{
    return ilogb(x) < limits.least_exponent ? limits.least_exponent - 1 : ilogb(x);
}

typedef struct {
    int numerator;
    int denominator;
} Steps;

static Steps scaling_steps(Limits limits, double x, double y)
{
    double least = ldexp(1, limits.least_exponent);
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y))
        return (Steps){0, 0};
    if (exponent_of(limits, x) - exponent_of(limits, y) >= limits.widest_gap)
        return (Steps){0, 1};
    if (fabs(y) < least)
        return (Steps){1, 1};
    if (fabs(1 / y) < least)
        return (Steps){fabs(x / y) < least ? 0 : -1, -1};
    if (fabs(x / y) < least)
        return (Steps){1, 0};
    return exponent_of(limits, x) < limits.least_exponent + limits.digits ? (Steps){1, 1}
                                                                          : (Steps){0, 0};
}

// The operand to scale, the denominator and the numerator. Where the two get different steps they
// differ, so the first says which it is.
static double scaled_operand(const double *x, unsigned bits)
{
    Steps steps = scaling_steps(limits_of(bits), x[2], x[1]);
    if (x[1] == 0 || x[2] == 0)
        return NAN;
    return ldexp(x[0], (x[0] == x[1] ? steps.denominator : steps.numerator) * limits_of(bits).step);
}

static double scales_quotient(const double *x, unsigned bits)
{
    Steps steps = scaling_steps(limits_of(bits), x[1], x[0]);
    return steps.numerator != steps.denominator;
}

// The scaled sum is rounded once.
static double scaled_sum(const double *x, unsigned bits)
{
    double sum = fused_multiply_add(bits, x[0], x[1], x[2]);
    int step = fabs(x[2]) >= 1 ? limits_of(bits).step : -limits_of(bits).step;
    double result = ldexp(sum, step);
    double lost = sum - ldexp(result, -step);
    double residue = fma(x[0], x[1], x[2] - sum);
    if (bits == 64 && fabs(lost) == ldexp(1, -1075 - step) && lost != 0 && residue != 0 &&
        signbit(residue) == signbit(lost))
        return nextafter(result, copysign(INFINITY, lost));
    return result;
}

static double fixed_quotient(const double *operands, unsigned bits)
{
    Limits limits = limits_of(bits);
    double quotient = operands[0];
    double y = operands[1];
    double x = operands[2];
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y))
        return x / y;
    if (ilogb(x) - ilogb(y) < limits.least_exponent - limits.digits - 1)
        quotient = 0;
    return copysign(isnan(quotient) ? INFINITY : quotient, x / y);
}

// 53 bits of 2/pi: the piece x[1] of those that matter for the product with x[0].
static double piece_of_two_by_pi(const double *x, unsigned bits)
{
    static const uint64_t digits[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    (void)bits;
    int exponent = isfinite(x[0]) ? MAX(ilogb(x[0]), -1023) + 1023 : 2047;
    int shift = 53 * (int)x[1] + MAX(exponent - 1077, 0);
    uint64_t piece = 0;
    for (int i = shift; i < shift + 53; i++)
        piece = piece << 1 | (i < 1201 ? digits[i / 64] >> (63 - i % 64) & 1 : 0);
    return ldexp((double)piece, -53 - shift + (exponent >= 1968 ? 128 : 0));
}

// Floats of 8 bits. GFX942 has formats of its own, with no infinity and no negative zero.
typedef struct {
    int digits;
    int bias;
    unsigned largest; // code of a number
    bool is_gfx942;
} Format8;

static Format8 format_of(double code)
{
    static const Format8 formats[] = {
        {3, 7, 0x7e}, {2, 15, 0x7b}, {3, 8, 0x7f, true}, {2, 16, 0x7f, true}};
    return formats[(int)code];
}

static double from_float8(const double *x, unsigned bits)
{
    (void)bits;
    Format8 format = format_of(x[1]);
    unsigned code = (unsigned)x[0] & 0x7f;
    int exponent = (int)code >> format.digits;
    double size = ldexp((code & low_bits_mask((unsigned)format.digits)) +
                            (exponent ? 1U << format.digits : 0),
                        MAX(exponent, 1) - format.bias - format.digits);
    if (format.is_gfx942 ? x[0] == 0x80 : code > format.largest)
        size = code == 0x7c ? INFINITY : NAN;
    return x[0] >= 0x80 ? -size : size;
}

static double to_float8(const double *x, unsigned bits)
{
    (void)bits;
    Format8 format = format_of(x[1]);
    int exponent = isfinite(x[0]) ? MAX(ilogb(x[0]), 1 - format.bias) : 0;
    double code = rint(ldexp(fabs(x[0]), format.digits - exponent)) +
                  ldexp(exponent + format.bias - 1, format.digits);
    if (format.is_gfx942 && !(code <= format.largest && code > 0))
        return code == 0 ? 0 : 0x80;
    return (isnan(code) ? 0x7f : fmin(code, format.largest + 1)) +
           (signbit(x[0]) && !isnan(code) ? 0x80 : 0);
}

static Term format_code(Machine *machine, Term model, bool is_bf8)
{
    const Subtarget *subtarget = machine->function->subtarget;
    bool is_gfx942 = isa_generation(subtarget) == GENERATION_GFX940 &&
                     !has_feature(subtarget, FEATURE_GFX950_INSTS);
    return term_float(model, is_bf8 + 2 * is_gfx942);
}

Term term_from_float8(Machine *machine, Term byte, bool is_bf8)
{
    Term code = term_from_int(term_zext(byte, 8), false, 32);
    return term_real(from_float8, TERMS(code, format_code(machine, code, is_bf8)));
}

static Term widen_float8(const Step *step)
{
    return term_from_float8(step->scope->machine, step->x[0], step->scope->variant % 2);
}

static Term narrow_to_float8(const Step *step)
{
    Term x = step->x[0];
    if (x->bits != 32)
        return NULL;
    Term code = term_real(to_float8,
                          TERMS(x, format_code(step->scope->machine, x, step->scope->variant % 2)));
    return term_to_int(code, false, 8, NULL);
}

// Whatever the mode says of denormals.
static Term fused(const Step *step)
{
    unsigned bits = step->x[0]->bits;
    return is_float_size(bits) && step->x[1]->bits == bits && step->x[2]->bits == bits
               ? term_arithmetic(TERM_FMA, step->x, 3)
               : NULL;
}

static Term widen_bfloat(const Step *step)
{
    return term_from_bfloat(term_zext(step->x[0], 16));
}

static Term narrow_to_bfloat(const Step *step)
{
    return step->x[0]->bits == 32 ? term_to_bfloat(step->x[0]) : NULL;
}

const Primitive real_primitives[] = {
    {"from_bf16", 1, widen_bfloat},
    {"to_bf16", 1, narrow_to_bfloat},
    {"fused", 3, fused},
    {"reciprocal_root", 1, .real = reciprocal_root},
    {"turn_sine", 1, .real = turn_sine},
    {"turn_cosine", 1, .real = turn_cosine},
    {"scaled_operand", 3, .real = scaled_operand},
    {"scales_quotient", 2, .real = scales_quotient},
    {"scaled_sum", 3, .real = scaled_sum},
    {"fixed_quotient", 3, .real = fixed_quotient},
    {"piece_of_two_by_pi", 2, .real = piece_of_two_by_pi},
    {"from_float8", 1, widen_float8},
    {"to_float8", 1, narrow_to_float8},
    {0},
};
