// The table of ABI lowerings, and those that take only a few lines.
#include "targets/amdgpu/legalize/abi/abi.h"

#include "legalizer/actions/operands.h"
#include "targets/amdgpu/legalize/legalize.h"

// The stack pointer counts the bytes of a whole wave, and an address those of one lane.
static Outcome lower_stack_save(Builder *b, Instr *instr)
{
    build_op(b, G_AMDGPU_WAVE_ADDRESS, instr_result(instr), STACK_POINTER);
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
    Type wanted = intrinsic_name_has(instr, ".16x16x128.") ? I64 : I32;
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

const RuleProcedure amdgpu_abi_lowerings[] = {
    LOWERING(address_space_cast, "G_ADDRSPACE_CAST llvm.amdgcn.addrspacecast.nonnull"),
    LOWERING(buffer_access, "llvm.amdgcn.{raw.*, struct.*}"),
    LOWERING(buffer_descriptor, "llvm.amdgcn.make.buffer.rsrc"),
    LOWERING(cluster_input, "llvm.amdgcn.cluster.{id.*, workgroup.*}"),
    LOWERING(cooperative_access, "llvm.amdgcn.cooperative.atomic.*"),
    LOWERING(dead_value, "llvm.amdgcn.dead"),
    LOWERING(debug_trap, "G_DEBUGTRAP"),
    LOWERING(divergent_branch, "llvm.amdgcn.{if, else, loop}"),
    LOWERING(end_program, "G_TRAP"),
    LOWERING(global_address, "G_GLOBAL_VALUE"),
    LOWERING(grid_parameter, "llvm.r600.read.{ngroups.*, local.size.*}"),
    LOWERING(image_access, "llvm.amdgcn.image.*"),
    LOWERING(implicit_arguments, "llvm.amdgcn.implicitarg.ptr"),
    LOWERING(kernel_arguments, "llvm.amdgcn.kernarg.segment.ptr"),
    LOWERING(lane_operation,
             "llvm.amdgcn.{readlane, readfirstlane, writelane, permlane16, permlanex16, "
             "permlane64, set.inactive, set.inactive.chain.arg, mov.dpp8, update.dpp}"),
    LOWERING(named_register, "G_{READ_REGISTER, WRITE_REGISTER}"),
    LOWERING(
        preloaded_input,
        "llvm.amdgcn.{dispatch.ptr, dispatch.id, queue.ptr, implicit.buffer.ptr, lds.kernel.id}"),
    LOWERING(ray_intersection, "llvm.amdgcn.image.bvh.intersect.ray"),
    LOWERING(scalar_buffer_load, "llvm.amdgcn.s.buffer.load"),
    LOWERING(scalar_buffer_prefetch, "llvm.amdgcn.s.buffer.prefetch.data"),
    LOWERING(segment_test, "llvm.amdgcn.is.{shared, private}"),
    LOWERING(sparsity_index, "llvm.amdgcn.swmmac.*"),
    LOWERING(stack_save, "G_STACKSAVE"),
    LOWERING(trap, "G_TRAP"),
    LOWERING(wave_id, "llvm.amdgcn.wave.id"),
    LOWERING(wavefront_size, "llvm.amdgcn.wavefrontsize"),
    LOWERING(wide_ray_intersection, "llvm.amdgcn.image.{bvh.dual, bvh8}.intersect.ray"),
    LOWERING(workgroup_id, "llvm.amdgcn.workgroup.id.*"),
    LOWERING(workitem_id, "llvm.amdgcn.workitem.id.*"),
    {0},
};
