// The calling convention and the stack frame. A frame holds, in this order: the arguments that came
// on the stack, the function's objects, its spills, and the registers that it saves.
#pragma once

#include "targets/amdgpu/codegen/pipeline/steps.h"

// convention.c
// Does it go back to a caller, who then wants some registers as they were?
bool returns_to_caller(const Function *function);
// The register that a placeholder such as $sp_reg stands for, or else the register itself.
Reg conventional_reg(const Function *function, Reg reg);
// Both are for one dword.
bool is_callee_saved(const Function *function, Reg reg);
bool is_kept_by_call(const RegMask *mask, Reg reg);
// How many registers of the file the function may use.
unsigned usable_count(const Function *function, RegFile file);
// Kept free for copies that accumulators cannot make directly.
Reg agpr_copy_vgpr(const Function *function);

// objects.c
bool has_frame_pointer(const Function *function);
// The register that the frame's offsets count from; NO_REG in an entry point, where it would be 0.
Reg frame_base(const Function *function);
// Gives the offset.
uint32_t add_to_frame(Function *function, uint64_t bytes, uint64_t align);
// Of one dword.
void build_stack_access(Selector *s, bool is_load, Argument data, Reg base, uint32_t offset);

// spills.c
unsigned new_spill_slot(Function *function, Reg reg);
void build_spill(Builder *b, Spill spill);
// SGPRs are kept in lanes of VGPRs, which count on from one VGPR to the next. Gives the first.
unsigned add_lanes(Function *function, unsigned count);
void build_lane_access(Selector *s, bool is_load, Argument scalar, unsigned lane);

// entry.c. False after a refusal.
bool set_up_scratch(Function *function);
