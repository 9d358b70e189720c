// Floating-point operations, worked out in the host's double and rounded to their own format.
#include "mir/meaning/meaning.h"

#include "mir/support/bits.h"

#include <math.h>

enum { ELEMENTARY_ULPS = 4 };

static Float source_float(const Lane *lane, unsigned source)
{
    Float x = {FLOAT_DOUBLE, lane_word(lane, source)};
    float_format_of_bits(lane->x[source].bits, &x.format);
    return x;
}

static bool lane_is_signaling(const Lane *lane, unsigned source)
{
    return float_is_signaling(source_float(lane, source));
}

// The product of two smaller floats is exact in a double. An inexact sum is made odd, so that the
// second rounding still sees which side of a tie it lies on.
double fused_multiply_add(FloatFormat format, double x, double y, double z)
{
    if (format == FLOAT_DOUBLE)
        return fma(x, y, z);
    double product = x * y;
    double sum = product + z;
    double from_z = sum - product;
    double error = (product - (sum - from_z)) + (z - from_z);
    bool is_even = float_from_double(FLOAT_DOUBLE, sum).bits % 2 == 0;
    return isfinite(sum) && error != 0 && is_even ? nextafter(sum, error > 0 ? INFINITY : -INFINITY)
                                                  : sum;
}

static void add(Lane *lane)
{
    lane->real_result = lane->real[0] + lane->real[1];
}

static void subtract(Lane *lane)
{
    lane->real_result = lane->real[0] - lane->real[1];
}

static void multiply(Lane *lane)
{
    lane->real_result = lane->real[0] * lane->real[1];
}

static void divide(Lane *lane)
{
    lane->real_result = lane->real[0] / lane->real[1];
}

static void remainder_of(Lane *lane)
{
    lane->real_result = fmod(lane->real[0], lane->real[1]);
}

static void fused(Lane *lane)
{
    lane->real_result =
        fused_multiply_add(lane->format, lane->real[0], lane->real[1], lane->real[2]);
}

static void unfused(Lane *lane)
{
    Value product = apply_binary(lane->machine, G_FMUL, exact_value(lane->arena, lane->x[0]),
                                 exact_value(lane->arena, lane->x[1]));
    lane->is_open[0] = !wide_is_zero(product.undefined);
    lane->real_result = float_to_double((Float){lane->format, product.bits.word}) + lane->real[2];
}

static double identity(double x)
{
    return x;
}

static double power_of_ten(double x)
{
    return pow(10, x);
}

// -0 counts as less than +0. The forms differ in what they make of NaNs.
static void min_or_max(Lane *lane)
{
    Opcode opcode = lane->opcode;
    bool wants_less = opcode == G_FMINNUM || opcode == G_FMINNUM_IEEE || opcode == G_FMINIMUM ||
                      opcode == G_FMINIMUMNUM;
    bool has_signaling = lane_is_signaling(lane, 0) || lane_is_signaling(lane, 1);
    double x = lane->real[0];
    double y = lane->real[1];
    bool is_less = x < y || (x == y && signbit(x));
    lane->real_result = isnan(y) || (!isnan(x) && is_less == wants_less) ? x : y;
    if (opcode == G_FMINIMUM || opcode == G_FMAXIMUM
            ? isnan(x) || isnan(y)
            : has_signaling && (opcode == G_FMINNUM_IEEE || opcode == G_FMAXNUM_IEEE))
        lane->real_result = NAN;
    lane->is_open[0] = has_signaling && (opcode == G_FMINNUM || opcode == G_FMAXNUM);
}

// Reducing the argument costs digits in proportion to its size.
static void circular(Lane *lane)
{
    lane->real_result = (lane->opcode == G_FSIN ? sin : cos)(lane->real[0]);
    lane->error_scale = 2 * fmax(fabs(lane->real[0]), 2 * M_PI);
}

// It goes through a logarithm, whose error the exponent multiplies.
static void power(Lane *lane)
{
    double exponent = lane->opcode == G_FPOWI ? (double)wide_to_signed(lane->x[1]) : lane->real[1];
    lane->real_result = pow(lane->real[0], exponent);
    if (lane->real_result != 0)
        lane->error_scale = fabs(lane->real_result) * (1 + fabs(log2(fabs(lane->real_result))));
}

