// Reads and prints machineFunctionInfo.
#include "mir/text/function_info.h"
#include "targets/amdgpu/subtarget/address_space.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/subtarget/function_info.h"
#include "targets/amdgpu/subtarget/spellings.h"

// With the fields that are only kept to be printed again.
typedef struct {
    FunctionInfo info;
    bool no_signed_zeros;
    bool is_memory_bound;
    bool needs_wave_limiter;
    bool has_spilled_sgprs;
    bool has_spilled_vgprs;
    uint32_t dispatch_sgprs;
    uint32_t dispatch_vgprs;
    uint32_t stack_argument_bytes;
    bool returns_void;
    uint32_t ps_input_address;
    uint32_t ps_input_enable;
    uint32_t max_cluster_dwords;
    uint32_t occupancy;
    RegList spill_vgprs;
    RegList whole_wave_regs;
    FrameReference scavenging_slot;
    Reg agpr_copy_reg;
    Reg long_branch_reg;
    uint32_t dynamic_vgpr_block_size;
    uint32_t dynamic_vgpr_scratch;
    uint32_t preloaded_sgprs;
    bool is_whole_wave;
    uint32_t least_agprs;
} FullInfo;

#define INFO(name, member, ...) FIELD(name, FullInfo, member, __VA_ARGS__)
#define MODE(name, member) FIELD(name, FloatMode, member, FIELD_BOOL, .fallback = true)

static const Field leading_fields[] = {
    INFO("explicitKernArgSize", info.explicit_kernarg_size, FIELD_UNSIGNED),
    INFO("maxKernArgAlign", info.max_kernarg_align, FIELD_ALIGN, .flags = FIELD_ALWAYS,
         .fallback = 1),
    INFO("ldsSize", info.lds_size, FIELD_UNSIGNED),
    INFO("gdsSize", info.gds_size, FIELD_UNSIGNED),
    INFO("dynLDSAlign", info.dynamic_lds_align, FIELD_ALIGN, .fallback = 1),
    INFO("isEntryFunction", info.is_entry_function, FIELD_BOOL),
    INFO("isChainFunction", info.is_chain_function, FIELD_BOOL),
    INFO("noSignedZerosFPMath", no_signed_zeros, FIELD_BOOL, .flags = FIELD_BEFORE_23),
    INFO("memoryBound", is_memory_bound, FIELD_BOOL),
    INFO("waveLimiter", needs_wave_limiter, FIELD_BOOL),
    INFO("hasSpilledSGPRs", has_spilled_sgprs, FIELD_BOOL),
    INFO("hasSpilledVGPRs", has_spilled_vgprs, FIELD_BOOL),
    INFO("numWaveDispatchSGPRs", dispatch_sgprs, FIELD_UNSIGNED),
    INFO("numWaveDispatchVGPRs", dispatch_vgprs, FIELD_UNSIGNED),
    INFO("scratchRSrcReg", info.scratch_resource_reg, FIELD_REG, .fallback = REG_PRIVATE_RSRC_REG),
    INFO("frameOffsetReg", info.frame_offset_reg, FIELD_REG, .fallback = REG_FP_REG),
    INFO("stackPtrOffsetReg", info.stack_pointer_reg, FIELD_REG, .fallback = REG_SP_REG),
    INFO("bytesInStackArgArea", stack_argument_bytes, FIELD_UNSIGNED),
    INFO("returnsVoid", returns_void, FIELD_BOOL, .fallback = true),
    {{0}},
};

static const char *const input_keys[INPUT_COUNT] = {"privateSegmentBuffer",
                                                    "dispatchPtr",
                                                    "queuePtr",
                                                    "kernargSegmentPtr",
                                                    "dispatchID",
                                                    "flatScratchInit",
                                                    "privateSegmentSize",
                                                    "firstKernArgPreloadReg",
                                                    "workGroupIDX",
                                                    "workGroupIDY",
                                                    "workGroupIDZ",
                                                    "workGroupInfo",
                                                    "LDSKernelId",
                                                    "privateSegmentWaveByteOffset",
                                                    "implicitArgPtr",
                                                    "implicitBufferPtr",
                                                    "workItemIDX",
                                                    "workItemIDY",
                                                    "workItemIDZ"};

#define INPUT_MASK                                                            \
    FIELD("mask", InputLocation, mask, FIELD_UNSIGNED, .flags = FIELD_IF_SET, \
          .fallback = UINT32_MAX)

static const Field register_input_fields[] = {
    FIELD("reg", InputLocation, reg, FIELD_REG, .flags = FIELD_REQUIRED), INPUT_MASK, {{0}}};
static const Field stack_input_fields[] = {
    FIELD("offset", InputLocation, stack_offset, FIELD_UNSIGNED, .flags = FIELD_REQUIRED),
    INPUT_MASK,
    {{0}}};

