// Banks and classes of registers while a function is half selected.
#pragma once

#include "isel/select/selector.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/regbank/banks.h"

// The allocatable part of the register's class, or else the class that its bank has for its size.
RegClassId natural_class(const Function *function, Reg reg);
// The class that the bank has for a value of this register's size.
RegClassId class_on_bank(const Function *function, Reg reg, RegBankId bank);
RegClassId class_on_own_bank(const Function *function, Reg reg);
bool constrain_naturally(Function *function, Reg reg);
// Does it hold a condition with a bit for each lane?
bool is_lane_mask(const Function *function, Reg reg);

static inline unsigned reg_bits(const Function *function, Reg reg)
{
    Type type = reg_type(function, reg);
    if (type_is_valid(type))
        return type_bits(type);
    return reg_is_virtual(reg) ? amdgpu_reg_classes[reg_info(function, reg)->reg_class].bits
                               : amdgpu_reg_bits(reg);
}

static inline bool selector_has(const Selector *s, FeatureId feature)
{
    return has_feature(s->function->subtarget, feature);
}

static inline Reg new_mask_reg(Selector *s)
{
    return new_class_reg(s, amdgpu_lane_mask_class(s->function->subtarget));
}

Reg build_implicit_def(Selector *s, RegClassId reg_class);
