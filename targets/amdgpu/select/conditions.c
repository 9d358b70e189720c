// The conditions that patterns name after `if`.
#include "targets/amdgpu/select/conditions.h"

#include "targets/amdgpu/select/matchers/address.h"
#include "targets/amdgpu/select/reserved.h"
#include "targets/amdgpu/subtarget/function_info.h"

bool has_bits_within(const Match *match, unsigned bits)
{
    return type_bits(instr_type(match->root, 0)) <= bits;
}

bool is_unused(const Match *match)
{
    return !reg_is_used(match->function, instr_result(match->root));
}

bool is_used_once(const Match *match)
{
    return reg_only_use(match->function, instr_result(match->root)) != NULL;
}

bool fills_lane_mask(const Match *match)
{
    return type_bits(instr_type(match->root, 0)) == amdgpu_wave_size(match->subtarget);
}

bool has_no_nans(const Match *match)
{
    return match->root->flags & FLAG_NNAN;
}

bool carries_by_lane(const Match *match)
{
    return is_lane_mask(match->function, instr_reg(match->root, 1));
}

bool drops_carry(const Match *match)
{
    return !reg_is_used(match->function, instr_reg(match->root, 1));
}

bool has_bits(const Match *match, const Group *value, unsigned bits)
{
    return type_bits(reg_type(match->function, group_reg(value))) == bits;
}

bool is_mask(const Match *match, const Group *value)
{
    return is_lane_mask(match->function, group_reg(value));
}

bool is_inline64(const Match *match, const Group *constant)
{
    return isa_is_inline_constant(match->subtarget, VALUE_I64, constant->arguments[0].operand.imm);
}

// As in llc, a register that is read twice counts twice.
bool fits_bus(const Match *match, const Group *a, const Group *b, const Group *c)
{
    const Function *function = match->function;
    unsigned scalars = (unsigned)is_sgpr(function, group_reg(a)) + is_sgpr(function, group_reg(b)) +
                       is_sgpr(function, group_reg(c));
    return scalars <= isa_constant_bus_limit(match->subtarget, OP_V_ADD3_U32_e64);
}

bool keeps_denormals32(const Match *match)
{
    FloatMode mode = amdgpu_function_info(match->function)->mode;
    return mode.fp32_input_denormals || mode.fp32_output_denormals;
}

bool keeps_denormals64(const Match *match)
{
    FloatMode mode = amdgpu_function_info(match->function)->mode;
    return mode.fp64_fp16_input_denormals || mode.fp64_fp16_output_denormals;
}

bool is_whole(const Match *match)
{
    Type type = instr_type(match->root, 0);
    if (!moves_bytes(match, type_bytes(type)))
        return false;
    return !is_atomic(match) || type_is_scalar(type) ||
           (type_equal(type_element(type), S32) && accessed_space(match) <= SPACE_GLOBAL);
}

bool is_atomic(const Match *match)
{
    return match->root->memory_count == 1 && memory_is_atomic(match->root->memory[0]);
}

static FeatureId float_atomic_feature(const Match *match, bool is_flat)
{
    Type type = instr_type(match->root, 0);
    if (match->root->opcode != G_ATOMICRMW_FADD && type_bits(type) == 64)
        return is_flat ? FEATURE_ATOMIC_FMIN_FMAX_FLAT_F64 : FEATURE_ATOMIC_FMIN_FMAX_GLOBAL_F64;
    if (match->root->opcode != G_ATOMICRMW_FADD)
        return is_flat ? FEATURE_ATOMIC_FMIN_FMAX_FLAT_F32 : FEATURE_ATOMIC_FMIN_FMAX_GLOBAL_F32;
    if (type_bits(type) == 64)
        return FEATURE_FLAT_BUFFER_GLOBAL_FADD_F64_INST;
    if (is_flat)
        return type_is_vector(type) ? FEATURE_ATOMIC_FLAT_PK_ADD_16_INSTS
                                    : FEATURE_FLAT_ATOMIC_FADD_F32_INST;
    if (!type_is_vector(type))
        return is_unused(match) ? FEATURE_ATOMIC_FADD_NO_RTN_INSTS : FEATURE_ATOMIC_FADD_RTN_INSTS;
    return is_unused(match) && has_feature(match->subtarget,
                                           FEATURE_ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_NO_RTN_INSTS)
               ? FEATURE_ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_NO_RTN_INSTS
               : FEATURE_ATOMIC_BUFFER_GLOBAL_PK_ADD_F16_INSTS;
}

bool has_float_atomic(const Match *match)
{
    return has_feature(match->subtarget,
                       float_atomic_feature(match, accessed_space(match) == SPACE_FLAT));
}

bool moves_bytes(const Match *match, unsigned count)
{
    return match->root->memory_count == 1 && type_bytes(match->root->memory[0]->type) == count;
}

bool is_aligned(const Match *match, unsigned bytes)
{
    return match->root->memory_count == 1 && memory_align(match->root->memory[0]) >= bytes;
}

bool may_be_replayed(const Match *match)
{
    return may_replay(match->subtarget) &&
           !is_aligned(match, type_bytes(instr_type(match->root, 0)));
}

bool uses_flat_scratch(const Match *match)
{
    return has_flat_scratch(match->subtarget);
}
