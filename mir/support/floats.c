// Floating-point values. Arithmetic runs in the host's double: it has more than twice the digits
// of each smaller format, so rounding twice gives the same as rounding once.
#include "mir/support/floats.h"

#include "mir/support/bits.h"

#include <math.h>

enum { DOUBLE_FRACTION_BITS = 52 };

typedef struct {
    unsigned bits;
    unsigned fraction_bits;
    int bias;
} Layout;

static const Layout layouts[] = {
    [FLOAT_HALF] = {16, 10, 15},
    [FLOAT_BFLOAT] = {16, 7, 127},
    [FLOAT_SINGLE] = {32, 23, 127},
    [FLOAT_DOUBLE] = {64, DOUBLE_FRACTION_BITS, 1023},
    [FLOAT_X87] = {80, 63, 16383},
    [FLOAT_QUAD] = {128, 112, 16383},
    [FLOAT_DOUBLE_DOUBLE] = {128, DOUBLE_FRACTION_BITS, 1023},
};

unsigned float_format_bits(FloatFormat format)
{
    return layouts[format].bits;
}

unsigned float_fraction_bits(FloatFormat format)
{
    return layouts[format].fraction_bits;
}

bool float_format_of_bits(unsigned bits, FloatFormat *format)
{
    *format = bits == 16   ? FLOAT_HALF
              : bits == 32 ? FLOAT_SINGLE
              : bits == 64 ? FLOAT_DOUBLE
                           : FLOAT_QUAD;
    return layouts[*format].bits == bits;
}

bool float_has_arithmetic(FloatFormat format)
{
    return layouts[format].bits <= 64;
}

static uint64_t sign_mask(FloatFormat format)
{
    return UINT64_C(1) << ((layouts[format].bits - 1) % 64);
}

static uint64_t quiet_mask(FloatFormat format)
{
    return UINT64_C(1) << ((layouts[format].fraction_bits - 1) % 64);
}

// A quad has the top of its fraction, its exponent and its sign in the high word.
static Float quad_from_double(double value)
{
    enum { HIGH_FRACTION_BITS = 48 };
    Float x = float_from_double(FLOAT_DOUBLE, value);
    uint64_t sign = x.bits & sign_mask(FLOAT_DOUBLE);
    if (value == 0)
        return (Float){FLOAT_QUAD, 0, sign};
    uint64_t exponent = 2 * (uint64_t)layouts[FLOAT_QUAD].bias + 1;
    if (isfinite(value)) {
        exponent = (uint64_t)ilogb(value) + (uint64_t)layouts[FLOAT_QUAD].bias;
        x = float_from_double(FLOAT_DOUBLE, scalbn(value, -ilogb(value)));
    }
    uint64_t fraction = x.bits & low_bits_mask(DOUBLE_FRACTION_BITS);
    unsigned dropped = DOUBLE_FRACTION_BITS - HIGH_FRACTION_BITS;
    return (Float){FLOAT_QUAD, fraction << (64 - dropped),
                   sign | exponent << HIGH_FRACTION_BITS | fraction >> dropped};
}

Float float_infinity(FloatFormat format)
{
    if (!float_has_arithmetic(format))
        return quad_from_double(INFINITY);
    return (Float){format, sign_mask(format) - (UINT64_C(1) << layouts[format].fraction_bits)};
}

Float float_quiet_nan(FloatFormat format)
{
    if (!float_has_arithmetic(format))
        return quad_from_double(NAN);
    return (Float){format, float_infinity(format).bits | quiet_mask(format)};
}

Float float_largest(FloatFormat format)
{
    Float x = float_infinity(format);
    return (Float){format, x.bits - 1, x.high_bits - !float_has_arithmetic(format)};
}

Float float_smallest_normal(FloatFormat format)
{
    uint64_t one = 2 * quiet_mask(format);
    return float_has_arithmetic(format) ? (Float){format, one} : (Float){format, 0, one};
}

// The bits of a finite, positive value.
static uint64_t round_magnitude(FloatFormat format, double magnitude)
{
    Layout layout = layouts[format];
    int least = 1 - layout.bias;
    int exponent = magnitude == 0 ? least : MAX(ilogb(magnitude), least);
    uint64_t digits = (uint64_t)rint(scalbn(magnitude, (int)layout.fraction_bits - exponent));
    // The leading one of the digits, and a carry out of them, add to the exponent.
    uint64_t bits = ((uint64_t)(exponent - least) << layout.fraction_bits) + digits;
    return MIN(bits, float_infinity(format).bits);
}

Float float_from_double(FloatFormat format, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (format == FLOAT_DOUBLE)
        return (Float){format, bits};
    if (!float_has_arithmetic(format))
        return quad_from_double(value);

    uint64_t sign = signbit(value) ? sign_mask(format) : 0;
    if (isfinite(value))
        return (Float){format, sign | round_magnitude(format, fabs(value))};
    uint64_t payload = (bits & low_bits_mask(DOUBLE_FRACTION_BITS)) >>
                       (DOUBLE_FRACTION_BITS - layouts[format].fraction_bits);
    if (isnan(value) && payload == 0)
        payload = quiet_mask(format);
    return (Float){format, sign | float_infinity(format).bits | payload};
}

