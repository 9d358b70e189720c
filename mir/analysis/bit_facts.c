#include "mir/analysis/bit_facts.h"

#include "mir/support/bits.h"

KnownBits known_nothing(Arena *arena, unsigned bits)
{
    WideInt none = wide_unsigned(arena, bits, 0);
    return (KnownBits){none, none};
}

KnownBits known_high_zeros(Arena *arena, unsigned bits, unsigned count)
{
    return (KnownBits){wide_mask(arena, bits, bits - MIN(count, bits), bits),
                       wide_unsigned(arena, bits, 0)};
}

KnownBits known_constant(Arena *arena, WideInt value)
{
    return (KnownBits){wide_not(arena, value), value};
}

bool known_is_constant(KnownBits known)
{
    return wide_count_ones(known.zeros) + wide_count_ones(known.ones) == known.zeros.bits;
}

uint64_t known_least(KnownBits known, uint64_t limit)
{
    return wide_limited(known.ones, limit);
}

uint64_t known_greatest(Arena *arena, KnownBits known, uint64_t limit)
{
    return wide_limited(wide_not(arena, known.zeros), limit);
}

KnownBits known_either(Arena *arena, KnownBits a, KnownBits b)
{
    return (KnownBits){wide_and(arena, a.zeros, b.zeros), wide_and(arena, a.ones, b.ones)};
}

KnownBits known_between(Arena *arena, WideInt least, WideInt greatest)
{
    unsigned shared = wide_leading_zeros(wide_xor(arena, least, greatest));
    WideInt top = wide_mask(arena, least.bits, least.bits - shared, least.bits);
    return known_either(arena, known_constant(arena, least), (KnownBits){top, top});
}

KnownBits known_not(KnownBits x)
{
    return (KnownBits){x.ones, x.zeros};
}

KnownBits known_and(Arena *arena, KnownBits a, KnownBits b)
{
    return (KnownBits){wide_or(arena, a.zeros, b.zeros), wide_and(arena, a.ones, b.ones)};
}

KnownBits known_or(Arena *arena, KnownBits a, KnownBits b)
{
    return known_not(known_and(arena, known_not(a), known_not(b)));
}

KnownBits known_xor(Arena *arena, KnownBits a, KnownBits b)
{
    return known_or(arena, known_and(arena, a, known_not(b)), known_and(arena, known_not(a), b));
}

static WideInt sum_with_carry(Arena *arena, WideInt a, WideInt b, bool carry)
{
    return wide_add(arena, wide_add(arena, a, b), wide_unsigned(arena, a.bits, carry));
}

// A carry is known to be 1 if even the least sum has it, and 0 if even the greatest sum lacks it.
KnownBits known_add_with_carry(Arena *arena, KnownBits a, KnownBits b, KnownBits carry)
{
    WideInt least = sum_with_carry(arena, a.ones, b.ones, wide_bit(carry.ones, 0));
    WideInt greatest = sum_with_carry(arena, wide_not(arena, a.zeros), wide_not(arena, b.zeros),
                                      !wide_bit(carry.zeros, 0));
    KnownBits carries = {
        wide_not(arena, wide_xor(arena, greatest, wide_xor(arena, a.zeros, b.zeros))),
        wide_xor(arena, least, wide_xor(arena, a.ones, b.ones))};
    return known_xor(arena, known_xor(arena, a, b), carries);
}

KnownBits known_add(Arena *arena, KnownBits a, KnownBits b)
{
    return known_add_with_carry(arena, a, b, known_constant(arena, wide_unsigned(arena, 1, 0)));
}

KnownBits known_sub(Arena *arena, KnownBits a, KnownBits b)
{
    return known_add_with_carry(arena, a, known_not(b),
                                known_constant(arena, wide_unsigned(arena, 1, 1)));
}

static unsigned known_low_bits(Arena *arena, KnownBits x)
{
    return wide_trailing_ones(wide_or(arena, x.zeros, x.ones));
}

// The top follows from the greatest product, and the bottom from the bits known at the bottom.
KnownBits known_mul(Arena *arena, KnownBits a, KnownBits b)
{
    unsigned bits = a.zeros.bits;
    WideInt greatest = wide_mul(arena, wide_zext(arena, wide_not(arena, a.zeros), 2 * bits),
                                wide_zext(arena, wide_not(arena, b.zeros), 2 * bits));
    KnownBits known = known_high_zeros(arena, bits, MAX(wide_leading_zeros(greatest), bits) - bits);

    unsigned low = MIN(known_low_bits(arena, a) + wide_trailing_ones(b.zeros),
                       known_low_bits(arena, b) + wide_trailing_ones(a.zeros));
    if (low == 0)
        return known;
    WideInt bottom = wide_zext(arena, wide_mul(arena, a.ones, b.ones), MIN(low, bits));
    return known_insert(arena, known, known_constant(arena, bottom), 0);
}

KnownBits known_umulh(Arena *arena, KnownBits a, KnownBits b)
{
    unsigned bits = a.zeros.bits;
    KnownBits product =
        known_mul(arena, known_zext(arena, a, 2 * bits), known_zext(arena, b, 2 * bits));
    return known_extract(arena, product, bits, bits);
}

KnownBits known_smulh(Arena *arena, KnownBits a, KnownBits b)
{
    unsigned bits = a.zeros.bits;
    KnownBits product =
        known_mul(arena, known_sext(arena, a, 2 * bits), known_sext(arena, b, 2 * bits));
    return known_extract(arena, product, bits, bits);
}

