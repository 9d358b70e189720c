// What is known of a result holds for every pair of operands that fits what is known of them.
#include "mir/analysis/bit_facts.h"
#include "mir/core/arithmetic.h"
#include "test/unit/unit.h"

static const struct {
    Opcode opcode;
    KnownBits (*transfer)(Arena *arena, KnownBits a, KnownBits b);
} operations[] = {
    {G_ADD, known_add},   {G_SUB, known_sub},   {G_MUL, known_mul},   {G_AND, known_and},
    {G_OR, known_or},     {G_XOR, known_xor},   {G_SMIN, known_smin}, {G_SMAX, known_smax},
    {G_UMIN, known_umin}, {G_UMAX, known_umax}, {G_SHL, known_shl},   {G_LSHR, known_lshr},
    {G_ASHR, known_ashr},
};

static KnownBits partly_known(Random *random, Arena *arena, WideInt value)
{
    WideInt seen = random_wide(random, arena, value.bits);
    seen = wide_or(arena, seen, random_wide(random, arena, value.bits));
    return (KnownBits){wide_and(arena, seen, wide_not(arena, value)), wide_and(arena, seen, value)};
}

static bool fits(Arena *arena, KnownBits known, WideInt value)
{
    return wide_is_zero(wide_and(arena, known.zeros, value)) &&
           wide_equal(wide_and(arena, known.ones, value), known.ones);
}

int main(void)
{
    Arena arena = {0};
    Random random = {1};
    for (unsigned round = 0; round < 50000; round++) {
        unsigned bits = 1 + random_below(&random, round % 10 ? 8 : 130);
        unsigned chosen = random_below(&random, COUNT_OF(operations));
        Opcode opcode = operations[chosen].opcode;
        WideInt x = random_wide(&random, &arena, bits);
        WideInt y = opcode == G_SHL || opcode == G_LSHR || opcode == G_ASHR
                        ? wide_unsigned(&arena, bits, random_below(&random, bits))
                        : random_wide(&random, &arena, bits);
        KnownBits a = partly_known(&random, &arena, x);
        KnownBits b = partly_known(&random, &arena, y);
        WideInt result;
        CHECK(evaluate_binary(&arena, opcode, x, y, &result));
        CHECK(fits(&arena, operations[chosen].transfer(&arena, a, b), result));
        CHECK(known_is_constant(operations[chosen].transfer(&arena, known_constant(&arena, x),
                                                            known_constant(&arena, y))));
        arena_reset(&arena);
    }
    arena_release(&arena);
    return failed_checks != 0;
}
