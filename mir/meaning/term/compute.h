// What each operation of a term computes, on many samples at a time. A sample is one lane of one
// trial. An array holds word 0 of each sample, then word 1, and so on. The lanes of one wave are
// neighbours.
#pragma once

#include "mir/meaning/term/term.h"

enum { MAX_WAVE_SIZE = 64 };

static inline unsigned words_of(unsigned bits)
{
    return (bits + 63) / 64;
}

// For TERM_LANE_ID and from TERM_UNKNOWN to TERM_REAL. `out` overlaps no argument.
void term_compute(Arena *scratch, Term term, const uint64_t *const *args, uint64_t *out,
                  unsigned count);
// The same where the term or an argument has more than 64 bits.
void term_compute_wide(Arena *scratch, Term term, const uint64_t *const *args, uint64_t *out,
                       unsigned count);
WideInt load_sample(Arena *arena, const uint64_t *words, unsigned bits, unsigned index,
                    unsigned count);

double real_of_bits(uint64_t x, unsigned bits);
uint64_t bits_of_real(double x, unsigned bits);
// x * y + z, close enough that rounding it to `bits` rounds only once.
double fused_multiply_add(unsigned bits, double x, double y, double z);
