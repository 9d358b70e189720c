// Integers of any width. An operation fills a Draft word by word, and draft_value cuts it to size.
#include "mir/support/wide_int.h"

#include "mir/support/bits.h"

#include <stdlib.h>

__extension__ typedef unsigned __int128 DoubleWord;

typedef struct {
    unsigned bits;
    unsigned count;
    uint64_t *words;
    uint64_t only_word;
} Draft;

static unsigned word_count(unsigned bits)
{
    return bits <= 64 ? 1 : (bits + 63) / 64;
}

static void draft_begin(Draft *draft, Arena *arena, unsigned bits)
{
    *draft = (Draft){.bits = bits, .count = word_count(bits)};
    draft->words = bits <= 64 ? &draft->only_word : ARENA_ARRAY(arena, uint64_t, draft->count);
}

static WideInt draft_value(const Draft *draft)
{
    unsigned last = draft->count - 1;
    draft->words[last] &= low_bits_mask(draft->bits - 64 * last);
    if (draft->bits <= 64)
        return (WideInt){.bits = draft->bits, .word = draft->only_word};
    return (WideInt){.bits = draft->bits, .words = draft->words};
}

// The 64 bits from `offset` on, which may be negative; zeros outside the value.
static uint64_t word_at_bit(WideInt x, int64_t offset)
{
    if (offset <= -64 || offset >= x.bits)
        return 0;
    if (offset < 0)
        return wide_word(x, 0) << -offset;
    unsigned index = (unsigned)(offset / 64);
    unsigned shift = (unsigned)(offset % 64);
    return wide_word(x, index) >> shift | (shift ? wide_word(x, index + 1) << (64 - shift) : 0);
}

static WideInt window(Arena *arena, WideInt x, int64_t offset, unsigned bits)
{
    if (bits <= 64)
        return wide_unsigned(arena, bits, word_at_bit(x, offset));
    Draft result;
    draft_begin(&result, arena, bits);
    for (unsigned i = 0; i < result.count; i++)
        result.words[i] = word_at_bit(x, offset + 64 * (int64_t)i);
    return draft_value(&result);
}

static WideInt from_word(Arena *arena, unsigned bits, uint64_t low, uint64_t fill)
{
    if (bits <= 64)
        return wide_unsigned(arena, bits, low);
    Draft result;
    draft_begin(&result, arena, bits);
    for (unsigned i = 0; i < result.count; i++)
        result.words[i] = i == 0 ? low : fill;
    return draft_value(&result);
}

WideInt wide_signed(Arena *arena, unsigned bits, int64_t value)
{
    return from_word(arena, bits, (uint64_t)value, value < 0 ? UINT64_MAX : 0);
}

WideInt wide_mask(Arena *arena, unsigned bits, unsigned low, unsigned high)
{
    if (bits <= 64)
        return wide_unsigned(arena, bits, low_bits_mask(high) & ~low_bits_mask(low));
    Draft result;
    draft_begin(&result, arena, bits);
    for (unsigned i = 0, base = 0; i < result.count && base < high; i++, base += 64)
        result.words[i] = low_bits_mask(high - base) & ~low_bits_mask(low > base ? low - base : 0);
    return draft_value(&result);
}

WideInt wide_all_ones(Arena *arena, unsigned bits)
{
    return wide_signed(arena, bits, -1);
}

WideInt wide_signed_min(Arena *arena, unsigned bits)
{
    return wide_mask(arena, bits, bits - 1, bits);
}

WideInt wide_signed_max(Arena *arena, unsigned bits)
{
    return wide_mask(arena, bits, 0, bits - 1);
}

WideInt wide_parse(Arena *arena, unsigned bits, Text digits, unsigned base)
{
    bool is_negative = text_consume(&digits, "-");
    Draft result;
    draft_begin(&result, arena, bits);
    for (size_t d = 0; d < digits.size; d++) {
        DoubleWord carry = digit_value(digits.data[d]);
        for (unsigned i = 0; i < result.count; i++, carry >>= 64) {
            carry += (DoubleWord)result.words[i] * base;
            result.words[i] = (uint64_t)carry;
        }
    }
    return is_negative ? wide_negate(arena, draft_value(&result)) : draft_value(&result);
}