static void arc_tangent(Lane *lane)
{
    lane->real_result = atan2(lane->real[0], lane->real[1]);
}

static void scale(Lane *lane)
{
    WideInt exponent = wide_sext(lane->arena, lane->x[1], MAX(lane->x[1].bits, 64));
    bool is_negative = wide_is_negative(exponent);
    int size = (int)wide_limited(is_negative ? wide_negate(lane->arena, exponent) : exponent, 4096);
    lane->real_result = ldexp(lane->real[0], is_negative ? -size : size);
}

static void split_exponent(Lane *lane)
{
    int exponent = 0;
    lane->real_result = frexp(lane->real[0], &exponent);
    lane->is_open[1] = !isfinite(lane->real[0]);
    lane->result[1] = wide_signed(lane->arena, lane->bits[1], lane->is_open[1] ? 0 : exponent);
}

static void change_sign(Lane *lane)
{
    Arena *arena = lane->arena;
    WideInt x = lane->x[0];
    bool is_negative = lane->opcode == G_FNEG
                           ? !wide_is_negative(x)
                           : lane->opcode == G_FCOPYSIGN && wide_is_negative(lane->x[1]);
    lane->result[0] = wide_insert(arena, x, wide_unsigned(arena, 1, is_negative), x.bits - 1);
}

static void from_integer(Lane *lane)
{
    lane->real_result = float_to_double(
        float_from_int(lane->arena, lane->format, lane->x[0], lane->opcode == G_SITOFP));
    lane->is_poison = (lane->flags & FLAG_NNEG) && wide_is_negative(lane->x[0]);
}

static void to_integer(Lane *lane)
{
    Arena *arena = lane->arena;
    Opcode opcode = lane->opcode;
    unsigned bits = lane->bits[0];
    bool is_signed = opcode != G_FPTOUI && opcode != G_FPTOUI_SAT;
    double x = (opcode >= G_INTRINSIC_LRINT ? rint
                : opcode >= G_LROUND        ? round
                                            : trunc)(lane->real[0]);
    double end = ldexp(1, (int)bits - is_signed);
    if (isfinite(x) && x < end && x >= (is_signed ? -end : 0)) {
        int exponent = x == 0 ? 0 : MAX(ilogb(x) - 62, 0);
        lane->result[0] = wide_shl(arena, wide_signed(arena, bits, (int64_t)ldexp(x, -exponent)),
                                   (uint64_t)exponent);
        return;
    }

    lane->is_poison = opcode == G_FPTOSI || opcode == G_FPTOUI;
    lane->is_open[0] = opcode >= G_LROUND;
    if (isnan(x) || !is_signed)
        lane->result[0] = wide_signed(arena, bits, x > 0 ? -1 : 0);
    else
        lane->result[0] = (x < 0 ? wide_signed_min : wide_signed_max)(arena, bits);
}

static void compare(Lane *lane)
{
    double x = lane->real[0];
    double y = lane->real[1];
    Predicate relation = x == y ? FCMP_OEQ : x > y ? FCMP_OGT : x < y ? FCMP_OLT : FCMP_UNO;
    lane_give(lane, 0, (lane->instr->operands[1].predicate & relation) != 0);
}

// From bit 0: signaling and quiet NaN, then from negative infinity up to positive infinity.
unsigned float_class_bit(Float x)
{
    if (float_is_nan(x))
        return float_is_signaling(x) ? 0 : 1;
    double size = fabs(float_to_double(x));
    unsigned rank = (size > 0) + (size >= float_to_double(float_smallest_normal(x.format))) +
                    (isinf(size) != 0);
    return float_is_negative(x) ? 5 - rank : 6 + rank;
}

static void classify(Lane *lane)
{
    lane_give(lane, 0, lane_word(lane, 1) >> float_class_bit(source_float(lane, 0)) & 1);
}

#define EXACT(opcode, function)                  \
    {                                            \
        opcode, "f=f", .real_function = function \
    }
#define ELEMENTARY(opcode, function)                                      \
    {                                                                     \
        opcode, "f=f", .real_function = function, .ulps = ELEMENTARY_ULPS \
    }