static const Field shader_fields[] = {
    INFO("psInputAddr", ps_input_address, FIELD_UNSIGNED),
    INFO("psInputEnable", ps_input_enable, FIELD_UNSIGNED),
    INFO("maxMemoryClusterDWords", max_cluster_dwords, FIELD_UNSIGNED, .fallback = 8),
    {{0}},
};

static const Field mode_fields[] = {
    MODE("ieee", ieee),
    MODE("dx10-clamp", dx10_clamp),
    MODE("fp32-input-denormals", fp32_input_denormals),
    MODE("fp32-output-denormals", fp32_output_denormals),
    MODE("fp64-fp16-input-denormals", fp64_fp16_input_denormals),
    MODE("fp64-fp16-output-denormals", fp64_fp16_output_denormals),
    {{0}},
};

static const Field middle_fields[] = {
    INFO("highBitsOf32BitAddress", info.high_bits_of_32bit_address, FIELD_UNSIGNED),
    INFO("occupancy", occupancy, FIELD_UNSIGNED),
    {{0}},
};

static const Field trailing_fields[] = {
    INFO("scavengeFI", scavenging_slot, FIELD_FRAME, .flags = FIELD_IF_SET),
    INFO("vgprForAGPRCopy", agpr_copy_reg, FIELD_REG),
    INFO("sgprForEXECCopy", info.exec_copy_reg, FIELD_REG),
    INFO("longBranchReservedReg", long_branch_reg, FIELD_REG),
    INFO("hasInitWholeWave", info.has_init_whole_wave, FIELD_BOOL),
    INFO("dynamicVGPRBlockSize", dynamic_vgpr_block_size, FIELD_UNSIGNED, .flags = FIELD_BEFORE_23),
    INFO("dynamicVGPRBlockSize", dynamic_vgpr_block_size, FIELD_UNSIGNED,
         .flags = FIELD_SINCE_23 | FIELD_ALWAYS),
    INFO("scratchReservedForDynamicVGPRs", dynamic_vgpr_scratch, FIELD_UNSIGNED),
    INFO("numKernargPreloadSGPRs", preloaded_sgprs, FIELD_UNSIGNED),
    INFO("isWholeWaveFunction", is_whole_wave, FIELD_BOOL),
    INFO("minNumAGPRs", least_agprs, FIELD_UNSIGNED, .flags = FIELD_SINCE_23,
         .fallback = UINT32_MAX),
    {{0}},
};

static bool input_fits(PreloadedInput input, Reg reg)
{
    bool is_pointer = (input >= INPUT_DISPATCH_PTR && input <= INPUT_FLAT_SCRATCH_INIT) ||
                      input == INPUT_IMPLICIT_ARG_PTR || input == INPUT_IMPLICIT_BUFFER_PTR;
    if (input == INPUT_PRIVATE_SEGMENT_BUFFER)
        return amdgpu_class_contains(CLASS_SGPR_128, reg);
    if (input >= INPUT_WORKITEM_ID_X)
        return amdgpu_class_contains(CLASS_VGPR_32, reg);
    if (input == INPUT_FIRST_KERNARG_PRELOAD && amdgpu_class_contains(CLASS_SGPR_64, reg))
        return true;
    return amdgpu_class_contains(is_pointer ? CLASS_SREG_64 : CLASS_SGPR_32, reg);
}

static void read_inputs(Mapping *owner, FunctionInfo *info)
{
    Mapping inputs = mapping_child(owner, "argumentInfo");
    for (PreloadedInput i = 0; i < INPUT_COUNT; i++) {
        Mapping mapping = mapping_child(&inputs, input_keys[i]);
        if (!mapping.node)
            continue;
        const YamlNode *reg = yaml_tree_find(mapping.node, "reg");
        info->inputs[i] = (InputLocation){.is_present = true};
        mapping_read_fields(&mapping, reg ? register_input_fields : stack_input_fields,
                            &info->inputs[i]);
        mapping_close(&mapping);
        if (reg && !input_fits(i, info->inputs[i].reg))
            node_fail(owner->parser, reg, "incorrect register class for field");
    }
    mapping_close(&inputs);
}

// A processor without the first two modes keeps the calling convention's.
static void read_mode(Mapping *owner, FloatMode *mode)
{
    const Function *function = owner->parser->function;
    Mapping mapping = mapping_child(owner, "mode");
    mapping_read_fields(&mapping, mode_fields, mode);
    mapping_close(&mapping);
    if (has_feature(function->subtarget, FEATURE_FIXED_IEEE_MODE)) {
        mode->ieee = !amdgpu_is_shader(function->ir);
        mode->dx10_clamp = true;
    }
}

// Instructions are written with the 64-lane register even where a wave has 32.
static void narrow_implicit_vcc(Function *function)
{
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTR(instr, block)
            for (unsigned i = instr->operand_count; instr->opcode != OP_INLINEASM && i-- > 0 &&
                                                    operand_is_implicit(&instr->operands[i]);)
                if (instr_reg(instr, i).id == REG_VCC)
                    instr_set_reg(instr, i, (Reg){REG_VCC_LO});
    }
}