int64_t wide_to_signed(WideInt x)
{
    return sign_extend(wide_word(x, 0), x.bits);
}

uint64_t wide_limited(WideInt x, uint64_t limit)
{
    if (x.bits <= 64)
        return MIN(x.word, limit);
    return x.bits - wide_leading_zeros(x) > 64 ? limit : MIN(wide_word(x, 0), limit);
}

bool wide_bit(WideInt x, unsigned index)
{
    return (wide_word(x, index / 64) >> (index % 64)) & 1;
}

bool wide_is_negative(WideInt x)
{
    return x.bits > 0 && wide_bit(x, x.bits - 1);
}

bool wide_equal(WideInt a, WideInt b)
{
    return a.bits == b.bits && wide_compare_unsigned(a, b) == 0;
}

int wide_compare_unsigned(WideInt a, WideInt b)
{
    for (unsigned i = word_count(a.bits); i-- > 0;)
        if (wide_word(a, i) != wide_word(b, i))
            return wide_word(a, i) < wide_word(b, i) ? -1 : 1;
    return 0;
}

int wide_compare_signed(WideInt a, WideInt b)
{
    if (wide_is_negative(a) != wide_is_negative(b))
        return wide_is_negative(a) ? -1 : 1;
    return wide_compare_unsigned(a, b);
}

// `run` is 0 to count zeros, and all ones to count ones.
static unsigned count_leading(WideInt x, uint64_t run)
{
    for (unsigned seen = 0; seen < x.bits; seen += 64) {
        uint64_t others = word_at_bit(x, (int64_t)x.bits - seen - 64) ^ run;
        if (others)
            return MIN(x.bits, seen + (unsigned)__builtin_clzll(others));
    }
    return x.bits;
}

static unsigned count_trailing(WideInt x, uint64_t run)
{
    for (unsigned seen = 0; seen < x.bits; seen += 64) {
        uint64_t others = wide_word(x, seen / 64) ^ run;
        if (others)
            return MIN(x.bits, seen + (unsigned)__builtin_ctzll(others));
    }
    return x.bits;
}

unsigned wide_leading_zeros(WideInt x)
{
    return count_leading(x, 0);
}

unsigned wide_leading_ones(WideInt x)
{
    return count_leading(x, UINT64_MAX);
}

unsigned wide_trailing_zeros(WideInt x)
{
    return count_trailing(x, 0);
}

unsigned wide_trailing_ones(WideInt x)
{
    return count_trailing(x, UINT64_MAX);
}

unsigned wide_count_ones(WideInt x)
{
    unsigned count = 0;
    for (unsigned i = 0; i < word_count(x.bits); i++)
        count += (unsigned)__builtin_popcountll(wide_word(x, i));
    return count;
}

WideInt wide_zext(Arena *arena, WideInt x, unsigned bits)
{
    return window(arena, x, 0, bits);
}

WideInt wide_sext(Arena *arena, WideInt x, unsigned bits)
{
    if (bits <= 64)
        return wide_unsigned(arena, bits, (uint64_t)wide_to_signed(x));
    WideInt low = wide_zext(arena, x, bits);
    return wide_is_negative(x) ? wide_or(arena, low, wide_mask(arena, bits, x.bits, bits)) : low;
}

WideInt wide_extract(Arena *arena, WideInt x, unsigned offset, unsigned bits)
{
    return window(arena, x, offset, bits);
}

WideInt wide_insert(Arena *arena, WideInt x, WideInt piece, unsigned offset)
{
    Draft result;
    draft_begin(&result, arena, x.bits);
    unsigned end = offset + piece.bits;
    for (unsigned i = 0, base = 0; i < result.count; i++, base += 64) {
        uint64_t replaced = low_bits_mask(end > base ? end - base : 0) &
                            ~low_bits_mask(offset > base ? offset - base : 0);
        result.words[i] =
            (wide_word(x, i) & ~replaced) | word_at_bit(piece, (int64_t)base - offset);
    }
    return draft_value(&result);
}

