// The conditions that patterns name after `if`.
#pragma once

#include "targets/amdgpu/select/classes.h"

// Of the root's first operand.
bool has_bits_within(const Match *match, unsigned bits);
bool is_unused(const Match *match);
bool is_used_once(const Match *match);
bool fills_lane_mask(const Match *match);
bool has_no_nans(const Match *match);
// The root's second result is a lane mask, and is unused.
bool carries_by_lane(const Match *match);
bool drops_carry(const Match *match);

bool has_bits(const Match *match, const Group *value, unsigned bits);
bool is_mask(const Match *match, const Group *value);
bool is_inline64(const Match *match, const Group *constant);
// One vector instruction may read these three.
bool fits_bus(const Match *match, const Group *a, const Group *b, const Group *c);

// The second also speaks for halves.
bool keeps_denormals32(const Match *match);
bool keeps_denormals64(const Match *match);

// The access neither extends nor truncates. As in llc, an atomic one must also be of integers.
bool is_whole(const Match *match);
bool is_atomic(const Match *match);
// Can the processor do this atomic operation on floats in flat or global memory?
bool has_float_atomic(const Match *match);
bool moves_bytes(const Match *match, unsigned count);
bool is_aligned(const Match *match, unsigned bytes);
// A scalar load that may cross a page, on a processor that may then run it again.
bool may_be_replayed(const Match *match);
bool uses_flat_scratch(const Match *match);