// What llc works out for itself once it has read the fields.
static void complete_info(Function *function, FullInfo *full)
{
    const Subtarget *subtarget = function->subtarget;
    // llc ignores what the document says of these two.
    full->info.is_chain_function = false;
    full->dynamic_vgpr_block_size =
        amdgpu_number_attribute(function->ir, "amdgpu-dynamic-vgpr-block-size");
    if (full->occupancy == 0)
        full->occupancy = amdgpu_best_occupancy(function);
    // Without a direct move between AGPRs, a copy passes through a VGPR.
    if (!reg_is_valid(full->agpr_copy_reg) && has_feature(subtarget, FEATURE_MAI_INSTS) &&
        !has_feature(subtarget, FEATURE_GFX90A_INSTS))
        full->agpr_copy_reg = amdgpu_last_usable_vgpr(function);
    if (amdgpu_wave_size(subtarget) == 32)
        narrow_implicit_vcc(function);
}

// The document overrides what the IR function implies, also by leaving a field out. Only the inputs
// are merged.
static void read_info(Mapping *mapping, bool has_document)
{
    Parser *parser = mapping->parser;
    Function *function = parser->function;
    FullInfo *full = ARENA_NEW(function->arena, FullInfo);
    FunctionInfo *info = function->target_info = &full->info;
    amdgpu_set_up_function_info(function, info);
    info->is_entry_function = false;
    mapping_read_fields(mapping, leading_fields, full);
    read_inputs(mapping, info);
    mapping_read_fields(mapping, shader_fields, full);
    read_mode(mapping, &info->mode);
    mapping_read_fields(mapping, middle_fields, full);
    full->spill_vgprs = node_regs(parser, mapping_take(mapping, "spillPhysVGPRs"));
    full->whole_wave_regs = node_regs(parser, mapping_take(mapping, "wwmReservedRegs"));
    mapping_read_fields(mapping, trailing_fields, full);

    if (!has_document)
        amdgpu_set_up_function_info(function, info);
    complete_info(function, full);
}

static bool same_location(const InputLocation *a, const InputLocation *b)
{
    return a->is_present == b->is_present && reg_equal(a->reg, b->reg) &&
           a->stack_offset == b->stack_offset && a->mask == b->mask;
}

static void print_inputs(Printer *printer, const FunctionInfo *info)
{
    FunctionInfo implied = {0};
    if (printer->options.brief)
        amdgpu_set_up_function_info(printer->function, &implied);
    yaml_open(&printer->yaml, TEXT("argumentInfo"), NEST_MAPPING);
    for (PreloadedInput i = 0; i < INPUT_COUNT; i++) {
        const InputLocation *input = &info->inputs[i];
        if (!input->is_present || same_location(input, &implied.inputs[i]))
            continue;
        yaml_open(&printer->yaml, text_of(input_keys[i]), NEST_FLOW_MAPPING);
        print_fields(printer, reg_is_valid(input->reg) ? register_input_fields : stack_input_fields,
                     input);
        yaml_close(&printer->yaml, true);
    }
    yaml_close(&printer->yaml, false);
}

static void print_info(Printer *printer)
{
    FullInfo full = *(const FullInfo *)printer->function->target_info;
    if (printer->options.brief && full.occupancy == amdgpu_best_occupancy(printer->function))
        full.occupancy = 0;
    print_fields(printer, leading_fields, &full);
    print_inputs(printer, &full.info);
    print_fields(printer, shader_fields, &full);
    yaml_open(&printer->yaml, TEXT("mode"), NEST_MAPPING);
    print_fields(printer, mode_fields, &full.info.mode);
    yaml_close(&printer->yaml, false);
    print_fields(printer, middle_fields, &full);
    print_reg_list(printer, TEXT("spillPhysVGPRs"), full.spill_vgprs, NEST_LIST, false);
    print_reg_list(printer, TEXT("wwmReservedRegs"), full.whole_wave_regs, NEST_LIST, false);
    print_fields(printer, trailing_fields, &full);
}

static unsigned base_address_space(MemoryBaseKind kind)
{
    if (kind == BASE_STACK || kind == BASE_STACK_OBJECT)
        return SPACE_PRIVATE;
    return kind == BASE_TARGET_CUSTOM ? SPACE_FLAT : SPACE_CONSTANT;
}

const FunctionInfoFormat amdgpu_function_info_format = {
    .read = read_info,
    .print = print_info,
    .base_address_space = base_address_space,
    .custom_base_names = (const char *const[]){"GWSResource", NULL},
    .parse_mnemonic = amdgpu_parse_mnemonic,
    .put_mnemonic = amdgpu_put_mnemonic,
    .put_asm_class = amdgpu_put_asm_class,
    .asm_class_named = amdgpu_asm_class_named,
};
