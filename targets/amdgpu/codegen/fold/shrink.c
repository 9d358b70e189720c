// Gives an instruction a shorter form where that can say the same.
#include "targets/amdgpu/codegen/fold/fold.h"

static bool is_vector_operand(const Operand *operand)
{
    return operand_is_reg(operand) && operand_file(operand) == FILE_VGPR;
}

// The opcode that takes the first two sources the other way round, or NO_OPCODE.
static Opcode commuted(const Instr *instr)
{
    static const char *const opposites[][2] = {
        {"_LT_", "_GT_"},          {"_LE_", "_GE_"},          {"_NLT_", "_NGT_"},
        {"_NLE_", "_NGE_"},        {"V_SUB_", "V_SUBREV_"},   {"V_SUBB_", "V_SUBBREV_"},
        {"V_LSHL_", "V_LSHLREV_"}, {"V_LSHR_", "V_LSHRREV_"}, {"V_ASHR_", "V_ASHRREV_"}};
    for (size_t i = 0; i < 2 * COUNT_OF(opposites); i++) {
        const char *const *pair = opposites[i / 2];
        if (isa_name_has(instr->opcode, pair[i % 2]))
            return isa_renamed(instr->opcode, pair[i % 2], pair[1 - i % 2]);
    }
    bool is_symmetric =
        isa_is(instr->opcode, TRAIT_COMPARE) && !isa_name_has(instr->opcode, "CLASS");
    return is_symmetric || instr_is(instr, OPCODE_COMMUTES) ? instr->opcode : NO_OPCODE;
}

// The short form has no modifiers, and keeps masks in vcc.
static bool can_leave_out(const Operand *operand, bool claims_vcc)
{
    if (!operand_is_reg(operand))
        return operand->kind == OPERAND_IMM && operand->imm == 0;
    return reg_equal(operand->reg, amdgpu_vcc(operand->parent->function->subtarget)) ||
           (claims_vcc && operand_is_def(operand));
}

static bool fits_short_form(const Instr *instr, Opcode short_form, bool is_swapped, bool claims_vcc)
{
    const OpcodeInfo *info = instr_info(instr);
    for (unsigned i = 0; i < opcode_operand_count(info); i++) {
        const Operand *operand = &instr->operands[i];
        Role role = info->operands[i].target_role;
        if (is_swapped && (role == ROLE_SRC0 || role == ROLE_SRC1))
            role = role == ROLE_SRC0 ? ROLE_SRC1 : ROLE_SRC0;
        int index = isa_operand_index(short_form, role);
        RegClassId wanted =
            index < 0 ? CLASS_NONE
                      : isa_operand_class(instr->function->subtarget, short_form, (unsigned)index);
        if (index < 0 ? !can_leave_out(operand, claims_vcc)
                      : is_vector_operand(operand) && reg_is_physical(operand->reg) &&
                            !amdgpu_class_contains(wanted, operand->reg))
            return false;
    }
    return true;
}

static void swap_sources(Instr *instr)
{
    Operand first = *isa_operand(instr, ROLE_SRC0);
    Operand second = *isa_operand(instr, ROLE_SRC1);
    instr_set_operand(instr, (unsigned)isa_operand_index(instr->opcode, ROLE_SRC0), second);
    instr_set_operand(instr, (unsigned)isa_operand_index(instr->opcode, ROLE_SRC1), first);
}

