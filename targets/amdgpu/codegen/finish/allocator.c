// AMDGPU's registers, as the allocator sees them: a unit is a dword.
#include "targets/amdgpu/codegen/finish/steps.h"
#include "targets/amdgpu/subtarget/function_info.h"

enum { VCC_UNIT = 106, FIRST_VGPR_UNIT = 108, VGPR_COUNT = 256, SGPRS_WITH_INIT_BUG = 90 };

static Units units_of(Reg reg)
{
    Units units = {amdgpu_reg_number(reg), amdgpu_reg_dwords(reg)};
    if (amdgpu_regs_overlap(reg, (Reg){REG_VCC}))
        return (Units){VCC_UNIT + (reg.id == REG_VCC_HI), units.count};
    if (amdgpu_reg_file(reg) == FILE_VGPR && units.first + units.count <= VGPR_COUNT)
        return (Units){FIRST_VGPR_UNIT + units.first, units.count};
    return amdgpu_reg_file(reg) == FILE_SGPR ? units : (Units){0};
}

static Reg reg_of(Units units)
{
    if (units.first >= FIRST_VGPR_UNIT)
        return amdgpu_vgprs(units.first - FIRST_VGPR_UNIT, units.count);
    if (units.first >= VCC_UNIT)
        return amdgpu_regs(FILE_SPECIAL, amdgpu_reg_number((Reg){REG_VCC}) + units.first - VCC_UNIT,
                           units.count);
    return amdgpu_sgprs(units.first, units.count);
}

// In vcc, a comparison's result or a carry lets the instruction take its short form.
static bool is_defined_as_mask(const Function *function, Reg reg)
{
    const Instr *def = reg_def(function, reg);
    const Operand *mask = def && isa_short_form(def->opcode) ? isa_operand(def, ROLE_SDST) : NULL;
    return mask && reg_equal(mask->reg, reg);
}

static RegPlacement placement(const Function *function, Reg reg)
{
    RegClassId reg_class = reg_info(function, reg)->reg_class;
    if (!amdgpu_is_scalar_class(reg_class))
        return (RegPlacement){{FIRST_VGPR_UNIT, VGPR_COUNT}, 1};
    const Subtarget *subtarget = function->subtarget;
    unsigned count = has_feature(subtarget, FEATURE_SGPR_INIT_BUG) ? SGPRS_WITH_INIT_BUG
                                                                   : amdgpu_sgpr_count(subtarget);
    return (RegPlacement){{0, count},
                          amdgpu_scalar_alignment(amdgpu_reg_classes[reg_class].bits / 32),
                          {VCC_UNIT, amdgpu_class_contains(reg_class, (Reg){REG_VCC}) ? 2 : 0},
                          is_defined_as_mask(function, reg)};
}

bool returns_to_caller(const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        if (block->last &&
            (block->last->opcode == OP_SI_RETURN || block->last->opcode == OP_S_SETPC_B64_return))
            return !amdgpu_is_kernel(function->ir) && !amdgpu_is_shader(function->ir);
    return false;
}

Reg conventional_reg(Reg reg)
{
    return reg.id == REG_PRIVATE_RSRC_REG ? amdgpu_sgprs(0, 4) : reg;
}

// Above the first 40 registers, the calling convention saves every other eight. Below them are the
// scratch descriptor in s0 to s3, and the return address and the stack's pointers from s30 on.
static bool is_callee_saved_sgpr(unsigned number, bool is_graphics)
{
    if (is_graphics)
        return number < 35 || number >= 64;
    return number < 4 || (number >= 30 && (number < 40 || number / 8 % 2 == 0));
}

// Saving a register would take a stack frame.
static void reserve(const Function *function, bool *is_reserved)
{
    if (!returns_to_caller(function))
        return;
    bool is_graphics = text_is(function->ir->calling_convention, "amdgpu_gfx");
    for (unsigned i = 0; i < VCC_UNIT; i++)
        is_reserved[i] = is_callee_saved_sgpr(i, is_graphics);
    for (unsigned i = 40; i < VGPR_COUNT; i++)
        is_reserved[FIRST_VGPR_UNIT + i] = i / 8 % 2;
}

const AllocatorTarget amdgpu_allocator = {
    .unit_count = FIRST_VGPR_UNIT + VGPR_COUNT,
    .unit_bits = 32,
    .units_of = units_of,
    .reg_of = reg_of,
    .placement = placement,
    .reserve = reserve,
    .compose_sub_regs = amdgpu_compose_sub_regs,
};
