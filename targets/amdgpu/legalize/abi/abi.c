// The table of ABI lowerings, and those that take only a few lines.
#include "targets/amdgpu/legalize/abi/abi.h"

#include "legalizer/actions/operands.h"
#include "targets/amdgpu/legalize/legalize.h"

// The stack pointer counts the bytes of a whole wave, and an address those of one lane.
static Outcome lower_stack_save(Builder *b, Instr *instr)
{
    build_op(b, G_AMDGPU_WAVE_ADDRESS, instr_result(instr), amdgpu_sgprs(32, 1));
    return OUTCOME_REPLACED;
}

static Reg register_for_programs(const Builder *b, Text name)
{
    static const char *const anywhere[] = {"m0", "exec", "exec_lo", "exec_hi"};
    static const char *const flat_scratch[][2] = {{"flat_scratch", "flat_scr"},
                                                  {"flat_scratch_lo", "flat_scr_lo"},
                                                  {"flat_scratch_hi", "flat_scr_hi"}};
    for (size_t i = 0; i < COUNT_OF(anywhere); i++)
        if (text_is(name, anywhere[i]))
            return amdgpu_target.reg_named(name);
    for (size_t i = 0; i < COUNT_OF(flat_scratch); i++)
        if (text_is(name, flat_scratch[i][0]) && builds_for(b, FEATURE_FLAT_ADDRESS_SPACE))
            return amdgpu_target.reg_named(text_of(flat_scratch[i][1]));
    return NO_REG;
}

static Outcome lower_named_register(Builder *b, Instr *instr)
{
    bool reads = instr->opcode == G_READ_REGISTER;
    const Operand *naming = &instr->operands[reads ? 1 : 0];
    Reg value = instr_reg(instr, reads ? 0 : 1);
    Text name;
    if (naming->kind != OPERAND_METADATA || !metadata_string(naming->metadata, 0, &name))
        return OUTCOME_UNABLE;
    Reg physical = register_for_programs(b, name);
    if (!reg_is_valid(physical) || amdgpu_target.reg_bits(physical) != type_bits(type_of(b, value)))
        return OUTCOME_UNABLE;
    build_copy(b, reads ? value : physical, reads ? physical : value);
    return OUTCOME_REPLACED;
}

static Outcome lower_wavefront_size(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4="))
        return OUTCOME_UNABLE;
    build_constant(b, instr_result(instr), amdgpu_wave_size(b->function->subtarget));
    return OUTCOME_REPLACED;
}

static Outcome lower_dead_value(Builder *b, Instr *instr)
{
    for (unsigned i = 0; i < instr_result_count(instr); i++)
        build_undef(b, instr_reg(instr, i));
    return OUTCOME_REPLACED;
}

// The index of a sparse matrix is its last register, which it must fill.
static Outcome lower_sparsity_index(Builder *b, Instr *instr)
{
    Type wanted = intrinsic_name_has(instr, ".16x16x128.") ? S64 : S32;
    unsigned index = instr_explicit_count(instr) - 1;
    while (index > 0 && !operand_is_reg(&instr->operands[index]))
        index--;
    Type type = instr_type(instr, index);
    if (type_equal(type, wanted))
        return OUTCOME_LEGAL;
    if (index == 0 || !type_is_scalar(type) || type_bits(type) > type_bits(wanted))
        return OUTCOME_UNABLE;
    convert_source(b, instr, index, G_ANYEXT, wanted);
    return OUTCOME_SETTLED;
}

// The memory operand says all that makes the access special.
static Outcome lower_cooperative_access(Builder *b, Instr *instr)
{
    if (instr->memory_count != 1)
        return OUTCOME_UNABLE;
    if (intrinsic_has_shape(instr, "r=q*"))
        build_load(b, instr_result(instr), intrinsic_argument(instr, 0), instr->memory[0]);
    else if (intrinsic_has_shape(instr, "=qr*"))
        build_store(b, intrinsic_argument(instr, 1), intrinsic_argument(instr, 0),
                    instr->memory[0]);
    else
        return OUTCOME_UNABLE;
    return OUTCOME_REPLACED;
}

const CustomLowering amdgpu_abi_lowerings[] = {
    {"address_space_cast", lower_address_space_cast},
    {"buffer_access", lower_buffer_access},
    {"buffer_descriptor", lower_buffer_descriptor},
    {"cluster_input", lower_cluster_input},
    {"cooperative_access", lower_cooperative_access},
    {"dead_value", lower_dead_value},
    {"debug_trap", lower_debug_trap},
    {"divergent_branch", lower_divergent_branch},
    {"end_program", lower_end_program},
    {"global_address", lower_global_address},
    {"grid_parameter", lower_grid_parameter},
    {"image_access", lower_image_access},
    {"implicit_arguments", lower_implicit_arguments},
    {"kernel_arguments", lower_kernel_arguments},
    {"lane_operation", lower_lane_operation},
    {"named_register", lower_named_register},
    {"preloaded_input", lower_preloaded_input},
    {"scalar_buffer_load", lower_scalar_buffer_load},
    {"scalar_buffer_prefetch", lower_scalar_buffer_prefetch},
    {"segment_test", lower_segment_test},
    {"sparsity_index", lower_sparsity_index},
    {"stack_save", lower_stack_save},
    {"trap", lower_trap},
    {"wave_id", lower_wave_id},
    {"wavefront_size", lower_wavefront_size},
    {"workgroup_id", lower_workgroup_id},
    {"workitem_id", lower_workitem_id},
    {NULL, NULL},
};
