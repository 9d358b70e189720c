// The selections that patterns name after `call`. Each is a CustomSelection.
#pragma once

#include "targets/amdgpu/select/classes.h"

// copies.c
bool select_copy(Selector *s, Instr *instr);
bool select_phi(Selector *s, Instr *instr);
bool select_undef(Selector *s, Instr *instr);
bool select_whole_wave_copy(Selector *s, Instr *instr);
bool select_branch(Selector *s, Instr *instr);
bool select_function_call(Selector *s, Instr *instr);
bool select_whole_wave_return(Selector *s, Instr *instr);
bool select_end_of_control_flow(Selector *s, Instr *instr);
bool select_return_address(Selector *s, Instr *instr);
bool select_stack_restore(Selector *s, Instr *instr);

// resize.c
bool select_truncation(Selector *s, Instr *instr);
bool select_any_extension(Selector *s, Instr *instr);
bool select_extension(Selector *s, Instr *instr);

// tuples.c
bool select_merge(Selector *s, Instr *instr);
bool select_unmerge(Selector *s, Instr *instr);
bool select_extract(Selector *s, Instr *instr);
bool select_insert(Selector *s, Instr *instr);
bool select_constant_halves(Selector *s, Instr *instr);
bool select_low_half(Selector *s, Instr *instr);

// indexed.c
bool select_indexed_read(Selector *s, Instr *instr);
bool select_indexed_write(Selector *s, Instr *instr);

// arithmetic.c
bool select_add_with_unused_carry(Selector *s, Instr *instr);
bool select_wide_add(Selector *s, Instr *instr);
bool select_scalar_carry(Selector *s, Instr *instr);
bool select_pointer_mask(Selector *s, Instr *instr);

// truth_table.c
bool select_truth_table(Selector *s, Instr *instr);

// data_share.c
bool select_open_data_share(Selector *s, Instr *instr);
bool select_wave_sync(Selector *s, Instr *instr);
bool select_begin_lds_transfer(Selector *s, Instr *instr);

// images.c
bool select_image(Selector *s, Instr *instr);
bool select_ray_intersection(Selector *s, Instr *instr);

// intrinsics.c
bool select_unsupported(Selector *s, Instr *instr);
bool select_write_lane(Selector *s, Instr *instr);
bool select_whole_wave_start(Selector *s, Instr *instr);
bool select_ballot(Selector *s, Instr *instr);
bool select_relocated_constant(Selector *s, Instr *instr);
bool select_group_static_size(Selector *s, Instr *instr);

// REG_SEQUENCE of two halves of `bits` each.
void build_register_pair(Selector *s, Reg pair, Argument low, Argument high, unsigned bits);
// A pair whose high dword is undefined, for an instruction that wants an even register.
Reg build_padded_pair(Selector *s, Reg low, RegClassId dword_class, RegClassId pair_class);
