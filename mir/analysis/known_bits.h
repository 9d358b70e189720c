// Which bits of a register are the same on every run. For a vector, in every element.
#pragma once

#include "mir/analysis/bit_facts.h"
#include "mir/core/function.h"

KnownBits reg_known_bits(const Function *function, Reg reg);
// For a target's callback, which passes on its own depth plus one.
KnownBits reg_known_bits_at_depth(const Function *function, Reg reg, unsigned depth);
// How many of the top bits are equal, at least 1.
unsigned reg_sign_bits(const Function *function, Reg reg);
unsigned reg_sign_bits_at_depth(const Function *function, Reg reg, unsigned depth);
// How many definitions deep both look. It is llc's depth, which shows in what gets simplified.
unsigned known_bits_depth_limit(const Function *function);
