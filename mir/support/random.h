// Seeded random numbers, the same on every machine.
#pragma once

#include "mir/support/wide_int.h"

typedef struct {
    uint64_t state;
} Random;

uint64_t random_word(Random *random);
// Less than `limit`, which is not 0.
unsigned random_below(Random *random, unsigned limit);
WideInt random_wide(Random *random, Arena *arena, unsigned bits);