typedef enum { LOGIC_AND, LOGIC_OR, LOGIC_XOR } Logic;

static WideInt apply_logic(Arena *arena, Logic logic, WideInt a, WideInt b)
{
    Draft result;
    draft_begin(&result, arena, a.bits);
    for (unsigned i = 0; i < result.count; i++) {
        uint64_t x = wide_word(a, i);
        uint64_t y = wide_word(b, i);
        result.words[i] = logic == LOGIC_AND ? x & y : logic == LOGIC_OR ? x | y : x ^ y;
    }
    return draft_value(&result);
}

WideInt wide_and(Arena *arena, WideInt a, WideInt b)
{
    if (a.bits <= 64)
        return wide_unsigned(arena, a.bits, a.word & wide_word(b, 0));
    return apply_logic(arena, LOGIC_AND, a, b);
}

WideInt wide_or(Arena *arena, WideInt a, WideInt b)
{
    if (a.bits <= 64)
        return wide_unsigned(arena, a.bits, a.word | wide_word(b, 0));
    return apply_logic(arena, LOGIC_OR, a, b);
}

WideInt wide_xor(Arena *arena, WideInt a, WideInt b)
{
    if (a.bits <= 64)
        return wide_unsigned(arena, a.bits, a.word ^ wide_word(b, 0));
    return apply_logic(arena, LOGIC_XOR, a, b);
}

WideInt wide_not(Arena *arena, WideInt x)
{
    if (x.bits <= 64)
        return wide_unsigned(arena, x.bits, ~x.word);
    return wide_xor(arena, x, wide_all_ones(arena, x.bits));
}

// Adds x, or its negation, to a draft.
static void accumulate(Draft *sum, WideInt x, bool subtract)
{
    DoubleWord carry = subtract;
    for (unsigned i = 0; i < sum->count; i++, carry >>= 64) {
        carry += (DoubleWord)sum->words[i] + (subtract ? ~wide_word(x, i) : wide_word(x, i));
        sum->words[i] = (uint64_t)carry;
    }
}

static WideInt add_or_subtract(Arena *arena, WideInt a, WideInt b, bool subtract)
{
    if (a.bits <= 64)
        return wide_unsigned(arena, a.bits,
                             subtract ? a.word - wide_word(b, 0) : a.word + wide_word(b, 0));
    Draft result;
    draft_begin(&result, arena, a.bits);
    accumulate(&result, a, false);
    accumulate(&result, b, subtract);
    return draft_value(&result);
}

WideInt wide_add(Arena *arena, WideInt a, WideInt b)
{
    return add_or_subtract(arena, a, b, false);
}

WideInt wide_sub(Arena *arena, WideInt a, WideInt b)
{
    return add_or_subtract(arena, a, b, true);
}

WideInt wide_negate(Arena *arena, WideInt x)
{
    return wide_sub(arena, wide_unsigned(arena, x.bits, 0), x);
}

WideInt wide_mul(Arena *arena, WideInt a, WideInt b)
{
    if (a.bits <= 64)
        return wide_unsigned(arena, a.bits, a.word * wide_word(b, 0));
    Draft result;
    draft_begin(&result, arena, a.bits);
    for (unsigned i = 0; i < result.count; i++) {
        DoubleWord carry = 0;
        for (unsigned j = 0; i + j < result.count; j++, carry >>= 64) {
            carry += (DoubleWord)wide_word(a, i) * wide_word(b, j) + result.words[i + j];
            result.words[i + j] = (uint64_t)carry;
        }
    }
    return draft_value(&result);
}

typedef struct {
    WideInt quotient;
    WideInt remainder;
} Division;

static bool is_at_least(const Draft *draft, WideInt x)
{
    for (unsigned i = draft->count; i-- > 0;)
        if (draft->words[i] != wide_word(x, i))
            return draft->words[i] > wide_word(x, i);
    return true;
}

