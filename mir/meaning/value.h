// What a register or a byte of memory holds while a function runs. Values are immutable.
#pragma once

#include "mir/support/floats.h"

// A float for which other bits would do as well: any NaN, or a number within `slack`.
typedef struct {
    Float expected;
    double slack;
} Tolerance;

// Says that a bit is bit `position` of such a float. It travels with the bit while that only moves.
typedef struct {
    const Tolerance *tolerance; // NULL for an exact bit
    unsigned position;
} BitTag;

typedef struct {
    WideInt bits;
    WideInt undefined;
    WideInt poison;
    const BitTag *tags; // one for each bit, or NULL
} Value;

static inline unsigned value_width(const Value *value)
{
    return value->bits.bits;
}

Value exact_value(Arena *arena, WideInt bits);
Value poison_value(Arena *arena, unsigned bits);
Value tolerant_value(Arena *arena, Float expected, double slack);

Value value_extract(Arena *arena, const Value *value, unsigned offset, unsigned bits);
Value value_insert(Arena *arena, const Value *value, const Value *piece, unsigned offset);
// Lowest first.
Value value_join(Arena *arena, const Value *pieces, unsigned count);
// The bits that the tolerances leave open become undefined.
Value value_without_tags(Arena *arena, const Value *value);

// Is `actual` one of the values that `reference` allows? Any poison in the reference allows all.
bool value_refines(Arena *arena, const Value *actual, const Value *reference);
// Does the reference rule anything out?
bool value_is_constraining(const Value *reference);

// "0x00003c00", with '?' for a digit that has undefined bits, or "poison".
void put_value(Buffer *out, const Value *value);
