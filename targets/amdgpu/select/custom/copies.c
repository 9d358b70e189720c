// Copies, PHIs and branches: instructions that move values, and whose classes follow from banks.
#include "targets/amdgpu/select/custom/custom.h"

#include "mir/analysis/query.h"
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/abi.h"
#include "targets/amdgpu/subtarget/function_info.h"

static void build_low_bit_test(Selector *s, Reg mask, Reg value, RegClassId value_class)
{
    Reg bit = new_class_reg(s, value_class);
    if (value_class == CLASS_VGPR_16) {
        build_loose(s, OP_V_AND_B16_t16_e64, def(bit), imm(1), use(value));
        build_loose(s, OP_V_CMP_NE_U16_t16_e64, def(mask), imm(0), use(bit));
        return;
    }
    Opcode opcode = amdgpu_is_scalar_class(value_class) ? OP_S_AND_B32 : OP_V_AND_B32_e32;
    discard_implicit_defs(build_loose(s, opcode, def(bit), imm(1), use(value)));
    build_loose(s, OP_V_CMP_NE_U32_e64, def(mask), imm(0), use(bit));
}

// From the low bit of an ordinary register.
static bool select_copy_to_lane_mask(Selector *s, Instr *copy)
{
    Function *function = s->function;
    Reg mask = instr_result(copy);
    Reg value = instr_reg(copy, 1);
    RegClassId value_class =
        reg_is_virtual(value) ? natural_class(function, value) : amdgpu_class_of_reg(value);
    if (!value_class || !constrain_reg(function, mask, amdgpu_boolean_class(function->subtarget)))
        return false;

    WideInt constant;
    if (reg_constant_through_casts(function, value, &constant))
        build_loose(s, MASK_OP(s->function, S_MOV), def(mask),
                    imm(wide_is_zero(constant) ? 0 : -1));
    else
        build_low_bit_test(s, mask, value, value_class);
    constrain_naturally(function, value);
    return replaced(copy);
}

bool select_copy(Selector *s, Instr *copy)
{
    Function *function = s->function;
    Reg source = instr_reg(copy, 1);
    instr_set_opcode(copy, OP_COPY);
    if (!is_lane_mask(function, instr_result(copy))) {
        constrain_naturally(function, instr_result(copy));
        constrain_naturally(function, source);
        return true;
    }
    if (source.id != REG_SCC && !is_lane_mask(function, source))
        return select_copy_to_lane_mask(s, copy);
    return constrain_naturally(function, instr_result(copy));
}

// A PHI of lane masks needs more than selection can do.
bool select_phi(Selector *s, Instr *phi)
{
    if ((phi->opcode == G_PHI && type_equal(instr_type(phi, 0), S1)) ||
        !natural_class(s->function, instr_result(phi)))
        return false;
    for (unsigned i = 1; i < phi->operand_count; i += 2)
        constrain_naturally(s->function, instr_reg(phi, i));
    instr_set_opcode(phi, OP_PHI);
    return constrain_naturally(s->function, instr_result(phi));
}

bool select_undef(Selector *s, Instr *undef)
{
    Reg result = instr_result(undef);
    if (amdgpu_bank_of(s->function, result) && !constrain_naturally(s->function, result))
        return false;
    instr_set_opcode(undef, OP_IMPLICIT_DEF);
    return true;
}

bool select_whole_wave_copy(Selector *s, Instr *instr)
{
    IntrinsicId intrinsic = instr_intrinsic(instr);
    Opcode opcode = intrinsic == INTRINSIC_AMDGCN_WQM          ? OP_WQM
                    : intrinsic == INTRINSIC_AMDGCN_SOFTWQM    ? OP_SOFT_WQM
                    : intrinsic == INTRINSIC_AMDGCN_STRICT_WQM ? OP_STRICT_WQM
                                                               : OP_STRICT_WWM;
    Reg result = instr_result(instr);
    Reg source = instr_last_reg(instr);
    if (type_equal(instr_type(instr, 0), S1) ||
        natural_class(s->function, result) != natural_class(s->function, source) ||
        !constrain_naturally(s->function, result) || !constrain_naturally(s->function, source))
        return false;
    build_loose(s, opcode, def(result), use(source))->flags = instr->flags;
    return replaced(instr);
}

