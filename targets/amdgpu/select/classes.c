// Banks and classes of registers while a function is half selected.
#include "targets/amdgpu/select/classes.h"

RegClassId class_on_bank(const Function *function, Reg reg, RegBankId bank)
{
    unsigned bits = reg_bits(function, reg);
    // With 16-bit registers, llc rounds no size between 16 and 32 bits up to a VGPR.
    if (bank == BANK_VGPR && bits > 16 && bits < 32 && !function->needs_code &&
        has_feature(function->subtarget, FEATURE_REAL_TRUE16))
        return CLASS_NONE;
    return bank && bits ? amdgpu_class_for_bank(function->subtarget, bank, bits) : CLASS_NONE;
}

RegClassId natural_class(const Function *function, Reg reg)
{
    if (!reg_is_virtual(reg))
        return CLASS_NONE;
    const VirtualReg *info = reg_info(function, reg);
    return info->reg_class ? amdgpu_allocatable_class(info->reg_class)
                           : class_on_bank(function, reg, info->bank);
}

bool constrain_naturally(Function *function, Reg reg)
{
    return constrain_reg(function, reg, natural_class(function, reg));
}

// A truncation to one bit leaves that bit in an ordinary register, whatever its class.
bool is_lane_mask(const Function *function, Reg reg)
{
    if (!reg_is_virtual(reg))
        return false;
    const VirtualReg *info = reg_info(function, reg);
    if (!info->reg_class)
        return info->bank == BANK_VCC;
    const Instr *definition = reg_def(function, reg);
    return type_equal(info->type, S1) && !(definition && definition->opcode == G_TRUNC) &&
           amdgpu_is_subclass(info->reg_class, amdgpu_boolean_class(function->subtarget));
}

Reg build_implicit_def(Selector *s, RegClassId reg_class)
{
    Reg reg = new_class_reg(s, reg_class);
    build_loose(s, OP_IMPLICIT_DEF, def(reg));
    return reg;
}

RegClassId class_on_own_bank(const Function *function, Reg reg)
{
    return class_on_bank(function, reg, amdgpu_bank_of(function, reg));
}
