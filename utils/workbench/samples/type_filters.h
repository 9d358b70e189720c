// Which types suit an operation, for the grid and for random functions.
#pragma once

#include "mir/core/type.h"

typedef bool (*TypeFilter)(Type type);

// A plain `s32` may be either, so this and the next say what a type can be used as.
static inline bool is_integer_type(Type type)
{
    return !type_has_pointers(type);
}

static inline bool is_float_type(Type type)
{
    unsigned bits = type_element_bits(type);
    return is_integer_type(type) && (bits == 16 || bits == 32 || bits == 64);
}

static inline bool is_float_scalar(Type type)
{
    return is_float_type(type) && !type_is_vector(type);
}

static inline bool is_float_vector(Type type)
{
    return is_float_type(type) && type_is_vector(type);
}

static inline bool has_several_bits(Type type)
{
    return is_integer_type(type) && type_element_bits(type) > 1;
}

static inline bool has_byte_pairs(Type type)
{
    return is_integer_type(type) && type_element_bits(type) % 16 == 0;
}

static inline bool is_wide_scalar(Type type)
{
    return type_is_scalar(type) && type_bits(type) > 8;
}

// Is there a register, or a tuple of them, of just this size?
static inline bool fills_registers(unsigned bits)
{
    return bits % 32 == 0 && (bits <= 384 || bits == 512 || bits == 1024);
}
