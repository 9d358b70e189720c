// What follows for a function from its calling convention, its attributes and the processor.
#include "targets/amdgpu/subtarget/function_info.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

enum { MAX_WORKGROUP_SIZE = 1024, DEFAULT_CODE_OBJECT_VERSION = 6 };

typedef struct {
    uint64_t min;
    uint64_t max;
} SizeRange;

static bool has_convention(const IrValue *function, const char *name)
{
    return text_is(function->calling_convention, name);
}

static bool is_graphics_stage(const IrValue *function)
{
    static const char *const stages[] = {"amdgpu_vs", "amdgpu_ls", "amdgpu_hs",
                                         "amdgpu_es", "amdgpu_gs", "amdgpu_ps"};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        if (has_convention(function, stages[i]))
            return true;
    return false;
}

bool amdgpu_is_chain_function(const IrValue *function)
{
    return text_starts_with(function->calling_convention, "amdgpu_cs_chain");
}

bool amdgpu_is_kernel(const IrValue *function)
{
    return has_convention(function, "amdgpu_kernel") || has_convention(function, "spir_kernel");
}

bool amdgpu_is_shader(const IrValue *function)
{
    return is_graphics_stage(function) ||
           text_starts_with(function->calling_convention, "amdgpu_cs");
}

bool is_entry_point(const Function *function)
{
    return amdgpu_is_kernel(function->ir) || amdgpu_is_shader(function->ir);
}

uint32_t amdgpu_number_attribute(const IrValue *function, const char *name)
{
    Text value;
    uint64_t number = 0;
    bool is_number =
        ir_attribute(function, name, &value) && text_to_unsigned(text_split(&value, ','), &number);
    return is_number ? (uint32_t)number : 0;
}

static SizeRange workgroup_sizes(const Function *function)
{
    SizeRange asked = {0};
    Text value;
    if (ir_attribute(function->ir, "amdgpu-flat-work-group-size", &value) &&
        text_to_unsigned(text_trim(text_split(&value, ',')), &asked.min) &&
        text_to_unsigned(text_trim(value), &asked.max) && asked.min >= 1 &&
        asked.min <= asked.max && asked.max <= MAX_WORKGROUP_SIZE)
        return asked;
    bool is_one_wave = is_graphics_stage(function->ir);
    return (SizeRange){1, is_one_wave ? amdgpu_wave_size(function->subtarget) : MAX_WORKGROUP_SIZE};
}

unsigned amdgpu_max_workitem_id(const Function *function, unsigned dimension)
{
    const Metadata *required = ir_attachment(function->ir, "reqd_work_group_size");
    WideInt size;
    if (required && metadata_integer(required, 2, &size) &&
        metadata_integer(required, dimension, &size))
        return (unsigned)wide_word(size, 0) - 1;
    return (unsigned)workgroup_sizes(function).max - 1;
}

unsigned amdgpu_code_object_version(const Function *function)
{
    int64_t flag = 0;
    if (module_flag(function->module, "amdhsa_code_object_version", &flag))
        return (unsigned)flag / 100;
    unsigned option = module_options(function->module)->code_object_version;
    return option ? option : DEFAULT_CODE_OBJECT_VERSION;
}

// What one compute unit, or one pair that works together, has room for.
typedef struct {
    uint64_t simds;
    uint64_t waves_per_simd;
    uint64_t barriers;
    uint64_t local_bytes;
} ComputeUnit;

uint64_t amdgpu_local_memory_size(const Subtarget *subtarget)
{
    if (has_feature(subtarget, FEATURE_ADDRESSABLELOCALMEMORYSIZE327680))
        return 327680;
    if (has_feature(subtarget, FEATURE_ADDRESSABLELOCALMEMORYSIZE163840))
        return 163840;
    return has_feature(subtarget, FEATURE_ADDRESSABLELOCALMEMORYSIZE65536) ? 65536 : 32768;
}