// Is every inactive lane's bit known to be clear?
static bool is_masked_by_exec(const Function *function, Reg mask, unsigned depth)
{
    const Instr *instr = reg_def(function, mask);
    if (!instr || depth == 0)
        return false;
    switch (instr->opcode) {
    case OP_COPY:
        return is_masked_by_exec(function, instr_reg(instr, 1), depth - 1);
    case G_AND:
    case G_OR:
    case G_XOR:
        return is_masked_by_exec(function, instr_reg(instr, 1), depth / 2) &&
               is_masked_by_exec(function, instr_reg(instr, 2), depth / 2);
    default:
        return instr->opcode == G_ICMP || instr->opcode == G_FCMP ||
               instr_intrinsic(instr) == INTRINSIC_AMDGCN_CLASS;
    }
}

static Reg build_active_lanes(Selector *s, Reg mask)
{
    const Subtarget *subtarget = s->function->subtarget;
    Reg active = new_class_reg(s, amdgpu_boolean_class(subtarget));
    discard_implicit_defs(build_loose(s, MASK_OP(s->function, S_AND), def(active), use(mask),
                                      use(amdgpu_exec(subtarget))));
    return active;
}

bool select_branch(Selector *s, Instr *branch)
{
    Function *function = s->function;
    Reg condition = instr_reg(branch, 0);
    bool is_mask = is_lane_mask(function, condition);
    if (!is_mask && !type_equal(instr_type(branch, 0), S32))
        return false;
    if (is_mask && !is_masked_by_exec(function, condition, 1 << 16))
        condition = build_active_lanes(s, condition);
    if (!reg_info(function, condition)->reg_class)
        reg_set_class(function, condition,
                      is_mask ? amdgpu_boolean_class(function->subtarget) : CLASS_SREG_32);

    Reg flag = is_mask ? amdgpu_vcc(function->subtarget) : (Reg){REG_SCC};
    build_loose(s, OP_COPY, def(flag), use(condition));
    build_loose(s, is_mask ? OP_S_CBRANCH_VCCNZ : OP_S_CBRANCH_SCC1,
                operand_argument(branch->operands[1]));
    return replaced(branch);
}

// G_SI_CALL has the operands of SI_CALL already.
bool select_function_call(Selector *s, Instr *call)
{
    (void)s;
    instr_set_opcode(call, OP_SI_CALL);
    return true;
}

bool select_whole_wave_return(Selector *s, Instr *instr)
{
    instr_set_opcode(instr, OP_SI_WHOLE_WAVE_FUNC_RETURN);
    constrain_instr(s, instr);
    return true;
}

// The saved lanes are a mask even where a PHI after a loop got the bank of VGPRs.
bool select_end_of_control_flow(Selector *s, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "=v"))
        return false;
    Reg saved = instr_last_reg(instr);
    build_loose(s, OP_SI_END_CF, use(saved));
    if (!reg_info(s->function, saved)->reg_class)
        reg_set_class(s->function, saved, amdgpu_lane_mask_class(s->function->subtarget));
    return replaced(instr);
}

bool select_return_address(Selector *s, Instr *instr)
{
    Function *function = s->function;
    Reg result = instr_result(instr);
    if (!amdgpu_is_subclass(natural_class(function, result), CLASS_SREG_64) ||
        !constrain_naturally(function, result))
        return false;
    if (instr_imm(instr, 2) != 0 || amdgpu_function_info(function)->is_entry_function) {
        build_loose(s, OP_S_MOV_B64, def(result), imm(0));
    } else {
        function->frame.is_return_address_taken = true;
        Reg address = build_live_in(&s->builder, RETURN_ADDRESS, CLASS_SREG_64, NO_TYPE);
        build_loose(s, OP_COPY, def(result), use(address));
    }
    return replaced(instr);
}

// The stack pointer counts the bytes of a whole wave.
bool select_stack_restore(Selector *s, Instr *instr)
{
    Reg saved = instr_reg(instr, 0);
    if (!constrain_reg(s->function, saved, CLASS_SREG_32))
        return false;
    const Instr *source = reg_def(s->function, saved);
    Reg address;
    if (source && source->opcode == G_AMDGPU_WAVE_ADDRESS) {
        address = instr_reg(source, 1);
    } else {
        address = new_class_reg(s, CLASS_SREG_32);
        discard_implicit_defs(
            build_loose(s, OP_S_LSHR_B32, def(address), use(saved),
                        imm(log2_floor(amdgpu_wave_size(s->function->subtarget)))));
    }
    build_loose(s, OP_COPY, def(STACK_POINTER), use(address));
    return replaced(instr);
}
