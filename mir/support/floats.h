// Floating-point values, held as their bits. Arithmetic covers the formats up to 64 bits and
// rounds to nearest, ties to even; wider formats are only carried.
#pragma once

#include "mir/support/wide_int.h"

typedef enum {
    FLOAT_HALF,
    FLOAT_BFLOAT,
    FLOAT_SINGLE,
    FLOAT_DOUBLE,
    FLOAT_X87,
    FLOAT_QUAD,
    FLOAT_DOUBLE_DOUBLE,
} FloatFormat;

typedef struct {
    FloatFormat format;
    uint64_t bits;
    uint64_t high_bits; // formats wider than 64 bits
} Float;

typedef enum {
    FLOAT_ADD,
    FLOAT_SUB,
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_REM,
    FLOAT_MINNUM,
    FLOAT_MAXNUM,
    FLOAT_MINIMUM,
    FLOAT_MAXIMUM,
    FLOAT_COPYSIGN,
} FloatOperation;

unsigned float_format_bits(FloatFormat format);
unsigned float_fraction_bits(FloatFormat format);
// The IEEE format of 16, 32, 64 or 128 bits. False for any other size.
bool float_format_of_bits(unsigned bits, FloatFormat *format);
bool float_has_arithmetic(FloatFormat format);

// A NaN keeps its sign, its quiet bit and the top of its payload, in both directions.
Float float_from_double(FloatFormat format, double value);
double float_to_double(Float x);
Float float_from_int(Arena *arena, FloatFormat format, WideInt value, bool is_signed);
WideInt float_to_bits(Arena *arena, Float x);

Float float_infinity(FloatFormat format);
Float float_quiet_nan(FloatFormat format);
Float float_largest(FloatFormat format);
Float float_smallest_normal(FloatFormat format);

bool float_is_nan(Float x);
bool float_is_signaling(Float x);
bool float_is_negative(Float x);
// Is it this very value? The two zeros differ.
bool float_is_exactly(Float x, double value);

Float float_negate(Float x);
Float float_apply(FloatOperation operation, Float a, Float b);