static ComputeUnit compute_unit(const Subtarget *subtarget)
{
    ComputeUnit unit = {4, 10, 16, amdgpu_local_memory_size(subtarget)};
    if (has_feature(subtarget, FEATURE_GFX90A_INSTS) &&
        !has_feature(subtarget, FEATURE_GFX10_INSTS))
        unit.waves_per_simd = 8;
    if (!has_feature(subtarget, FEATURE_GFX10_INSTS))
        return unit;
    unit.waves_per_simd = has_feature(subtarget, FEATURE_GFX10_3_INSTS) ? 16 : 20;
    if (has_feature(subtarget, FEATURE_CUMODE)) {
        unit.simds = has_feature(subtarget, FEATURE_GFX1250_INSTS) ? 4 : 2;
    } else {
        unit.barriers *= 2;
        unit.local_bytes *= 2;
    }
    return unit;
}

static uint64_t resident_groups(ComputeUnit unit, uint64_t waves_per_group, uint64_t local_bytes)
{
    uint64_t groups = MIN(unit.simds * unit.waves_per_simd / waves_per_group,
                          unit.local_bytes / MAX(local_bytes, 1));
    return waves_per_group > 1 ? MIN(groups, unit.barriers) : groups;
}

// llc tries only the smallest and the largest workgroup. If the smallest does better, its groups
// may grow into the slots that are left.
uint32_t amdgpu_best_occupancy(const Function *function)
{
    ComputeUnit unit = compute_unit(function->subtarget);
    SizeRange sizes = workgroup_sizes(function);
    uint64_t local_bytes = amdgpu_function_info(function)->lds_size;
    uint64_t fewest = divide_ceil(sizes.min, amdgpu_wave_size(function->subtarget));
    uint64_t most = divide_ceil(sizes.max, amdgpu_wave_size(function->subtarget));
    uint64_t small_groups = resident_groups(unit, fewest, local_bytes);
    uint64_t waves = most * resident_groups(unit, most, local_bytes);
    if (small_groups * fewest > waves)
        waves = small_groups *
                MAX(fewest, MIN(unit.simds * unit.waves_per_simd / small_groups, most - 1));
    return (uint32_t)MAX(divide_ceil(waves, unit.simds), 1);
}

// The vector registers of one lane of a SIMD, which waves take in granules.
typedef struct {
    unsigned count;
    unsigned granule;
} VectorFile;

static VectorFile vector_file(const Subtarget *subtarget)
{
    if (!has_feature(subtarget, FEATURE_GFX10_INSTS))
        return has_feature(subtarget, FEATURE_GFX90A_INSTS) ? (VectorFile){512, 8}
                                                            : (VectorFile){256, 4};
    unsigned scale = 64 / amdgpu_wave_size(subtarget);
    if (has_feature(subtarget, FEATURE_ALLOCATE1_5XVGPRS))
        return (VectorFile){768 * scale, 12 * scale};
    return (VectorFile){512 * scale,
                        (has_feature(subtarget, FEATURE_GFX10_3_INSTS) ? 8 : 4) * scale};
}

static unsigned waves_by_sgprs(const Subtarget *subtarget, unsigned sgprs)
{
    enum { VCC_SGPRS = 2 };
    if (has_feature(subtarget, FEATURE_FIXED_SGPR_SHARE))
        return UINT32_MAX;
    return has_feature(subtarget, FEATURE_GFX8_INSTS)
               ? 800 / (sgprs + VCC_SGPRS)
               : 512 / (unsigned)round_up(sgprs + VCC_SGPRS, 8);
}

uint32_t amdgpu_occupancy(const Function *function, unsigned sgprs, unsigned vgprs, unsigned agprs)
{
    const Subtarget *subtarget = function->subtarget;
    VectorFile file = vector_file(subtarget);
    bool is_shared = agprs && has_feature(subtarget, FEATURE_GFX90A_INSTS);
    uint64_t count = is_shared ? round_up(vgprs, 4) + agprs : MAX(MAX(vgprs, agprs), 1);
    unsigned waves =
        MIN(file.count / (unsigned)round_up(count, file.granule), waves_by_sgprs(subtarget, sgprs));
    return MAX(MIN(waves, amdgpu_best_occupancy(function)), 1);
}