static double double_of_bits(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double float_to_double(Float x)
{
    if (x.format == FLOAT_DOUBLE)
        return double_of_bits(x.bits);
    if (!float_has_arithmetic(x.format))
        return NAN;
    Layout layout = layouts[x.format];
    uint64_t magnitude = x.bits & ~sign_mask(x.format);
    uint64_t fraction = magnitude & low_bits_mask(layout.fraction_bits);
    if (magnitude >= float_infinity(x.format).bits) {
        return double_of_bits((float_is_negative(x) ? sign_mask(FLOAT_DOUBLE) : 0) |
                              float_infinity(FLOAT_DOUBLE).bits |
                              fraction << (DOUBLE_FRACTION_BITS - layout.fraction_bits));
    }
    int exponent = (int)(magnitude >> layout.fraction_bits);
    uint64_t digits = exponent ? fraction | UINT64_C(1) << layout.fraction_bits : fraction;
    double value =
        scalbn((double)digits, MAX(exponent, 1) - layout.bias - (int)layout.fraction_bits);
    return float_is_negative(x) ? -value : value;
}

Float float_from_int(Arena *arena, FloatFormat format, WideInt value, bool is_signed)
{
    bool is_negative = is_signed && wide_is_negative(value);
    if (is_negative)
        value = wide_negate(arena, value);
    // Rounds once: the digits past those kept only say whether any of them is set.
    unsigned kept = format == FLOAT_DOUBLE ? 64 : DOUBLE_FRACTION_BITS;
    unsigned length = value.bits - wide_leading_zeros(value);
    unsigned dropped = length > kept ? length - kept : 0;
    uint64_t digits = wide_word(wide_lshr(arena, value, dropped), 0);
    digits |= wide_trailing_zeros(value) < dropped;
    double magnitude = scalbn((double)digits, (int)dropped);
    return float_from_double(format, is_negative ? -magnitude : magnitude);
}

WideInt float_to_bits(Arena *arena, Float x)
{
    WideInt low = wide_unsigned(arena, float_format_bits(x.format), x.bits);
    return low.bits <= 64 ? low
                          : wide_insert(arena, low, wide_unsigned(arena, 64, x.high_bits), 64);
}

bool float_is_nan(Float x)
{
    if (float_has_arithmetic(x.format))
        return (x.bits & ~sign_mask(x.format)) > float_infinity(x.format).bits;
    uint64_t high = (x.high_bits & ~sign_mask(x.format)) | (x.bits != 0);
    return x.format == FLOAT_QUAD && high > float_infinity(x.format).high_bits;
}

bool float_is_signaling(Float x)
{
    uint64_t top_word = float_has_arithmetic(x.format) ? x.bits : x.high_bits;
    return float_is_nan(x) && !(top_word & quiet_mask(x.format));
}

bool float_is_negative(Float x)
{
    return ((float_has_arithmetic(x.format) ? x.bits : x.high_bits) & sign_mask(x.format)) != 0;
}

bool float_is_exactly(Float x, double value)
{
    Float other = float_from_double(x.format, value);
    return x.format == other.format && x.bits == other.bits && x.high_bits == other.high_bits;
}

Float float_negate(Float x)
{
    *(float_has_arithmetic(x.format) ? &x.bits : &x.high_bits) ^= sign_mask(x.format);
    return x;
}

static Float quieted(Float x)
{
    x.bits |= quiet_mask(x.format);
    return x;
}

static Float extreme(Float a, Float b, bool is_max, bool prefers_nan)
{
    if (float_is_signaling(a) || (prefers_nan && float_is_nan(a)))
        return quieted(a);
    if (float_is_signaling(b) || (prefers_nan && float_is_nan(b)))
        return quieted(b);
    if (float_is_nan(a) || float_is_nan(b))
        return float_is_nan(a) ? b : a;
    double x = float_to_double(a);
    double y = float_to_double(b);
    bool a_is_less = x == y ? float_is_negative(a) : x < y;
    return a_is_less != is_max ? a : b;
}

static double compute(FloatOperation operation, double x, double y)
{
    switch (operation) {
    case FLOAT_ADD:
        return x + y;
    case FLOAT_SUB:
        return x - y;
    case FLOAT_MUL:
        return x * y;
    case FLOAT_DIV:
        return x / y;
    default:
        return fmod(x, y);
    }
}

Float float_apply(FloatOperation operation, Float a, Float b)
{
    if (operation == FLOAT_COPYSIGN)
        return float_is_negative(a) == float_is_negative(b) ? a : float_negate(a);
    if (operation >= FLOAT_MINNUM) {
        return extreme(a, b, operation == FLOAT_MAXNUM || operation == FLOAT_MAXIMUM,
                       operation >= FLOAT_MINIMUM);
    }
    if (float_is_nan(a) || float_is_nan(b))
        return quieted(float_is_nan(a) ? a : b);
    double result = compute(operation, float_to_double(a), float_to_double(b));
    return isnan(result) ? float_quiet_nan(a.format) : float_from_double(a.format, result);
}
