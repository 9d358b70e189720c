// Integers of any width, as immutable values. Up to 64 bits are inline and never touch the arena.
// Both operands of a binary operation have the same width, and results wrap.
#pragma once

#include "mir/support/bits.h"
#include "mir/support/text.h"

typedef struct {
    uint32_t bits;
    union {
        uint64_t word;         // bits <= 64
        const uint64_t *words; // least significant first; unused high bits are zero
    };
} WideInt;

static inline WideInt wide_unsigned(Arena *arena, unsigned bits, uint64_t value)
{
    if (bits <= 64)
        return (WideInt){.bits = bits, .word = value & low_bits_mask(bits)};
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, divide_ceil(bits, 64));
    words[0] = value;
    return (WideInt){.bits = bits, .words = words};
}

WideInt wide_signed(Arena *arena, unsigned bits, int64_t value);
// Ones in the bit positions from `low` up to, and not including, `high`.
WideInt wide_mask(Arena *arena, unsigned bits, unsigned low, unsigned high);
WideInt wide_all_ones(Arena *arena, unsigned bits);
WideInt wide_signed_min(Arena *arena, unsigned bits);
WideInt wide_signed_max(Arena *arena, unsigned bits);
// Digits in base 10 or 16, after an optional '-'. Wraps to `bits`.
WideInt wide_parse(Arena *arena, unsigned bits, Text digits, unsigned base);

// Word 0 is the least significant; words past the width are zero.
static inline uint64_t wide_word(WideInt x, unsigned index)
{
    if (x.bits <= 64)
        return index == 0 ? x.word : 0;
    return index < divide_ceil(x.bits, 64) ? x.words[index] : 0;
}

// The low 64 bits, sign-extended from the width if that is smaller.
int64_t wide_to_signed(WideInt x);
// The unsigned value, or `limit` if it is larger.
uint64_t wide_limited(WideInt x, uint64_t limit);
bool wide_bit(WideInt x, unsigned index);
bool wide_is_negative(WideInt x);
// False for different widths.
bool wide_equal(WideInt a, WideInt b);
int wide_compare_unsigned(WideInt a, WideInt b);
int wide_compare_signed(WideInt a, WideInt b);
unsigned wide_leading_zeros(WideInt x);
unsigned wide_leading_ones(WideInt x);
unsigned wide_trailing_zeros(WideInt x);
unsigned wide_trailing_ones(WideInt x);
unsigned wide_count_ones(WideInt x);

static inline bool wide_is_zero(WideInt x)
{
    return x.bits <= 64 ? x.word == 0 : wide_trailing_zeros(x) == x.bits;
}

static inline bool wide_is_all_ones(WideInt x)
{
    return x.bits <= 64 ? x.word == low_bits_mask(x.bits) : wide_trailing_ones(x) == x.bits;
}

// Both also truncate.
WideInt wide_zext(Arena *arena, WideInt x, unsigned bits);
WideInt wide_sext(Arena *arena, WideInt x, unsigned bits);
WideInt wide_extract(Arena *arena, WideInt x, unsigned offset, unsigned bits);
WideInt wide_insert(Arena *arena, WideInt x, WideInt piece, unsigned offset);

WideInt wide_not(Arena *arena, WideInt x);
WideInt wide_negate(Arena *arena, WideInt x);
WideInt wide_and(Arena *arena, WideInt a, WideInt b);
WideInt wide_or(Arena *arena, WideInt a, WideInt b);
WideInt wide_xor(Arena *arena, WideInt a, WideInt b);
WideInt wide_add(Arena *arena, WideInt a, WideInt b);
WideInt wide_sub(Arena *arena, WideInt a, WideInt b);
WideInt wide_mul(Arena *arena, WideInt a, WideInt b);
// The divisor must not be zero.
WideInt wide_udiv(Arena *arena, WideInt a, WideInt b);
WideInt wide_urem(Arena *arena, WideInt a, WideInt b);
WideInt wide_sdiv(Arena *arena, WideInt a, WideInt b);
WideInt wide_srem(Arena *arena, WideInt a, WideInt b);
// An amount past the width shifts everything out.
WideInt wide_shl(Arena *arena, WideInt x, uint64_t amount);
WideInt wide_lshr(Arena *arena, WideInt x, uint64_t amount);
WideInt wide_ashr(Arena *arena, WideInt x, uint64_t amount);

void put_wide_signed(Buffer *out, WideInt x);
