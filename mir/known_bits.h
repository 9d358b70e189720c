// Which bits of a register are the same on every run. For a vector, in every lane.
#pragma once

#include "mir/function.h"

struct KnownBits {
    WideInt zeros;
    WideInt ones;
};

KnownBits reg_known_bits(const Function *function, Reg reg);
// For a target's callback, which passes on its own depth plus one.
KnownBits reg_known_bits_at_depth(const Function *function, Reg reg, unsigned depth);
// How many of the top bits are equal, at least 1.
unsigned reg_sign_bits(const Function *function, Reg reg);

KnownBits known_nothing(Arena *arena, unsigned bits);
KnownBits known_high_zeros(Arena *arena, unsigned bits, unsigned count);

static inline bool known_is_zero(KnownBits known)
{
    return wide_is_all_ones(known.zeros);
}

static inline unsigned known_leading_zeros(KnownBits known)
{
    return wide_leading_ones(known.zeros);
}
