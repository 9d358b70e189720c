// AMDGPU's registers, as the allocator sees them: a unit is half a dword.
#include "mir/support/bits.h"
#include "targets/amdgpu/codegen/frame/frame.h"

enum {
    FILE_UNITS = 2 * 256,
    VCC_UNIT = 2 * 106,
    FIRST_VGPR_UNIT = VCC_UNIT + 4,
    FIRST_AGPR_UNIT = FIRST_VGPR_UNIT + FILE_UNITS,
    UNIT_COUNT = FIRST_AGPR_UNIT + FILE_UNITS,
};

static Units units_of(Reg reg)
{
    Units units = {amdgpu_reg_first_half(reg), amdgpu_reg_bits(reg) / 16};
    RegFile file = amdgpu_reg_file(reg);
    if (amdgpu_regs_overlap(reg, (Reg){REG_VCC}))
        return (Units){VCC_UNIT + units.first - amdgpu_reg_first_half((Reg){REG_VCC}), units.count};
    if ((file == FILE_VGPR || file == FILE_AGPR) && units.first + units.count <= FILE_UNITS)
        return (Units){(file == FILE_VGPR ? FIRST_VGPR_UNIT : FIRST_AGPR_UNIT) + units.first,
                       units.count};
    return file == FILE_SGPR ? units : (Units){0};
}

static Reg reg_of(Units units)
{
    unsigned first = units.first;
    if (first >= FIRST_AGPR_UNIT)
        return (Reg){PHYSICAL_REG(FILE_AGPR, first - FIRST_AGPR_UNIT, units.count)};
    if (first >= FIRST_VGPR_UNIT)
        return (Reg){PHYSICAL_REG(FILE_VGPR, first - FIRST_VGPR_UNIT, units.count)};
    if (first >= VCC_UNIT)
        return (Reg){PHYSICAL_REG(
            FILE_SPECIAL, amdgpu_reg_first_half((Reg){REG_VCC}) + first - VCC_UNIT, units.count)};
    return (Reg){PHYSICAL_REG(FILE_SGPR, first, units.count)};
}

// In vcc, a condition or a carry lets an instruction take its short form.
static bool is_mask_of_vector_instr(const Function *function, Reg reg)
{
    for (const Operand *operand = reg_first_operand(function, reg); operand;
         operand = operand->next_of_reg) {
        const Instr *instr = operand->parent;
        if (isa_short_form(instr->opcode) &&
            operand_index(operand) < opcode_operand_count(instr_info(instr))) {
            unsigned kind = instr_info(instr)->operands[operand_index(operand)].target_kind;
            if (kind == KIND_BOOL || kind == KIND_MASK)
                return true;
        }
    }
    return false;
}

// The target of a tail call must be in registers that the epilogue does not restore.
static RegPlacement scalar_placement(const Function *function, Reg reg, RegClassId reg_class)
{
    unsigned units = amdgpu_reg_classes[reg_class].bits / 16;
    RegPlacement placement = {{0, VCC_UNIT}, 2 * amdgpu_scalar_alignment(units / 2)};
    FOR_EACH_USE(use, function, reg)
        if (instr_is(use->parent, OPCODE_CALL) && instr_is(use->parent, OPCODE_RETURN) &&
            !operand_is_implicit(use))
            return (RegPlacement){use->parent->opcode == OP_SI_TCRETURN ? (Units){0, 2 * 30}
                                                                        : (Units){2 * 36, 2 * 28},
                                  4};
    if (amdgpu_class_contains(reg_class, amdgpu_vcc(function->subtarget))) {
        placement.spare = (Units){VCC_UNIT, units};
        placement.prefers_spare = is_mask_of_vector_instr(function, reg);
    }
    return placement;
}

static RegPlacement placement(const Function *function, Reg reg)
{
    RegClassId reg_class = reg_info(function, reg)->reg_class;
    if (amdgpu_is_scalar_class(reg_class))
        return scalar_placement(function, reg, reg_class);
    const RegClassInfo *info = &amdgpu_reg_classes[reg_class];
    unsigned align = info->bits > 32 && function_has(function, FEATURE_VGPR_ALIGN2)
                         ? 4
                         : MIN(info->bits / 16U, 2);
    if (info->bank == BANK_AGPR)
        return (RegPlacement){{FIRST_AGPR_UNIT, FILE_UNITS}, align};
    return (RegPlacement){
        {FIRST_VGPR_UNIT, info->target_groups & GROUP_SECOND_128 ? FILE_UNITS : FILE_UNITS / 2},
        align};
}

static void reserve(UnitPrice *prices, Reg reg)
{
    Units units = units_of(reg);
    for (unsigned i = 0; i < units.count; i++)
        prices[units.first + i] = UNIT_RESERVED;
}

static void price_file(const Function *function, UnitPrice *prices, RegFile file, Units units)
{
    unsigned usable = usable_count(function, file);
    bool saves = returns_to_caller(function);
    for (unsigned i = 0; i < units.count; i++)
        prices[units.first + i] = i / 2 >= usable ? UNIT_RESERVED
                                  : saves && is_callee_saved(function, amdgpu_regs(file, i / 2, 1))
                                      ? UNIT_COSTLY
                                      : UNIT_FREE;
}

static void price_units(const Function *function, UnitPrice *prices)
{
    const FunctionInfo *info = amdgpu_function_info(function);
    price_file(function, prices, FILE_SGPR, (Units){0, VCC_UNIT});
    price_file(function, prices, FILE_VGPR, (Units){FIRST_VGPR_UNIT, FILE_UNITS});
    price_file(function, prices, FILE_AGPR, (Units){FIRST_AGPR_UNIT, FILE_UNITS});
    bool has_stack = returns_to_caller(function) || info->frame_bytes || function->frame.has_calls;
    if (!has_flat_scratch(function->subtarget) && (has_stack || is_entry_point(function)))
        reserve(prices, conventional_reg(function, (Reg){REG_PRIVATE_RSRC_REG}));
    if (has_stack)
        reserve(prices, amdgpu_sgprs(30, 4));
    if (info->has_accumulators && !function_has(function, FEATURE_GFX90A_INSTS))
        reserve(prices, agpr_copy_vgpr(function));
    for (unsigned i = 0; i < info->lane_vgprs.count; i++)
        reserve(prices, info->lane_vgprs.items[i]);
}

static bool is_clobbered(const RegMask *mask, unsigned unit)
{
    return !is_kept_by_call(mask, reg_of((Units){unit / 2 * 2, 2}));
}

const AllocatorTarget amdgpu_allocator = {
    .unit_count = UNIT_COUNT,
    .unit_bits = 16,
    .spill_bits = 32,
    .units_of = units_of,
    .reg_of = reg_of,
    .placement = placement,
    .price_units = price_units,
    .is_clobbered = is_clobbered,
    .compose_sub_regs = amdgpu_compose_sub_regs,
    .new_spill_slot = new_spill_slot,
    .build_spill = build_spill,
};