static Division divide(Arena *arena, WideInt a, WideInt b)
{
    if (a.bits <= 64) {
        return (Division){wide_unsigned(arena, a.bits, a.word / b.word),
                          wide_unsigned(arena, a.bits, a.word % b.word)};
    }
    Draft quotient;
    Draft rest;
    draft_begin(&quotient, arena, a.bits);
    draft_begin(&rest, arena, a.bits + 1);
    for (unsigned bit = a.bits - wide_leading_zeros(a); bit-- > 0;) {
        for (unsigned i = rest.count; i-- > 0;)
            rest.words[i] = rest.words[i] << 1 | (i ? rest.words[i - 1] >> 63 : wide_bit(a, bit));
        if (is_at_least(&rest, b)) {
            accumulate(&rest, b, true);
            quotient.words[bit / 64] |= UINT64_C(1) << (bit % 64);
        }
    }
    return (Division){draft_value(&quotient), wide_zext(arena, draft_value(&rest), a.bits)};
}

WideInt wide_udiv(Arena *arena, WideInt a, WideInt b)
{
    return divide(arena, a, b).quotient;
}

WideInt wide_urem(Arena *arena, WideInt a, WideInt b)
{
    return divide(arena, a, b).remainder;
}

static WideInt negate_if(Arena *arena, WideInt x, bool condition)
{
    return condition ? wide_negate(arena, x) : x;
}

static Division divide_magnitudes(Arena *arena, WideInt a, WideInt b)
{
    return divide(arena, negate_if(arena, a, wide_is_negative(a)),
                  negate_if(arena, b, wide_is_negative(b)));
}

WideInt wide_sdiv(Arena *arena, WideInt a, WideInt b)
{
    return negate_if(arena, divide_magnitudes(arena, a, b).quotient,
                     wide_is_negative(a) != wide_is_negative(b));
}

WideInt wide_srem(Arena *arena, WideInt a, WideInt b)
{
    return negate_if(arena, divide_magnitudes(arena, a, b).remainder, wide_is_negative(a));
}

WideInt wide_shl(Arena *arena, WideInt x, uint64_t amount)
{
    return window(arena, x, -(int64_t)MIN(amount, x.bits), x.bits);
}

WideInt wide_lshr(Arena *arena, WideInt x, uint64_t amount)
{
    return window(arena, x, (int64_t)MIN(amount, x.bits), x.bits);
}

WideInt wide_ashr(Arena *arena, WideInt x, uint64_t amount)
{
    if (!wide_is_negative(x))
        return wide_lshr(arena, x, amount);
    return wide_not(arena, wide_lshr(arena, wide_not(arena, x), amount));
}

// Divides in place, and gives the remainder.
static uint64_t divide_by_word(Draft *draft, uint64_t divisor)
{
    DoubleWord rest = 0;
    for (unsigned i = draft->count; i-- > 0; rest %= divisor) {
        rest = rest << 64 | draft->words[i];
        draft->words[i] = (uint64_t)(rest / divisor);
    }
    while (draft->count > 0 && draft->words[draft->count - 1] == 0)
        draft->count--;
    return (uint64_t)rest;
}

static void put_wide_unsigned(Buffer *out, WideInt x)
{
    if (x.bits <= 64) {
        put_unsigned(out, x.word);
        return;
    }
    Arena scratch = {0};
    Draft rest;
    draft_begin(&rest, &scratch, x.bits);
    accumulate(&rest, x, false);
    uint64_t *groups = ARENA_ARRAY(&scratch, uint64_t, 2 * rest.count);
    unsigned count = 0;
    do
        groups[count++] = divide_by_word(&rest, UINT64_C(1000000000000000000));
    while (rest.count > 0);
    put_unsigned(out, groups[--count]);
    while (count > 0)
        put_format(out, "%018llu", (unsigned long long)groups[--count]);
    arena_release(&scratch);
}

void put_wide_signed(Buffer *out, WideInt x)
{
    if (x.bits <= 64) {
        put_signed(out, wide_to_signed(x));
        return;
    }
    Arena scratch = {0};
    if (wide_is_negative(x))
        put_char(out, '-');
    put_wide_unsigned(out, negate_if(&scratch, x, wide_is_negative(x)));
    arena_release(&scratch);
}