bool shrink_vector_instr(Instr *instr, bool claims_vcc)
{
    Function *function = instr->function;
    if (isa_short_form(instr->opcode) == NO_OPCODE)
        return false;
    // The short form's second source must be a vector register.
    const Operand *second = isa_operand(instr, ROLE_SRC1);
    bool is_swapped = second && !is_vector_operand(second);
    if (is_swapped && !is_vector_operand(isa_operand(instr, ROLE_SRC0)))
        return false;
    Opcode short_form = isa_short_form(is_swapped ? commuted(instr) : instr->opcode);
    if (!isa_encoding(function->subtarget, short_form) ||
        !fits_short_form(instr, short_form, is_swapped, claims_vcc))
        return false;

    const Operand *mask = isa_operand(instr, ROLE_SDST);
    if (mask && reg_is_virtual(mask->reg) && reg_is_used(function, mask->reg)) {
        Selector s = selector_at(instr);
        builder_move_after(&s.builder, instr);
        build_loose(&s, OP_COPY, def(mask->reg), use(amdgpu_vcc(function->subtarget)));
    }
    if (is_swapped)
        swap_sources(instr);
    const OpcodeInfo *info = instr_info(instr);
    for (unsigned i = instr->operand_count; i-- > 0;)
        if (i >= opcode_operand_count(info) ||
            isa_operand_index(short_form, info->operands[i].target_role) < 0)
            instr_remove_operand(instr, i);
    change_opcode(instr, short_form);
    return true;
}

static bool is_literal_at(const Instr *instr, unsigned index)
{
    return instr->operands[index].kind == OPERAND_IMM && isa_is_literal(&instr->operands[index]);
}

static int32_t reversed(int32_t value)
{
    uint32_t bits = 0;
    for (unsigned i = 0; i < 32; i++)
        bits |= ((uint32_t)value >> i & 1) << (31 - i);
    return (int32_t)bits;
}

// A literal may fit in 16 bits, or be an inline constant backwards or inverted.
static void shrink_move(Instr *instr)
{
    bool is_scalar = instr->opcode == OP_S_MOV_B32;
    const Subtarget *subtarget = instr->function->subtarget;
    int32_t value = (int32_t)instr_imm(instr, 1);
    if (is_scalar && value == (int16_t)value) {
        instr_set_opcode(instr, OP_S_MOVK_I32);
    } else if (isa_is_inline_constant(subtarget, VALUE_I32, reversed(value))) {
        instr_set_opcode(instr, is_scalar ? OP_S_BREV_B32 : OP_V_BFREV_B32_e32);
        value = reversed(value);
    } else if (!is_scalar && isa_is_inline_constant(subtarget, VALUE_I32, ~value)) {
        instr_set_opcode(instr, OP_V_NOT_B32_e32);
        value = ~value;
    }
    instr_set_operand(instr, 1, imm_operand(value));
}

// The scalar unit has forms with a constant of 16 bits, which update or test one register.
static void shrink_scalar_instr(Instr *instr)
{
    const Operand *constant = isa_operand(instr, ROLE_SRC1);
    if (!constant || !is_literal_at(instr, operand_index(constant)) ||
        !operand_is_reg(constant - 1))
        return;
    int64_t value = (int32_t)constant->imm;
    Opcode opcode = instr->opcode;
    bool updates = (opcode == OP_S_ADD_I32 || opcode == OP_S_MUL_I32) &&
                   reg_equal(instr_result(instr), instr_reg(instr, 1));
    Opcode shorter = !updates                 ? isa_renamed(opcode, "S_CMP_", "S_CMPK_")
                     : opcode == OP_S_ADD_I32 ? OP_S_ADDK_I32
                                              : OP_S_MULK_I32;
    bool fits = isa_name_has(opcode, "_U32") ? value == (uint16_t)value : value == (int16_t)value;
    if (!fits || !isa_encoding(instr->function->subtarget, shorter))
        return;
    instr_set_operand(instr, operand_index(constant), imm_operand(value));
    instr_set_opcode(instr, shorter);
    if (updates)
        instr_tie(instr, 0, 1);
}

void shrink_instrs(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function) {
        if (isa_is(instr->opcode, TRAIT_VALU))
            shrink_vector_instr(instr, false);
        else if (isa_is(instr->opcode, TRAIT_SALU))
            shrink_scalar_instr(instr);
        if ((instr->opcode == OP_S_MOV_B32 || instr->opcode == OP_V_MOV_B32_e32) &&
            is_literal_at(instr, 1))
            shrink_move(instr);
    }
}
