// The matchers that patterns name, as in mods(a). Each is a Matcher.
#pragma once

#include "targets/amdgpu/select/classes.h"

// modifiers.c: a source with the negations and absolute values folded into it.
bool match_mods(const Match *match, Group *group);
// The same, and a scalar register from under the modifiers is always copied to a vector one.
bool match_bus_mods(const Match *match, Group *group);
// For instructions that merely move bits, and so cannot stand in for a subtraction from zero.
bool match_exact_mods(const Match *match, Group *group);
// A source that is known to be no signaling NaN, and no denormal that should be flushed.
bool match_canonical_mods(const Match *match, Group *group);
// Two known faults: the modifiers of an integer source are lost, or end up in the clamp operand.
bool match_lost_mods(const Match *match, Group *group);
bool match_stray_mods(const Match *match, Group *group);
// Stands in for these where a form of the instruction has no modifiers.
bool match_as_is(const Match *match, Group *group);
// A source without its negation, and the modifier that stands for that.
bool match_negated(const Match *match, Group *group);
// A source that has nothing to fold.
bool match_no_mods(const Match *match, Group *group);
// A float that may be extended from a half, and one that must be.
bool match_mixed(const Match *match, Group *group);
bool match_extended(const Match *match, Group *group);
// The value whose high half this is.
bool match_high_half(const Match *match, Group *group);

// packed.c: a pair, with its negations and its choice of halves.
bool match_packed(const Match *match, Group *group);
bool match_dot_packed(const Match *match, Group *group);

// constants.c
// These four leave the register as it is.
bool match_constant_reg(const Match *match, Group *group);
bool match_all_ones(const Match *match, Group *group);
bool match_below_5(const Match *match, Group *group);
bool match_below_32(const Match *match, Group *group);
// The value of a constant whose negation is an inline constant, negated.
bool match_negated_inline(const Match *match, Group *group);
// The exponent of a double that is a power of two, or the negation of one, and no inline constant.
bool match_exponent(const Match *match, Group *group);
bool match_negative_exponent(const Match *match, Group *group);
// The number of ones in a mask of low bits.
bool match_mask_width(const Match *match, Group *group);
// A shift amount, without a mask that the hardware applies anyway.
bool match_amount16(const Match *match, Group *group);
bool match_amount32(const Match *match, Group *group);
bool match_amount64(const Match *match, Group *group);
bool match_mods_amount64(const Match *match, Group *group);

// Each address matcher also asks that the access go to memory that its instructions reach.
// flat_address.c
bool match_flat(const Match *match, Group *group);
bool match_global(const Match *match, Group *group);
bool match_global_base(const Match *match, Group *group);
bool match_flat_base(const Match *match, Group *group);
// These three take the pointer of an intrinsic, whatever its memory operand says.
bool match_any_flat(const Match *match, Group *group);
bool match_any_global(const Match *match, Group *group);
bool match_any_base(const Match *match, Group *group);
// A scalar base without a constant, which a load to local memory would add to both addresses.
bool match_lds_source_base(const Match *match, Group *group);
bool match_async_base(const Match *match, Group *group);
bool match_scratch(const Match *match, Group *group);
bool match_scratch_base(const Match *match, Group *group);
bool match_scratch_sum(const Match *match, Group *group);

// buffer_address.c
bool match_addr64(const Match *match, Group *group);
bool match_buffer_base(const Match *match, Group *group);
bool match_stack(const Match *match, Group *group);
bool match_stack_constant(const Match *match, Group *group);
// Operands of a buffer intrinsic: its scalar offset, and its cache policy with the swizzle bit.
bool match_buffer_offset(const Match *match, Group *group);
bool match_buffer_policy(const Match *match, Group *group);
// The same, for an atomic operation that gives the old value.
bool match_returning_policy(const Match *match, Group *group);

// ds_address.c
bool match_local(const Match *match, Group *group);
bool match_region(const Match *match, Group *group);
// For the instructions that access two halves.
bool match_local_halves(const Match *match, Group *group);
// The pointer of an intrinsic; and the base and the offset of a counter.
bool match_any_local(const Match *match, Group *group);
bool match_counter(const Match *match, Group *group);

// scalar_address.c
bool match_scalar_offset(const Match *match, Group *group);
bool match_scalar_literal(const Match *match, Group *group);
bool match_scalar_index(const Match *match, Group *group);
bool match_scalar_index_offset(const Match *match, Group *group);
bool match_scalar(const Match *match, Group *group);
// The offset of a scalar load from a buffer.
bool match_buffer_constant(const Match *match, Group *group);
bool match_buffer_literal(const Match *match, Group *group);
bool match_buffer_index(const Match *match, Group *group);

// matrix.c
// Flags of an intrinsic, as the modifiers of the source that they describe.
bool match_signedness(const Match *match, Group *group);
bool match_op_select(const Match *match, Group *group);
bool match_half_choice(const Match *match, Group *group);
// A tuple with the signs that all its elements share folded into it; the second for a factor.
bool match_matrix_mods(const Match *match, Group *group);
bool match_matrix_negation(const Match *match, Group *group);
// The inline constant that fills a tuple.
bool match_splat(const Match *match, Group *group);
// A sparse index, and the key of its byte, half or dword.
bool match_byte_key(const Match *match, Group *group);
bool match_half_key(const Match *match, Group *group);
bool match_word_key(const Match *match, Group *group);
