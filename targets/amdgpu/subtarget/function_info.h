// AMDGPU's machineFunctionInfo, as far as passes read or change it.
#pragma once

#include "mir/core/module.h"
#include "mir/support/map.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

// Where the calling convention has these.
#define RETURN_ADDRESS amdgpu_sgprs(30, 2)
#define STACK_POINTER amdgpu_sgprs(32, 1)
#define FRAME_POINTER amdgpu_sgprs(33, 1)

enum { STACK_ALIGN = 16 };

// The values that the hardware or the caller leaves in registers, in the order that MIR lists them.
typedef enum {
    INPUT_PRIVATE_SEGMENT_BUFFER,
    INPUT_DISPATCH_PTR,
    INPUT_QUEUE_PTR,
    INPUT_KERNARG_SEGMENT_PTR,
    INPUT_DISPATCH_ID,
    INPUT_FLAT_SCRATCH_INIT,
    INPUT_PRIVATE_SEGMENT_SIZE,
    INPUT_FIRST_KERNARG_PRELOAD,
    INPUT_WORKGROUP_ID_X,
    INPUT_WORKGROUP_ID_Y,
    INPUT_WORKGROUP_ID_Z,
    INPUT_WORKGROUP_INFO,
    INPUT_LDS_KERNEL_ID,
    INPUT_PRIVATE_SEGMENT_WAVE_BYTE_OFFSET,
    INPUT_IMPLICIT_ARG_PTR,
    INPUT_IMPLICIT_BUFFER_PTR,
    INPUT_WORKITEM_ID_X,
    INPUT_WORKITEM_ID_Y,
    INPUT_WORKITEM_ID_Z,
    INPUT_COUNT
} PreloadedInput;

typedef struct {
    bool is_present;
    Reg reg; // NO_REG for one on the stack
    uint32_t stack_offset;
    uint32_t mask; // UINT32_MAX for the whole register
} InputLocation;

// A denormal flag is true where denormals are kept, and false where they are flushed.
typedef struct {
    bool ieee;
    bool dx10_clamp;
    bool fp32_input_denormals;
    bool fp32_output_denormals;
    bool fp64_fp16_input_denormals;
    bool fp64_fp16_output_denormals;
} FloatMode;

// Of inputs or of results. Halves share their mode with doubles.
static inline bool mode_keeps_denormals(const FloatMode *mode, unsigned bits)
{
    return bits == 32 ? mode->fp32_input_denormals || mode->fp32_output_denormals
                      : mode->fp64_fp16_input_denormals || mode->fp64_fp16_output_denormals;
}

typedef struct {
    uint64_t explicit_kernarg_size;
    uint64_t max_kernarg_align;
    uint64_t lds_size;
    uint64_t gds_size;
    uint64_t dynamic_lds_align;
    bool is_entry_function;
    bool is_chain_function;
    bool has_init_whole_wave;
    Reg scratch_resource_reg;
    Reg frame_offset_reg;
    Reg stack_pointer_reg;
    Reg exec_copy_reg;
    InputLocation inputs[INPUT_COUNT];
    FloatMode mode;
    uint32_t high_bits_of_32bit_address;

    // Not in the text: where passes have put variables of local and region memory.
    uint64_t static_lds_size;
    uint64_t static_gds_size;
    Map variable_offsets;
    // Not in the text either: the stack frame so far, and the lanes of VGPRs that hold SGPRs.
    bool has_accumulators;
    uint32_t frame_bytes;
    uint32_t spilled_sgprs;
    RegList lane_vgprs;
} FunctionInfo;

extern const FunctionInfoFormat amdgpu_function_info_format;

static inline FunctionInfo *amdgpu_function_info(const Function *function)
{
    return function->target_info;
}

static inline bool function_has(const Function *function, FeatureId feature)
{
    return has_feature(function->subtarget, feature);
}

// The opcode of a scalar instruction on a lane mask: MASK_OP(function, S_AND).
#define MASK_OP(function, name) \
    (function_has(function, FEATURE_WAVEFRONTSIZE32) ? OP_##name##_B32 : OP_##name##_B64)

// amdgpu_kernel or spir_kernel.
bool amdgpu_is_kernel(const IrValue *function);
// One of the graphics calling conventions, amdgpu_cs among them.
bool amdgpu_is_shader(const IrValue *function);
bool amdgpu_is_chain_function(const IrValue *function);
// By its calling convention, whatever machineFunctionInfo says.
bool is_entry_point(const Function *function);
// The largest work-item id in dimension 0, 1 or 2.
unsigned amdgpu_max_workitem_id(const Function *function, unsigned dimension);
unsigned amdgpu_code_object_version(const Function *function);
// The most waves that can run on a SIMD, as far as workgroup size and local memory decide.
uint32_t amdgpu_best_occupancy(const Function *function);
// The same for a function that names this many registers.
uint32_t amdgpu_occupancy(const Function *function, unsigned sgprs, unsigned vgprs, unsigned agprs);
// How many vector registers leave room for as many waves as the function must be able to run. From
// gfx90a on, that is for VGPRs and AGPRs together.
unsigned amdgpu_vgpr_budget(const Function *function);
// Fills in what the calling convention implies.
void amdgpu_set_up_function_info(const Function *function, FunctionInfo *info);
// The bytes that a workgroup can address.
uint64_t amdgpu_local_memory_size(const Subtarget *subtarget);
Reg amdgpu_last_usable_vgpr(const Function *function);
// The number that an attribute begins with, or 0.
uint32_t amdgpu_number_attribute(const IrValue *function, const char *name);
