#include "mir/meaning/value.h"

#include "mir/support/bits.h"

#include <math.h>

Value exact_value(Arena *arena, WideInt bits)
{
    WideInt none = wide_unsigned(arena, bits.bits, 0);
    return (Value){bits, none, none};
}

Value poison_value(Arena *arena, unsigned bits)
{
    WideInt none = wide_unsigned(arena, bits, 0);
    return (Value){none, none, wide_all_ones(arena, bits)};
}

Value tolerant_value(Arena *arena, Float expected, double slack)
{
    Value value = exact_value(arena, float_to_bits(arena, expected));
    Tolerance *tolerance = ARENA_NEW(arena, Tolerance);
    BitTag *tags = ARENA_ARRAY(arena, BitTag, value_width(&value));
    *tolerance = (Tolerance){expected, slack};
    for (unsigned i = 0; i < value_width(&value); i++)
        tags[i] = (BitTag){tolerance, i};
    value.tags = tags;
    return value;
}

Value value_extract(Arena *arena, const Value *value, unsigned offset, unsigned bits)
{
    if (bits == value_width(value))
        return *value;
    return (Value){wide_extract(arena, value->bits, offset, bits),
                   wide_extract(arena, value->undefined, offset, bits),
                   wide_extract(arena, value->poison, offset, bits),
                   value->tags ? value->tags + offset : NULL};
}

Value value_insert(Arena *arena, const Value *value, const Value *piece, unsigned offset)
{
    unsigned end = offset + value_width(piece);
    Value pieces[3];
    unsigned count = 0;
    if (offset > 0)
        pieces[count++] = value_extract(arena, value, 0, offset);
    pieces[count++] = *piece;
    if (end < value_width(value))
        pieces[count++] = value_extract(arena, value, end, value_width(value) - end);
    return value_join(arena, pieces, count);
}

static void place_bits(uint64_t *words, WideInt piece, unsigned offset)
{
    for (unsigned done = 0; done < piece.bits; done += 64) {
        uint64_t word = wide_word(piece, done / 64);
        unsigned at = offset + done;
        words[at / 64] |= word << (at % 64);
        if (at % 64 != 0 && word >> (64 - at % 64) != 0)
            words[at / 64 + 1] |= word >> (64 - at % 64);
    }
}

static WideInt from_words(const uint64_t *words, unsigned bits)
{
    return bits <= 64 ? (WideInt){.bits = bits, .word = words[0]}
                      : (WideInt){.bits = bits, .words = words};
}

Value value_join(Arena *arena, const Value *pieces, unsigned count)
{
    if (count == 1)
        return pieces[0];
    unsigned bits = 0;
    bool has_tags = false;
    for (unsigned i = 0; i < count; i++) {
        bits += value_width(&pieces[i]);
        has_tags |= pieces[i].tags != NULL;
    }

    size_t size = divide_ceil(bits, 64);
    uint64_t few[3] = {0};
    uint64_t *words = size == 1 ? few : ARENA_ARRAY(arena, uint64_t, 3 * size);
    BitTag *tags = has_tags ? ARENA_ARRAY(arena, BitTag, bits) : NULL;
    for (unsigned i = 0, offset = 0; i < count; offset += value_width(&pieces[i++])) {
        place_bits(words, pieces[i].bits, offset);
        place_bits(words + size, pieces[i].undefined, offset);
        place_bits(words + 2 * size, pieces[i].poison, offset);
        if (pieces[i].tags)
            memcpy(tags + offset, pieces[i].tags, value_width(&pieces[i]) * sizeof *tags);
    }
    return (Value){from_words(words, bits), from_words(words + size, bits),
                   from_words(words + 2 * size, bits), tags};
}

// Of a NaN, the exponent and the quiet bit are settled.
static bool is_open(BitTag tag)
{
    return tag.tolerance &&
           (!float_is_nan(tag.tolerance->expected) ||
            !(float_quiet_nan(tag.tolerance->expected.format).bits >> tag.position & 1));
}

Value value_without_tags(Arena *arena, const Value *value)
{
    if (!value->tags)
        return *value;
    unsigned bits = value_width(value);
    uint64_t *open = ARENA_ARRAY(arena, uint64_t, divide_ceil(bits, 64));
    for (unsigned i = 0; i < bits; i++)
        open[i / 64] |= (uint64_t)is_open(value->tags[i]) << (i % 64);
    return (Value){value->bits, wide_or(arena, value->undefined, from_words(open, bits)),
                   value->poison};
}

// NaN-ness, infinities and the sign of a zero are always exact.
static bool is_tolerated(const Tolerance *tolerance, uint64_t bits)
{
    double expected = float_to_double(tolerance->expected);
    double actual = float_to_double((Float){tolerance->expected.format, bits});
    if (isnan(expected) || isnan(actual))
        return isnan(expected) && isnan(actual);
    if (isinf(expected) || isinf(actual) || (expected == 0 && actual == 0))
        return bits == tolerance->expected.bits;
    return fabs(actual - expected) <= tolerance->slack;
}

// The size of the tolerant float that stands whole at `offset`, or 0.
static unsigned tolerant_bits_at(const Value *value, unsigned offset)
{
    const Tolerance *tolerance = value->tags[offset].tolerance;
    unsigned bits = tolerance ? float_format_bits(tolerance->expected.format) : 0;
    for (unsigned i = 0; i < bits; i++)
        if (offset + i >= value_width(value) || value->tags[offset + i].tolerance != tolerance ||
            value->tags[offset + i].position != i)
            return 0;
    return bits;
}

bool value_refines(Arena *arena, const Value *actual, const Value *reference)
{
    if (value_width(actual) != value_width(reference))
        return false;
    if (!wide_is_zero(reference->poison))
        return true;

    WideInt judged = wide_not(arena, value_without_tags(arena, reference).undefined);
    WideInt unusable = wide_or(arena, actual->poison, actual->undefined);
    for (unsigned offset = 0; reference->tags && offset < value_width(reference); offset++) {
        unsigned bits = tolerant_bits_at(reference, offset);
        if (bits == 0)
            continue;
        if (!wide_is_zero(wide_extract(arena, unusable, offset, bits)) ||
            !is_tolerated(reference->tags[offset].tolerance,
                          wide_extract(arena, actual->bits, offset, bits).word))
            return false;
        judged = wide_insert(arena, judged, wide_unsigned(arena, bits, 0), offset);
    }
    WideInt faults = wide_or(arena, unusable, wide_xor(arena, actual->bits, reference->bits));
    return wide_is_zero(wide_and(arena, faults, judged));
}

bool value_is_constraining(const Value *reference)
{
    return wide_is_zero(reference->poison);
}

void put_value(Buffer *out, const Value *value)
{
    if (!wide_is_zero(value->poison)) {
        put_string(out, "poison");
        return;
    }
    put_string(out, "0x");
    for (unsigned digit = (unsigned)divide_ceil(value_width(value), 4); digit-- > 0;) {
        unsigned shift = digit % 16 * 4;
        bool is_undefined = wide_word(value->undefined, digit / 16) >> shift & 15;
        put_char(out, is_undefined
                          ? '?'
                          : "0123456789abcdef"[wide_word(value->bits, digit / 16) >> shift & 15]);
    }
}