const Meaning float_meanings[] = {
    {G_FADD, "f=ff", add},
    {G_FSUB, "f=ff", subtract},
    {G_FMUL, "f=ff", multiply},
    {G_FDIV, "f=ff", divide},
    {G_FREM, "f=ff", remainder_of},
    {G_FMA, "f=fff", fused},
    {G_FMAD, "f=fff", unfused},
    {G_FLDEXP, "f=fi", scale},
    {G_STRICT_FADD, "f=ff", add},
    {G_STRICT_FSUB, "f=ff", subtract},
    {G_STRICT_FMUL, "f=ff", multiply},
    {G_STRICT_FDIV, "f=ff", divide},
    {G_STRICT_FREM, "f=ff", remainder_of},
    {G_STRICT_FMA, "f=fff", fused},
    {G_STRICT_FLDEXP, "f=fi", scale},
    {G_FMINNUM, "f=ff", min_or_max},
    {G_FMAXNUM, "f=ff", min_or_max},
    {G_FMINNUM_IEEE, "f=ff", min_or_max},
    {G_FMAXNUM_IEEE, "f=ff", min_or_max},
    {G_FMINIMUM, "f=ff", min_or_max},
    {G_FMAXIMUM, "f=ff", min_or_max},
    {G_FMINIMUMNUM, "f=ff", min_or_max},
    {G_FMAXIMUMNUM, "f=ff", min_or_max},
    {G_FNEG, "i=i", change_sign},
    {G_FABS, "i=i", change_sign, .traits = MOVES_ALL_BITS},
    {G_FCOPYSIGN, "i=ii", change_sign, .traits = MOVES_ALL_BITS},
    {G_FFREXP, "fi=f", split_exponent},
    EXACT(G_FSQRT, sqrt),
    EXACT(G_STRICT_FSQRT, sqrt),
    EXACT(G_FCANONICALIZE, identity),
    EXACT(G_FPEXT, identity),
    EXACT(G_FPTRUNC, identity),
    EXACT(G_FCEIL, ceil),
    EXACT(G_FFLOOR, floor),
    EXACT(G_FRINT, rint),
    EXACT(G_FNEARBYINT, rint),
    EXACT(G_INTRINSIC_ROUNDEVEN, rint),
    EXACT(G_INTRINSIC_ROUND, round),
    EXACT(G_INTRINSIC_TRUNC, trunc),
    ELEMENTARY(G_FEXP, exp),
    ELEMENTARY(G_FEXP2, exp2),
    ELEMENTARY(G_FEXP10, power_of_ten),
    ELEMENTARY(G_FLOG, log),
    ELEMENTARY(G_FLOG2, log2),
    ELEMENTARY(G_FLOG10, log10),
    ELEMENTARY(G_FTAN, tan),
    ELEMENTARY(G_FASIN, asin),
    ELEMENTARY(G_FACOS, acos),
    ELEMENTARY(G_FATAN, atan),
    ELEMENTARY(G_FSINH, sinh),
    ELEMENTARY(G_FCOSH, cosh),
    ELEMENTARY(G_FTANH, tanh),
    {G_FATAN2, "f=ff", arc_tangent, .ulps = ELEMENTARY_ULPS},
    {G_FSIN, "f=f", circular, .ulps = ELEMENTARY_ULPS},
    {G_FCOS, "f=f", circular, .ulps = ELEMENTARY_ULPS},
    {G_FPOW, "f=ff", power, .ulps = ELEMENTARY_ULPS},
    {G_FPOWI, "f=fi", power, .ulps = ELEMENTARY_ULPS},
    {G_SITOFP, "f=i", from_integer},
    {G_UITOFP, "f=i", from_integer},
    {G_FPTOSI, "i=f", to_integer},
    {G_FPTOUI, "i=f", to_integer},
    {G_FPTOSI_SAT, "i=f", to_integer},
    {G_FPTOUI_SAT, "i=f", to_integer},
    {G_LROUND, "i=f", to_integer},
    {G_LLROUND, "i=f", to_integer},
    {G_INTRINSIC_LRINT, "i=f", to_integer},
    {G_INTRINSIC_LLRINT, "i=f", to_integer},
    {G_FCMP, "i=ff", compare},
    {G_IS_FPCLASS, "i=fi", classify, .traits = IGNORES_MODE},
    {0},
};
