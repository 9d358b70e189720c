#include "mir/support/random.h"

#include "mir/support/bits.h"

// Steele, Lea and Flood's SplitMix64.
uint64_t random_word(Random *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

unsigned random_below(Random *random, unsigned limit)
{
    return (unsigned)(random_word(random) % limit);
}

WideInt random_wide(Random *random, Arena *arena, unsigned bits)
{
    if (bits <= 64)
        return wide_unsigned(arena, bits, random_word(random));
    unsigned count = (unsigned)divide_ceil(bits, 64);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        words[i] = random_word(random) & low_bits_mask(bits - 64 * i);
    return (WideInt){.bits = bits, .words = words};
}
