// Rewrites that both bank selectors use. Each makes its new registers in a bank.
#pragma once

#include "targets/amdgpu/regbank/banks.h"

// A scalar of that size, or as many of a vector's elements as fill it.
static inline Type type_with_bits(Type type, unsigned bits)
{
    return type_is_vector(type) ? vector_type(bits / type_element_bits(type), type)
                                : scalar_type(bits);
}

RegList build_pieces_in_bank(Builder *b, RegBankId bank, Type piece, Reg value);
RegPair build_words_in_bank(Builder *b, RegBankId bank, Reg value);
RegPair build_halves(Builder *b, RegBankId bank, Reg value);
// The word above `low`, as the extension fills it. Any constant is made in `constant_bank`.
Reg build_high_word(Builder *b, Dest dest, Opcode extension, Reg low, RegBankId constant_bank);

// Gives the two elements of a scalar <2 x s16>, each extended to s32.
typedef RegPair (*Unpacker)(Builder *b, Opcode extension, Reg packed);
RegPair build_unpacked(Builder *b, Opcode extension, Reg packed);
// Replaces a scalar operation on <2 x s16> with one for each element.
bool unpack_operation(Builder *b, Instr *instr, Unpacker unpack);

// G_SBFX, G_UBFX and their intrinsics.
typedef struct {
    Reg result;
    Reg value;
    Reg offset;
    Reg width;
    bool is_signed;
} BitField;

// False for an intrinsic with other operands.
bool read_bit_field(const Instr *instr, BitField *field);
// The offset and the width in one operand, as s_bfe takes them.
Reg build_field_selector(Builder *b, const BitField *field);
// The instruction itself, which gives its registers classes.
void build_scalar_field(Builder *b, const BitField *field, Reg selector);
// The vector unit moves a 64-bit field to the bottom, and then cuts it off in one of two ways.
Reg build_shifted_field(Builder *b, const BitField *field);
bool has_constant_width(const Builder *b, const BitField *field, uint64_t *width);
void build_field_of_width(Builder *b, const BitField *field, RegPair words, uint64_t width);
void build_field_by_shifts(Builder *b, Dest dest, const BitField *field, Reg shifted,
                           RegBankId constant_bank);

// From the same address, as much as fills `dest`.
Reg build_wider_load(Builder *b, Dest dest, const Instr *load);
// Does a scalar load of one or two bytes by loading a word.
void build_word_load(Builder *b, const Instr *load);
