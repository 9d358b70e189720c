// AMDGPU's lowerings of addresses, control flow and intrinsics, and what they share.
#pragma once

#include "targets/amdgpu/legalize/abi/machine.h"
#include "targets/amdgpu/subtarget/address_space.h"

#define CONSTANT_POINTER pointer_type(SPACE_CONSTANT, 64)

// Where code object version 5 has these among a kernel's implicit arguments.
typedef enum {
    IMPLICIT_FIRST = 0,
    IMPLICIT_PRIVATE_BASE = 192,
    IMPLICIT_SHARED_BASE = 196,
    IMPLICIT_QUEUE_PTR = 200,
} ImplicitArgument;

// Where code object version 4 has the apertures in the queue's descriptor.
enum { QUEUE_SHARED_APERTURE = 0x40, QUEUE_PRIVATE_APERTURE = 0x44 };

// The virtual register that holds a physical one's value on entry.
Reg build_live_in(Builder *b, Reg physical, RegClassId reg_class, Type type);
// These two fail for an input that arrives on the stack.
bool build_input(Builder *b, Reg result, PreloadedInput input);
bool build_input_at(Builder *b, Reg result, InputLocation location, RegClassId reg_class,
                    Type type);
// From the start of the kernel's arguments.
int64_t implicit_argument_offset(const Function *function, ImplicitArgument argument);
// Loads from constant memory that is always there. `address` is a new register for the sum.
Reg build_constant_load(Builder *b, Dest dest, Reg address, Reg base, MemoryOperand memory);
MemoryOperand kernel_argument_memory(Type type, int64_t offset, uint64_t align);

Outcome lower_preloaded_input(Builder *b, Instr *instr);
Outcome lower_kernel_arguments(Builder *b, Instr *instr);
Outcome lower_implicit_arguments(Builder *b, Instr *instr);
Outcome lower_grid_parameter(Builder *b, Instr *instr);

Outcome lower_workitem_id(Builder *b, Instr *instr);
Outcome lower_workgroup_id(Builder *b, Instr *instr);
Outcome lower_cluster_input(Builder *b, Instr *instr);
Outcome lower_wave_id(Builder *b, Instr *instr);

Outcome lower_global_address(Builder *b, Instr *instr);
Outcome lower_address_space_cast(Builder *b, Instr *instr);
Outcome lower_segment_test(Builder *b, Instr *instr);

Outcome lower_divergent_branch(Builder *b, Instr *instr);
Outcome lower_trap(Builder *b, Instr *instr);
Outcome lower_end_program(Builder *b, Instr *instr);
Outcome lower_debug_trap(Builder *b, Instr *instr);

Outcome lower_lane_operation(Builder *b, Instr *instr);

// Gives a load's result a type that selection knows, and leaves the builder before the load.
void retype_buffer_result(Builder *b, Instr *load, Type memory_type);
// A vector of halves in the form in which a formatted store takes it.
Reg build_stored_halves(Builder *b, Reg halves);

Outcome lower_buffer_access(Builder *b, Instr *instr);
Outcome lower_image_access(Builder *b, Instr *instr);
Outcome lower_ray_intersection(Builder *b, Instr *instr);
Outcome lower_wide_ray_intersection(Builder *b, Instr *instr);
Outcome lower_buffer_descriptor(Builder *b, Instr *instr);
Outcome lower_scalar_buffer_load(Builder *b, Instr *instr);
Outcome lower_scalar_buffer_prefetch(Builder *b, Instr *instr);