static unsigned vgpr_share(const Function *function, VectorFile file)
{
    ComputeUnit unit = compute_unit(function->subtarget);
    uint64_t waves = divide_ceil(workgroup_sizes(function).max,
                                 amdgpu_wave_size(function->subtarget) * unit.simds);
    uint64_t asked = amdgpu_number_attribute(function->ir, "amdgpu-waves-per-eu");
    if (asked <= unit.waves_per_simd)
        waves = MAX(waves, asked);
    uint64_t count = file.count / waves / file.granule * file.granule;
    asked = amdgpu_number_attribute(function->ir, "amdgpu-num-vgpr");
    return (unsigned)(asked > 0 ? MIN(asked, count) : count);
}

unsigned amdgpu_vgpr_budget(const Function *function)
{
    return vgpr_share(function, vector_file(function->subtarget));
}

// As in llc, the file has 256 registers whatever the GPU.
Reg amdgpu_last_usable_vgpr(const Function *function)
{
    return amdgpu_vgprs(vgpr_share(function, (VectorFile){256, 4}) - 1, 1);
}

static void place_input(FunctionInfo *info, PreloadedInput input, Reg reg, uint32_t mask)
{
    info->inputs[input] = (InputLocation){.is_present = true, .reg = reg, .mask = mask};
}

// Where a caller leaves the inputs for a function that is no kernel or shader.
static void place_caller_inputs(FunctionInfo *info)
{
    static const struct {
        PreloadedInput input;
        unsigned dwords;
    } scalars[] = {
        {INPUT_PRIVATE_SEGMENT_BUFFER, 4}, {INPUT_DISPATCH_PTR, 2},   {INPUT_QUEUE_PTR, 2},
        {INPUT_IMPLICIT_ARG_PTR, 2},       {INPUT_DISPATCH_ID, 2},    {INPUT_WORKGROUP_ID_X, 1},
        {INPUT_WORKGROUP_ID_Y, 1},         {INPUT_WORKGROUP_ID_Z, 1}, {INPUT_LDS_KERNEL_ID, 1}};
    for (unsigned i = 0, next = 0; i < COUNT_OF(scalars); next += scalars[i++].dwords)
        place_input(info, scalars[i].input, amdgpu_sgprs(next, scalars[i].dwords), UINT32_MAX);
    for (unsigned i = 0; i < 3; i++)
        place_input(info, INPUT_WORKITEM_ID_X + i, amdgpu_vgprs(31, 1), 0x3ffU << (10 * i));
}

static void set_up_callee(FunctionInfo *info, const Function *function)
{
    info->frame_offset_reg = FRAME_POINTER;
    info->stack_pointer_reg = STACK_POINTER;
    if (!info->is_chain_function &&
        !text_starts_with(function->ir->calling_convention, "amdgpu_gfx"))
        place_caller_inputs(info);
    if (!has_flat_scratch(function->subtarget) || info->is_chain_function) {
        info->scratch_resource_reg = amdgpu_sgprs(info->is_chain_function ? 48 : 0, 4);
        place_input(info, INPUT_PRIVATE_SEGMENT_BUFFER, info->scratch_resource_reg, UINT32_MAX);
    }
}

void amdgpu_set_up_function_info(const Function *function, FunctionInfo *info)
{
    const IrValue *ir = function->ir;
    info->is_chain_function = amdgpu_is_chain_function(ir);
    info->is_entry_function =
        amdgpu_is_kernel(ir) || (amdgpu_is_shader(ir) && !info->is_chain_function);
    info->mode.ieee = !amdgpu_is_shader(ir);
    if (!info->is_entry_function)
        set_up_callee(info, function);
}
