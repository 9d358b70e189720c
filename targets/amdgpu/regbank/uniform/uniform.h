// The parts of the bank selector that goes by uniformity.
#pragma once

#include "mir/analysis/uniformity.h"
#include "targets/amdgpu/regbank/pieces.h"

extern const UniformityTarget amdgpu_uniformity;
// By register index: the masks that are held as numbers, and so are scalar whatever they come from.
const bool *find_numeric_lane_masks(const Function *function);

// Defines a scalar `result` from a vector value that is the same in all lanes.
void build_any_lane(Builder *b, Reg result, Reg value);
// The same for any value, of which it takes the first lane's.
Reg build_generic_first_lane(Builder *b, Reg value);
// Removes the conversions that the rules leave back to back.
void combine_bank_conversions(Builder *b);

// The rewrites that the rules name.
bool rewrite_mask_extension(Builder *b, Mapped *mapped);
bool rewrite_bit_extension(Builder *b, Mapped *mapped);
bool rewrite_long_extension(Builder *b, Mapped *mapped);
bool rewrite_mask_truncation(Builder *b, Mapped *mapped);
bool rewrite_bit_constant(Builder *b, Mapped *mapped);
bool rewrite_bit_phi(Builder *b, Mapped *mapped);
bool rewrite_in_halves(Builder *b, Mapped *mapped);
bool rewrite_long_sign_extension(Builder *b, Mapped *mapped);
bool rewrite_uniform_halves(Builder *b, Mapped *mapped);
bool rewrite_packed_integers(Builder *b, Mapped *mapped);
bool rewrite_packed_floats(Builder *b, Mapped *mapped);
bool rewrite_uniform_field(Builder *b, Mapped *mapped);
bool rewrite_divergent_field(Builder *b, Mapped *mapped);
bool rewrite_in_short_loads(Builder *b, Mapped *mapped);
bool rewrite_as_longer_load(Builder *b, Mapped *mapped);
bool rewrite_as_word_load(Builder *b, Mapped *mapped);
bool rewrite_divergent_buffer_load(Builder *b, Mapped *mapped);
bool rewrite_divergent_abs(Builder *b, Mapped *mapped);
bool rewrite_long_count(Builder *b, Mapped *mapped);
bool rewrite_long_product(Builder *b, Mapped *mapped);
bool rewrite_uniform_short_product(Builder *b, Mapped *mapped);
bool rewrite_divergent_short_product(Builder *b, Mapped *mapped);
bool rewrite_uniform_multiply_add(Builder *b, Mapped *mapped);
bool rewrite_element_by_selects(Builder *b, Mapped *mapped);
bool rewrite_element_in_halves(Builder *b, Mapped *mapped);
