// Wide integers against the compiler's 128-bit ones, and against identities at greater widths.
#include "test/unit/unit.h"

__extension__ typedef unsigned __int128 Native;
__extension__ typedef __int128 SignedNative;

static Native native(WideInt x)
{
    return (Native)wide_word(x, 1) << 64 | wide_word(x, 0);
}

static SignedNative signed_native(WideInt x)
{
    return (SignedNative)(native(x) << (128 - x.bits)) >> (128 - x.bits);
}

static bool is(WideInt x, Native expected)
{
    return native(x) == expected << (128 - x.bits) >> (128 - x.bits);
}

// Short values and runs of ones reach the corners of carries and of long division.
static WideInt pick(Random *random, Arena *arena, unsigned bits)
{
    WideInt x = wide_lshr(arena, random_wide(random, arena, bits), random_below(random, bits));
    return random_below(random, 2) ? x : wide_not(arena, x);
}

static void check_against_native(Arena *arena, WideInt a, WideInt b, unsigned amount)
{
    CHECK(is(wide_add(arena, a, b), native(a) + native(b)));
    CHECK(is(wide_sub(arena, a, b), native(a) - native(b)));
    CHECK(is(wide_mul(arena, a, b), native(a) * native(b)));
    CHECK(is(wide_xor(arena, a, b), native(a) ^ native(b)));
    CHECK(is(wide_shl(arena, a, amount), native(a) << amount));
    CHECK(is(wide_lshr(arena, a, amount), native(a) >> amount));
    CHECK(is(wide_ashr(arena, a, amount), (Native)(signed_native(a) >> amount)));
    CHECK(is(wide_sext(arena, a, 128), (Native)signed_native(a)));
    CHECK((wide_compare_unsigned(a, b) < 0) == (native(a) < native(b)));
    CHECK((wide_compare_signed(a, b) < 0) == (signed_native(a) < signed_native(b)));
    if (wide_is_zero(b) || wide_is_all_ones(b))
        return;
    CHECK(is(wide_udiv(arena, a, b), native(a) / native(b)));
    CHECK(is(wide_urem(arena, a, b), native(a) % native(b)));
    CHECK(is(wide_sdiv(arena, a, b), (Native)(signed_native(a) / signed_native(b))));
    CHECK(is(wide_srem(arena, a, b), (Native)(signed_native(a) % signed_native(b))));
}

static void check_identities(Arena *arena, WideInt a, WideInt b, unsigned amount)
{
    Buffer digits = {0};
    put_wide_signed(&digits, a);
    CHECK(wide_equal(wide_parse(arena, a.bits, buffer_text(&digits), 10), a));
    buffer_release(&digits);

    WideInt piece = wide_extract(arena, b, amount, b.bits - amount);
    CHECK(wide_equal(wide_lshr(arena, wide_insert(arena, a, piece, amount), amount),
                     wide_lshr(arena, b, amount)));
    CHECK(wide_count_ones(a) + wide_count_ones(wide_not(arena, a)) == a.bits);
    if (wide_is_zero(b))
        return;
    WideInt rest = wide_urem(arena, a, b);
    CHECK(wide_compare_unsigned(rest, b) < 0);
    CHECK(wide_equal(wide_add(arena, wide_mul(arena, wide_udiv(arena, a, b), b), rest), a));
    CHECK(wide_bit(b, b.bits - 1 - wide_leading_zeros(b)) && wide_bit(b, wide_trailing_zeros(b)));
}

int main(void)
{
    Arena arena = {0};
    Random random = {1};
    for (unsigned round = 0; round < 20000; round++) {
        unsigned bits = 1 + random_below(&random, round % 20 ? 128 : 1100);
        WideInt a = pick(&random, &arena, bits);
        WideInt b = pick(&random, &arena, bits);
        unsigned amount = random_below(&random, bits);
        if (bits <= 128)
            check_against_native(&arena, a, b, amount);
        check_identities(&arena, a, b, amount);
        arena_reset(&arena);
    }
    arena_release(&arena);
    return failed_checks != 0;
}
