// How known bits pass through each operation. Both operands have one width, but for shifts.
#pragma once

#include "mir/support/wide_int.h"

typedef struct KnownBits {
    WideInt zeros;
    WideInt ones;
} KnownBits;

KnownBits known_nothing(Arena *arena, unsigned bits);
KnownBits known_high_zeros(Arena *arena, unsigned bits, unsigned count);
KnownBits known_constant(Arena *arena, WideInt value);

static inline bool known_is_nothing(KnownBits known)
{
    return wide_is_zero(known.zeros) && wide_is_zero(known.ones);
}

static inline bool known_is_zero(KnownBits known)
{
    return wide_is_all_ones(known.zeros);
}

static inline unsigned known_leading_zeros(KnownBits known)
{
    return wide_leading_ones(known.zeros);
}

bool known_is_constant(KnownBits known);
// The least and the greatest unsigned value that it can have, or `limit` if that is smaller.
uint64_t known_least(KnownBits known, uint64_t limit);
uint64_t known_greatest(Arena *arena, KnownBits known, uint64_t limit);

// What holds of a value that is one of the two.
KnownBits known_either(Arena *arena, KnownBits a, KnownBits b);
// What holds of every value in an unsigned range: the top bits that both ends share.
KnownBits known_between(Arena *arena, WideInt least, WideInt greatest);

KnownBits known_not(KnownBits x);
KnownBits known_flip_sign(Arena *arena, KnownBits x);
KnownBits known_and(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_or(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_xor(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_add(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_sub(Arena *arena, KnownBits a, KnownBits b);
// `carry` has one bit.
KnownBits known_add_with_carry(Arena *arena, KnownBits a, KnownBits b, KnownBits carry);
KnownBits known_mul(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_umulh(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_smulh(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_umax(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_umin(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_smax(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_smin(Arena *arena, KnownBits a, KnownBits b);
KnownBits known_abs(Arena *arena, KnownBits x);
KnownBits known_shl(Arena *arena, KnownBits x, KnownBits amount);
KnownBits known_lshr(Arena *arena, KnownBits x, KnownBits amount);
KnownBits known_ashr(Arena *arena, KnownBits x, KnownBits amount);

// All three also truncate.
KnownBits known_anyext(Arena *arena, KnownBits x, unsigned bits);
KnownBits known_zext(Arena *arena, KnownBits x, unsigned bits);
KnownBits known_sext(Arena *arena, KnownBits x, unsigned bits);
KnownBits known_extract(Arena *arena, KnownBits x, unsigned offset, unsigned bits);
KnownBits known_insert(Arena *arena, KnownBits x, KnownBits piece, unsigned offset);
