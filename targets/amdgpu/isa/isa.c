// Look-ups in the instruction table.
#include "targets/amdgpu/isa/isa.h"

#include "mir/core/name_index.h"
#include "targets/amdgpu/tables/instructions.inc"

#include <stdio.h>

Opcode isa_opcode_named(Text name)
{
    unsigned row = find_named_row(&isa_opcodes_index, isa_opcodes, sizeof(OpcodeInfo), name);
    return row ? (Opcode)(FIRST_TARGET_OPCODE + row - 1) : NO_OPCODE;
}

Generation isa_generation(const Subtarget *subtarget)
{
    static const FeatureId marks[GENERATION_COUNT] = {
        [GENERATION_GFX7] = FEATURE_SEA_ISLANDS,
        [GENERATION_GFX8] = FEATURE_VOLCANIC_ISLANDS,
        [GENERATION_GFX9] = FEATURE_GFX9,
        [GENERATION_GFX90A] = FEATURE_GFX90A_INSTS,
        [GENERATION_GFX940] = FEATURE_GFX940_INSTS,
        [GENERATION_GFX10] = FEATURE_GFX10,
        [GENERATION_GFX11] = FEATURE_GFX11,
        [GENERATION_GFX12] = FEATURE_GFX12,
        [GENERATION_GFX1250] = FEATURE_GFX1250_INSTS,
    };
    Generation generation = GENERATION_COUNT - 1;
    while (generation > GENERATION_GFX6 && !has_feature(subtarget, marks[generation]))
        generation--;
    return generation;
}

const Encoding *isa_encoding(const Subtarget *subtarget, Opcode opcode)
{
    if (opcode < FIRST_TARGET_OPCODE)
        return NULL;
    const IsaRow *row = &isa_rows[opcode - FIRST_TARGET_OPCODE];
    if (row->feature != FEATURE_COUNT && !has_feature(subtarget, row->feature))
        return NULL;
    Generation generation = isa_generation(subtarget);
    for (unsigned i = 0; i < row->encoding_count; i++) {
        const Encoding *encoding = &isa_encodings[row->first_encoding + i];
        if (encoding->first <= generation && generation <= encoding->last)
            return encoding;
    }
    return NULL;
}

// The table lists a row's short form right before its long one.
Opcode isa_short_form(Opcode opcode)
{
    if (opcode >= END_OF_OPCODES || !isa_is(opcode, TRAIT_VOP3) ||
        !isa_is((Opcode)(opcode - 1), TRAIT_SHORT))
        return NO_OPCODE;
    const char *name = isa_info(opcode)->name;
    bool is_same_row =
        strncmp(name, isa_info((Opcode)(opcode - 1))->name, strlen(name) - strlen("64")) == 0;
    return is_same_row ? (Opcode)(opcode - 1) : NO_OPCODE;
}

Opcode isa_renamed(Opcode opcode, const char *from, const char *to)
{
    const char *name = isa_info(opcode)->name;
    const char *at = strstr(name, from);
    if (!at)
        return NO_OPCODE;
    char renamed[128];
    snprintf(renamed, sizeof renamed, "%.*s%s%s", (int)(at - name), name, to, at + strlen(from));
    return isa_opcode_named(text_of(renamed));
}

int isa_operand_index(Opcode opcode, Role role)
{
    const OperandInfo *operands = isa_info(opcode)->operands;
    for (int i = 0; operands && operands[i].target_role != ROLE_NONE; i++)
        if (operands[i].target_role == role)
            return i;
    return -1;
}

Operand *isa_operand(const Instr *instr, Role role)
{
    int index = isa_operand_index(instr->opcode, role);
    return index >= 0 && (unsigned)index < instr->operand_count ? &instr->operands[index] : NULL;
}

static RegClassId with_groups(RegClassId reg_class, unsigned added, unsigned removed)
{
    const RegClassInfo *info = &amdgpu_reg_classes[reg_class];
    return amdgpu_class_within(info->bits, (info->target_groups | added) & ~removed);
}

RegClassId isa_operand_class(const Subtarget *subtarget, Opcode opcode, unsigned index)
{
    const OpcodeInfo *info = isa_info(opcode);
    if (!info->operands || index >= opcode_operand_count(info))
        return CLASS_NONE;
    const OperandInfo *operand = &info->operands[index];
    RegClassId reg_class = operand->reg_class;
    if (operand->target_kind == KIND_BOOL || operand->target_kind == KIND_BOOL_SOURCE)
        return amdgpu_boolean_class(subtarget);
    if (operand->target_kind == KIND_MASK)
        return amdgpu_lane_mask_class(subtarget);
    if (operand->target_kind == KIND_SYNC && has_feature(subtarget, FEATURE_GFX90A_INSTS))
        reg_class = CLASS_AV_64;
    if (operand->target_kind == KIND_DATA && has_feature(subtarget, FEATURE_GFX90A_INSTS) &&
        reg_class != CLASS_VGPR_16)
        reg_class = with_groups(reg_class, GROUP_AGPR, 0);
    // The short forms spend a bit of each 16-bit operand on the choice of half.
    if (isa_is(opcode, TRAIT_TRUE16 | TRAIT_FAKE16) && isa_has_short_fields(opcode) &&
        isa_value_bits(operand->target_type) == 16)
        reg_class = with_groups(reg_class, 0, GROUP_VGPR & ~GROUP_FIRST_128);
    return amdgpu_aligned_class(subtarget, reg_class);
}

unsigned isa_value_bits(unsigned value_type)
{
    return isa_value_sizes[value_type];
}

unsigned isa_constant_bus_limit(const Subtarget *subtarget, Opcode opcode)
{
    return has_feature(subtarget, FEATURE_DOUBLE_CONSTANT_BUS) && !isa_is(opcode, TRAIT_NARROW_BUS)
               ? 2
               : 1;
}
