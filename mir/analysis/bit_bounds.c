#include "mir/analysis/bit_bounds.h"

#include "mir/support/bits.h"

typedef struct {
    WideInt least;
    WideInt greatest;
} Bounds;

static Bounds bounds_of(Arena *arena, KnownBits x)
{
    return (Bounds){x.ones, wide_not(arena, x.zeros)};
}

static KnownBits known_up_to(Arena *arena, WideInt greatest)
{
    return known_high_zeros(arena, greatest.bits, wide_leading_zeros(greatest));
}

// Combines two facts about one value. If they conflict the value is poison, and the first will do.
static KnownBits known_both(Arena *arena, KnownBits a, KnownBits b)
{
    KnownBits both = {wide_or(arena, a.zeros, b.zeros), wide_or(arena, a.ones, b.ones)};
    return wide_is_zero(wide_and(arena, both.zeros, both.ones)) ? both : a;
}

static WideInt saturated_difference(Arena *arena, WideInt a, WideInt b)
{
    return wide_compare_unsigned(a, b) < 0 ? wide_unsigned(arena, a.bits, 0)
                                           : wide_sub(arena, a, b);
}

static WideInt saturated_sum(Arena *arena, WideInt a, WideInt b)
{
    WideInt sum = wide_add(arena, a, b);
    return wide_compare_unsigned(sum, a) < 0 ? wide_all_ones(arena, a.bits) : sum;
}

static KnownBits of_saturated_difference(Arena *arena, KnownBits a, KnownBits b)
{
    Bounds x = bounds_of(arena, a);
    Bounds y = bounds_of(arena, b);
    return known_between(arena, saturated_difference(arena, x.least, y.greatest),
                         saturated_difference(arena, x.greatest, y.least));
}

static KnownBits of_difference(Arena *arena, unsigned flags, KnownBits a, KnownBits b)
{
    KnownBits known = known_sub(arena, a, b);
    if (flags & FLAG_NUW)
        known = known_both(arena, known, of_saturated_difference(arena, a, b));
    if (!(flags & FLAG_NSW))
        return known;
    // Without overflow, the order of the operands gives the sign.
    Bounds x = bounds_of(arena, known_flip_sign(arena, a));
    Bounds y = bounds_of(arena, known_flip_sign(arena, b));
    KnownBits positive = known_high_zeros(arena, a.zeros.bits, 1);
    if (wide_compare_unsigned(x.least, y.greatest) >= 0)
        return known_both(arena, known, positive);
    if (wide_compare_unsigned(x.greatest, y.least) < 0)
        return known_both(arena, known, known_not(positive));
    return known;
}

static KnownBits of_distance(Arena *arena, KnownBits a, KnownBits b)
{
    return known_either(arena, of_difference(arena, FLAG_NUW, a, b),
                        of_difference(arena, FLAG_NUW, b, a));
}

static KnownBits of_quotient(Arena *arena, KnownBits a, KnownBits b)
{
    WideInt greatest = bounds_of(arena, a).greatest;
    return known_up_to(arena, wide_is_zero(b.ones) ? greatest : wide_udiv(arena, greatest, b.ones));
}

// Where the divisor ends in zeros, the dividend's bits stay.
static KnownBits of_remainder(Arena *arena, bool is_signed, KnownBits a, KnownBits b)
{
    unsigned bits = a.zeros.bits;
    unsigned zeros = known_leading_zeros(a);
    if (!is_signed || zeros > 0)
        zeros = MAX(zeros, known_leading_zeros(b));
    WideInt low = wide_mask(arena, bits, 0, wide_trailing_ones(b.zeros) % bits);
    return known_both(arena, known_high_zeros(arena, bits, zeros),
                      (KnownBits){wide_and(arena, a.zeros, low), wide_and(arena, a.ones, low)});
}

static KnownBits of_average(Arena *arena, Opcode opcode, KnownBits a, KnownBits b)
{
    unsigned bits = a.zeros.bits;
    KnownBits (*extend)(Arena *, KnownBits, unsigned) =
        opcode == G_SAVGFLOOR || opcode == G_SAVGCEIL ? known_sext : known_zext;
    WideInt carry = wide_unsigned(arena, 1, opcode == G_UAVGCEIL || opcode == G_SAVGCEIL);
    KnownBits sum = known_add_with_carry(arena, extend(arena, a, bits + 1),
                                         extend(arena, b, bits + 1), known_constant(arena, carry));
    return known_extract(arena, sum, 1, bits);
}

bool has_bounds(Opcode opcode)
{
    static const bool has[FIRST_TARGET_OPCODE] = {
        [G_SUB] = true,      [G_UDIV] = true,     [G_UREM] = true,      [G_SREM] = true,
        [G_ABDU] = true,     [G_ABDS] = true,     [G_USUBSAT] = true,   [G_UADDSAT] = true,
        [G_UAVGCEIL] = true, [G_SAVGCEIL] = true, [G_UAVGFLOOR] = true, [G_SAVGFLOOR] = true,
    };
    return opcode < FIRST_TARGET_OPCODE && has[opcode];
}

KnownBits known_by_bounds(Arena *arena, const Instr *def, KnownBits a, KnownBits b)
{
    switch (def->opcode) {
    case G_SUB:
        return of_difference(arena, def->flags, a, b);
    case G_UDIV:
        return of_quotient(arena, a, b);
    case G_UREM:
    case G_SREM:
        return of_remainder(arena, def->opcode == G_SREM, a, b);
    case G_ABDU:
        return of_distance(arena, a, b);
    case G_ABDS:
        return of_distance(arena, known_flip_sign(arena, a), known_flip_sign(arena, b));
    case G_USUBSAT:
        return of_saturated_difference(arena, a, b);
    case G_UADDSAT:
        return known_between(
            arena, saturated_sum(arena, a.ones, b.ones),
            saturated_sum(arena, bounds_of(arena, a).greatest, bounds_of(arena, b).greatest));
    default:
        return of_average(arena, def->opcode, a, b);
    }
}
