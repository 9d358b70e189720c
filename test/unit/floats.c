// Float formats: every half, the ties between them, and singles against the machine's own.
#include "mir/support/floats.h"
#include "test/unit/unit.h"

#include <math.h>

enum { HALF_INFINITY = 0x7c00 };

static Float half(unsigned bits)
{
    return (Float){FLOAT_HALF, bits};
}

static uint64_t to_half(double value)
{
    return float_from_double(FLOAT_HALF, value).bits;
}

static void check_halves(void)
{
    for (unsigned bits = 0; bits <= 0xffff; bits++)
        CHECK(to_half(float_to_double(half(bits))) == bits);
    for (unsigned bits = 0; bits + 1 < HALF_INFINITY; bits++) {
        double tie = (float_to_double(half(bits)) + float_to_double(half(bits + 1))) / 2;
        CHECK(to_half(tie) == bits + bits % 2);
        CHECK(to_half(nextafter(tie, 0)) == bits);
        CHECK(to_half(nextafter(tie, INFINITY)) == bits + 1);
    }
    CHECK(float_to_double(float_largest(FLOAT_HALF)) == 65504);
    CHECK(to_half(65519.99) == HALF_INFINITY - 1 && to_half(65520) == HALF_INFINITY);
    CHECK(float_is_signaling(half(0x7c01)) && !float_is_signaling(half(0x7e00)));
}

static bool is(Float x, float expected)
{
    return isnan(expected) ? float_is_nan(x) : float_is_exactly(x, expected);
}

static void check_singles(Random *random, Arena *arena)
{
    Float a = {FLOAT_SINGLE, (uint32_t)random_word(random)};
    Float b = {FLOAT_SINGLE, (uint32_t)random_word(random)};
    float x = (float)float_to_double(a);
    float y = (float)float_to_double(b);
    CHECK(is(float_apply(FLOAT_ADD, a, b), x + y));
    CHECK(is(float_apply(FLOAT_MUL, a, b), x * y));
    CHECK(is(float_apply(FLOAT_DIV, a, b), x / y));
    CHECK(is(float_apply(FLOAT_REM, a, b), fmodf(x, y)));

    uint64_t word = random_word(random);
    word >>= random_below(random, 64);
    WideInt integer = wide_unsigned(arena, 64, word);
    CHECK(is(float_from_int(arena, FLOAT_SINGLE, integer, false), (float)word));
    CHECK(is(float_from_int(arena, FLOAT_SINGLE, integer, true), (float)(int64_t)word));
}

int main(void)
{
    Arena arena = {0};
    Random random = {1};
    check_halves();
    for (unsigned round = 0; round < 50000; round++)
        check_singles(&random, &arena);
    arena_release(&arena);
    return failed_checks != 0;
}
