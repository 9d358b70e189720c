#include "mir/meaning/check/values.h"

#include "mir/meaning/term/floats.h"
#include "mir/support/floats.h"

#include <math.h>

static WideInt float_edge(Arena *arena, FloatFormat format, unsigned index)
{
    static const double numbers[] = {0,         -0.0,    1,      -1,     INFINITY, NAN,     3,
                                     -INFINITY, 0.5,     -0.5,   1.5,    2.5,      -2.5,    2,
                                     -2,        10,      0x1p11, 0x1p15, 0x1p16,   0x1p23,  0x1p24,
                                     0x1p31,    -0x1p31, 0x1p32, 0x1p52, 0x1p63,   -0x1p63, 0x1p64};
    uint64_t normal = float_smallest_normal(format).bits;
    uint64_t sign = float_negate((Float){format}).bits;
    const uint64_t patterns[] = {1,
                                 sign | 1,
                                 normal - 1,
                                 normal,
                                 sign | normal,
                                 float_largest(format).bits,
                                 sign | float_largest(format).bits,
                                 float_infinity(format).bits | 1,
                                 sign | float_quiet_nan(format).bits,
                                 float_from_double(format, 0.5).bits - 1};
    index %= COUNT_OF(numbers) + COUNT_OF(patterns);
    return float_to_bits(arena, index < COUNT_OF(numbers)
                                    ? float_from_double(format, numbers[index])
                                    : (Float){format, patterns[index - COUNT_OF(numbers)]});
}

static WideInt integer_edge(Arena *arena, unsigned bits, unsigned index)
{
    const int64_t numbers[] = {
        0,       1,         -1,        2,          0,          0,          (int64_t)bits - 1,
        3,       bits,      bits + 1,  bits / 2,   -2,         7,          8,
        15,      16,        31,        32,         33,         63,         64,
        127,     128,       255,       256,        0x7fff,     0x8000,     0xffff,
        0x10000, INT32_MAX, INT32_MIN, 0x80000000, UINT32_MAX, 0x100000000};
    index %= COUNT_OF(numbers);
    if (index == 4 || index == 5)
        return (index == 4 ? wide_signed_min : wide_signed_max)(arena, bits);
    return wide_signed(arena, bits, numbers[index]);
}

// A float of moderate size. Half of them have only a few digits, which makes ties in rounding
// likely.
static WideInt ordinary_float(ValueSource *values, FloatFormat format)
{
    unsigned digits = random_below(&values->random, 2) ? 53 : 1 + random_below(&values->random, 14);
    double x =
        ldexp((double)(random_word(&values->random) >> (64 - digits) | UINT64_C(1) << (digits - 1)),
              -(int)digits);
    unsigned range = random_below(&values->random, 2) ? 8 : 70;
    x = ldexp(x, (int)random_below(&values->random, range) - (int)range / 3);
    return float_to_bits(values->arena,
                         float_from_double(format, random_below(&values->random, 3) ? x : -x));
}

static WideInt near(ValueSource *values, WideInt x)
{
    static const int steps[] = {0, 0, 0, 0, 1, -1};
    return wide_add(
        values->arena, x,
        wide_signed(values->arena, x.bits, steps[random_below(&values->random, COUNT_OF(steps))]));
}

WideInt edge_value(Arena *arena, unsigned bits, bool is_float, unsigned index)
{
    FloatFormat format;
    return is_float && float_format_of_bits(bits, &format) ? float_edge(arena, format, index)
                                                           : integer_edge(arena, bits, index);
}

// Runs of equal bits at either end.
static WideInt short_value(ValueSource *values, unsigned bits)
{
    Random *random = &values->random;
    WideInt x = random_wide(random, values->arena, bits);
    x = wide_ashr(values->arena, x, random_below(random, bits));
    return random_below(random, 3) ? x : wide_shl(values->arena, x, random_below(random, bits));
}

static WideInt some_constant(ValueSource *values, unsigned bits)
{
    WideInt constant =
        values->constants.items[random_below(&values->random, values->constants.count)];
    for (unsigned tries = 0; tries < 2 && constant.bits != bits; tries++)
        constant = values->constants.items[random_below(&values->random, values->constants.count)];
    return wide_sext(values->arena, constant, bits);
}

// A division by a constant goes wrong next to its large multiples first.
static WideInt multiple(ValueSource *values, unsigned bits)
{
    Arena *arena = values->arena;
    WideInt constant = some_constant(values, bits);
    WideInt x = random_wide(&values->random, arena, bits);
    if (!wide_is_zero(constant))
        x = wide_sub(arena, x, wide_urem(arena, x, constant));
    return wide_add(arena, x,
                    wide_signed(arena, bits, (int64_t)random_below(&values->random, 3) - 1));
}

// Halfway between two floats of a smaller size, or very nearly.
static WideInt tie(ValueSource *values, WideInt x, bool is_float)
{
    static const unsigned kept_digits[] = {8, 11, 24, 53};
    Arena *arena = values->arena;
    unsigned digits = is_float ? float_digits(x.bits) + 1 : x.bits - wide_leading_zeros(x);
    unsigned kept = kept_digits[random_below(&values->random, COUNT_OF(kept_digits))];
    unsigned half =
        kept < digits ? digits - kept - 1 : random_below(&values->random, MAX(digits, 1));
    x = wide_insert(arena, x, wide_signed_min(arena, half + 1), 0);
    WideInt step =
        wide_shl(arena, wide_unsigned(arena, x.bits, 1),
                 random_below(&values->random, 2) * random_below(&values->random, half + 1));
    unsigned side = random_below(&values->random, 3);
    return side == 0 ? x : (side == 1 ? wide_add : wide_sub)(arena, x, step);
}

static WideInt draw(ValueSource *values, unsigned bits, const FloatFormat *format, Flavour flavour)
{
    Random *random = &values->random;
    if (flavour == FLAVOUR_EDGE)
        return near(values, edge_value(values->arena, bits, format, (unsigned)random_word(random)));
    if (flavour == FLAVOUR_CONSTANT && values->constants.count > 0)
        return near(values, some_constant(values, bits));
    if (flavour == FLAVOUR_MULTIPLE && values->constants.count > 0 && !format && bits <= 128)
        return multiple(values, bits);
    if (flavour == FLAVOUR_AGAIN && values->last.bits == bits)
        return near(values, random_below(random, 4)
                                ? values->last
                                : wide_xor(values->arena, values->last,
                                           wide_signed_min(values->arena, bits)));
    if (flavour == FLAVOUR_SMALL)
        return wide_unsigned(values->arena, bits,
                             random_below(random, 1 + random_below(random, MAX(bits, 8))));
    if (flavour == FLAVOUR_RANDOM)
        return random_wide(random, values->arena, bits);
    WideInt x = format ? ordinary_float(values, *format) : short_value(values, bits);
    return flavour == FLAVOUR_TIE ? tie(values, x, format) : x;
}

WideInt draw_value(ValueSource *values, unsigned bits, bool is_float, Flavour flavour)
{
    FloatFormat format;
    is_float = is_float && is_float_size(bits) && float_format_of_bits(bits, &format);
    if (flavour == FLAVOUR_ANY)
        flavour = random_below(&values->random, FLAVOUR_COUNT);
    WideInt x = draw(values, bits, is_float ? &format : NULL, flavour);
    if (bits <= 64)
        values->last = x;
    return x;
}
