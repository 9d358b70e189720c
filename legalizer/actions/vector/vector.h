// The tables of the vector group's files, and what its files share.
#pragma once

#include "legalizer/actions/operands.h"
#include "legalizer/actions/pieces.h"

extern const ActionRow elementwise_actions[];
extern const ActionRow value_actions[];
extern const ActionRow phi_actions[];
extern const ActionRow merge_actions[];
extern const ActionRow unmerge_actions[];
extern const ActionRow subrange_actions[];
extern const ActionRow assemble_actions[];
extern const ActionRow element_actions[];
extern const ActionRow reduce_actions[];

// Defines `vector` from the results for the pieces that build_sub_vectors gave.
void build_from_element_pieces(Builder *b, Reg vector, RegList pieces);
// An index out of range gives the address of some other element.
Reg build_element_address(Builder *b, Reg base, Type vector, Reg index);