// Adds what follows from x >= bound: in the top bits where `x` cannot exceed the bound, it must
// have the bound's ones.
static KnownBits assume_at_least(Arena *arena, KnownBits x, WideInt bound)
{
    unsigned tied = wide_leading_ones(wide_or(arena, x.zeros, bound));
    WideInt top =
        wide_and(arena, bound, wide_mask(arena, bound.bits, bound.bits - tied, bound.bits));
    return (KnownBits){x.zeros, wide_or(arena, x.ones, top)};
}

KnownBits known_umax(Arena *arena, KnownBits a, KnownBits b)
{
    if (wide_compare_unsigned(a.ones, wide_not(arena, b.zeros)) >= 0)
        return a;
    if (wide_compare_unsigned(b.ones, wide_not(arena, a.zeros)) >= 0)
        return b;
    return known_either(arena, assume_at_least(arena, a, b.ones),
                        assume_at_least(arena, b, a.ones));
}

KnownBits known_umin(Arena *arena, KnownBits a, KnownBits b)
{
    return known_not(known_umax(arena, known_not(a), known_not(b)));
}

KnownBits known_flip_sign(Arena *arena, KnownBits x)
{
    return known_xor(arena, x, known_constant(arena, wide_signed_min(arena, x.zeros.bits)));
}

KnownBits known_smax(Arena *arena, KnownBits a, KnownBits b)
{
    return known_flip_sign(arena,
                           known_umax(arena, known_flip_sign(arena, a), known_flip_sign(arena, b)));
}

KnownBits known_smin(Arena *arena, KnownBits a, KnownBits b)
{
    return known_not(known_smax(arena, known_not(a), known_not(b)));
}

KnownBits known_abs(Arena *arena, KnownBits x)
{
    unsigned bits = x.zeros.bits;
    if (wide_is_negative(x.zeros))
        return x;
    KnownBits negated = known_sub(arena, known_high_zeros(arena, bits, bits), x);
    if (wide_is_negative(x.ones))
        return negated;
    // Only the most negative number stays negative.
    KnownBits known = known_either(arena, x, negated);
    if (!wide_is_zero(x.ones))
        known.zeros = wide_or(arena, known.zeros, wide_signed_min(arena, bits));
    return known;
}

typedef KnownBits (*ShiftBy)(Arena *arena, KnownBits x, unsigned amount);

static KnownBits shl_by(Arena *arena, KnownBits x, unsigned amount)
{
    return (KnownBits){wide_not(arena, wide_shl(arena, wide_not(arena, x.zeros), amount)),
                       wide_shl(arena, x.ones, amount)};
}

static KnownBits lshr_by(Arena *arena, KnownBits x, unsigned amount)
{
    return (KnownBits){wide_not(arena, wide_lshr(arena, wide_not(arena, x.zeros), amount)),
                       wide_lshr(arena, x.ones, amount)};
}

static KnownBits ashr_by(Arena *arena, KnownBits x, unsigned amount)
{
    return (KnownBits){wide_ashr(arena, x.zeros, amount), wide_ashr(arena, x.ones, amount)};
}

// Tries every amount that can occur. One past the width gives poison, which llc takes for zero.
static KnownBits known_shift(Arena *arena, ShiftBy shift, KnownBits x, KnownBits amount)
{
    unsigned bits = x.zeros.bits;
    uint64_t least = known_least(amount, bits);
    KnownBits known = known_high_zeros(arena, bits, bits);
    if (least == bits)
        return known;

    known = shift(arena, x, (unsigned)least);
    uint64_t greatest = known_greatest(arena, amount, bits - 1);
    for (uint64_t i = least + 1; i <= greatest && !known_is_nothing(x) && !known_is_nothing(known);
         i++)
        if ((i & wide_word(amount.zeros, 0)) == 0 && (i & least) == least)
            known = known_either(arena, known, shift(arena, x, (unsigned)i));
    return known;
}

KnownBits known_shl(Arena *arena, KnownBits x, KnownBits amount)
{
    return known_shift(arena, shl_by, x, amount);
}

KnownBits known_lshr(Arena *arena, KnownBits x, KnownBits amount)
{
    return known_shift(arena, lshr_by, x, amount);
}

KnownBits known_ashr(Arena *arena, KnownBits x, KnownBits amount)
{
    return known_shift(arena, ashr_by, x, amount);
}

KnownBits known_anyext(Arena *arena, KnownBits x, unsigned bits)
{
    return (KnownBits){wide_zext(arena, x.zeros, bits), wide_zext(arena, x.ones, bits)};
}

KnownBits known_zext(Arena *arena, KnownBits x, unsigned bits)
{
    return (KnownBits){wide_not(arena, wide_zext(arena, wide_not(arena, x.zeros), bits)),
                       wide_zext(arena, x.ones, bits)};
}

KnownBits known_sext(Arena *arena, KnownBits x, unsigned bits)
{
    return (KnownBits){wide_sext(arena, x.zeros, bits), wide_sext(arena, x.ones, bits)};
}

KnownBits known_extract(Arena *arena, KnownBits x, unsigned offset, unsigned bits)
{
    return (KnownBits){wide_extract(arena, x.zeros, offset, bits),
                       wide_extract(arena, x.ones, offset, bits)};
}

KnownBits known_insert(Arena *arena, KnownBits x, KnownBits piece, unsigned offset)
{
    return (KnownBits){wide_insert(arena, x.zeros, piece.zeros, offset),
                       wide_insert(arena, x.ones, piece.ones, offset)};
}
