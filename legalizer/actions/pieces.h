// Takes values apart and puts them together again.
#pragma once

#include "legalizer/actions/actions.h"

// LLVM's getGCDType and getLCMType: the largest type that divides both, and the smallest that both
// divide. Each keeps the element of `original` where it can.
Type common_piece_type(Type original, Type other);
Type common_multiple_type(Type original, Type other);
// LLVM's getCoverTy: the smallest type of `original`'s elements that is a whole number of `piece`s.
Type covering_type(Type original, Type piece);

// A value as whole parts of one type, lowest first, then what is left over.
typedef struct {
    Type part_type;
    RegList parts;
    Type leftover_type; // NO_TYPE if nothing is left
    RegList leftovers;
} Split;

// One G_UNMERGE_VALUES into `count` new registers.
RegList build_parts(Builder *b, Reg whole, Type part_type, unsigned count);
Split build_split(Builder *b, Reg whole, Type part_type);
void build_join(Builder *b, Reg whole, const Split *split);
// The parts and then the leftovers, lowest first.
RegList split_pieces(Builder *b, const Split *split);
// Defines `whole` from pieces of the same types as those of `model`.
void build_join_like(Builder *b, Reg whole, const Split *model, RegList pieces);
// Vectors of `size` elements, and a shorter last one if need be.
RegList build_sub_vectors(Builder *b, Reg vector, unsigned size);
// Defines `vector` from vectors and single elements of any lengths.
void build_from_sub_vectors(Builder *b, Reg vector, RegList sub_vectors);
// Merges each run of `size` pieces into a value of `type`. Pieces past the last whole run stay out.
RegList build_groups(Builder *b, Type type, RegList pieces, unsigned size);

// Appends `whole` to `pieces`, cut into pieces of `piece_type`, which divides it.
void build_common_pieces(Builder *b, RegList *pieces, Type piece_type, Reg whole);
// Merges `pieces` of `piece_type` into parts of `part_type`, in place, padded as the extension
// `padding` would. Gives the type that the parts fill together.
Type build_padded_parts(Builder *b, Type whole_type, Type part_type, Type piece_type,
                        RegList *pieces, Opcode padding);
// Defines `whole` as the low end of `parts`, which fill `filled_type`.
void build_from_padded_parts(Builder *b, Reg whole, Type filled_type, RegList parts);

// The value as a scalar of its size; NO_REG for a pointer that has no integer form.
Reg build_as_scalar(Builder *b, Reg value);
// Is it a pointer that has no integer form?
bool is_non_integral_pointer(const Builder *b, Type type);
