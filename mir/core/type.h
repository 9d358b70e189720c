// Low-level types: a scalar of some bits, a pointer, or a vector of either.
#pragma once

#include "mir/support/text.h"

// Since LLVM 23 a scalar may say what it holds. One that does not, sN, equals those of every kind.
typedef enum { TYPE_ANY, TYPE_INTEGER, TYPE_FLOAT, TYPE_BFLOAT } TypeKind;

// Bits 0-20 hold the element's size, 21-36 their count (0 for no vector), 37-60 a pointer's address
// space or a scalar's kind.
typedef struct {
    uint64_t word;
} Type;

#define TYPE_ELEMENTS_SHIFT 21
#define TYPE_SPACE_SHIFT 37
#define TYPE_BITS_MASK ((UINT64_C(1) << TYPE_ELEMENTS_SHIFT) - 1)
#define TYPE_ELEMENTS_MASK (UINT64_C(0xffff) << TYPE_ELEMENTS_SHIFT)
#define TYPE_KIND_MASK (UINT64_C(3) << TYPE_SPACE_SHIFT)
#define TYPE_SCALAR_FLAG (UINT64_C(1) << 61)
#define TYPE_POINTER_FLAG (UINT64_C(1) << 62)
#define TYPE_SCALABLE_FLAG (UINT64_C(1) << 63)

#define NO_TYPE ((Type){0})
#define S1 scalar_type(1)
#define S8 scalar_type(8)
#define S16 scalar_type(16)
#define S32 scalar_type(32)
#define S64 scalar_type(64)
#define S128 scalar_type(128)
#define I1 integer_type(1)
#define I16 integer_type(16)
#define I32 integer_type(32)
#define I64 integer_type(64)
#define F16 float_type(16)
#define F32 float_type(32)
#define F64 float_type(64)
#define V2S16 vector_type(2, S16)
#define V2S32 vector_type(2, S32)

static inline Type scalar_type(unsigned bits)
{
    return (Type){TYPE_SCALAR_FLAG | (bits & TYPE_BITS_MASK)};
}

static inline Type pointer_type(unsigned address_space, unsigned bits)
{
    return (Type){TYPE_POINTER_FLAG | (uint64_t)address_space << TYPE_SPACE_SHIFT | bits};
}

static inline Type type_element(Type type)
{
    return (Type){type.word & ~(TYPE_ELEMENTS_MASK | TYPE_SCALABLE_FLAG)};
}

// One element gives the element itself. Given a vector, this takes its element.
static inline Type vector_type(unsigned elements, Type element)
{
    uint64_t field =
        elements == 1 ? 0 : ((uint64_t)elements << TYPE_ELEMENTS_SHIFT) & TYPE_ELEMENTS_MASK;
    return (Type){type_element(element).word | field};
}

static inline Type scalable_vector_type(unsigned elements, Type element)
{
    return (Type){type_element(element).word | (uint64_t)elements << TYPE_ELEMENTS_SHIFT |
                  TYPE_SCALABLE_FLAG};
}

// Of the element, for a vector. Pointers have none.
static inline TypeKind type_kind(Type type)
{
    return type.word & TYPE_SCALAR_FLAG ? (TypeKind)(type.word >> TYPE_SPACE_SHIFT & 3) : TYPE_ANY;
}

// Leaves pointers as they are.
static inline Type type_with_kind(Type type, TypeKind kind)
{
    if (!(type.word & TYPE_SCALAR_FLAG))
        return type;
    return (Type){(type.word & ~TYPE_KIND_MASK) | (uint64_t)kind << TYPE_SPACE_SHIFT};
}

static inline Type integer_type(unsigned bits)
{
    return type_with_kind(scalar_type(bits), TYPE_INTEGER);
}

static inline Type float_type(unsigned bits)
{
    return type_with_kind(scalar_type(bits), TYPE_FLOAT);
}

// Unlike type_equal, this tells s32 from i32.
static inline bool type_is_same(Type a, Type b)
{
    return a.word == b.word;
}

// As in llc, s32 equals both i32 and f32, which differ.
static inline bool type_equal(Type a, Type b)
{
    if ((a.word ^ b.word) & ~TYPE_KIND_MASK)
        return false;
    return a.word == b.word || (a.word & TYPE_SCALAR_FLAG && (!type_kind(a) || !type_kind(b)));
}

static inline bool type_is_valid(Type type)
{
    return type.word != 0;
}

static inline bool type_is_vector(Type type)
{
    return (type.word & TYPE_ELEMENTS_MASK) != 0;
}

static inline bool type_is_scalable(Type type)
{
    return (type.word & TYPE_SCALABLE_FLAG) != 0;
}

// Neither a pointer nor a vector.
static inline bool type_is_scalar(Type type)
{
    return (type.word & TYPE_SCALAR_FLAG) && !type_is_vector(type);
}

static inline bool type_is_pointer(Type type)
{
    return (type.word & TYPE_POINTER_FLAG) && !type_is_vector(type);
}

// A pointer, or a vector of pointers.
static inline bool type_has_pointers(Type type)
{
    return (type.word & TYPE_POINTER_FLAG) != 0;
}

// 1 for a type that is no vector.
static inline unsigned type_element_count(Type type)
{
    return type_is_vector(type)
               ? (unsigned)((type.word & TYPE_ELEMENTS_MASK) >> TYPE_ELEMENTS_SHIFT)
               : 1;
}

static inline unsigned type_element_bits(Type type)
{
    return (unsigned)(type.word & TYPE_BITS_MASK);
}

static inline unsigned type_bits(Type type)
{
    return type_element_bits(type) * type_element_count(type);
}

static inline unsigned type_bytes(Type type)
{
    return (type_bits(type) + 7) / 8;
}

static inline unsigned type_address_space(Type type)
{
    return type_has_pointers(type) ? (unsigned)(type.word >> TYPE_SPACE_SHIFT) & 0xffffffU : 0;
}

// As many elements, of another type.
static inline Type type_with_element(Type type, Type element)
{
    return (Type){type_element(element).word |
                  (type.word & (TYPE_ELEMENTS_MASK | TYPE_SCALABLE_FLAG))};
}

static inline Type type_with_element_bits(Type type, unsigned bits)
{
    return type_with_element(type, scalar_type(bits));
}

// The same shape, with elements of this size and the same kind.
static inline Type type_resized(Type type, unsigned bits)
{
    return type_with_element(type, type_with_kind(scalar_type(bits), type_kind(type)));
}

// The integer of the same size.
static inline Type type_as_integer(Type type)
{
    return integer_type(type_bits(type));
}

// The scalar of the same size.
static inline Type type_as_scalar(Type type)
{
    return scalar_type(type_bits(type));
}

// By kind: "s", "i", "f" and "bf". The list ends in NULL.
extern const char *const type_kind_prefixes[];

// As MIR spells it: s32, f32, p1, <2 x s16>.
void put_type(Buffer *out, Type type);
