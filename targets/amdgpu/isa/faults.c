// What the verifier checks in AMDGPU's own instructions: register classes, literals, and the
// constant bus, over which a vector instruction reads scalar registers and literals.
#include "mir/verify/faults.h"
#include "targets/amdgpu/isa/isa.h"

// A virtual register fits if its class has anything in common with the wanted one.
static bool fits_class(const Operand *operand, RegClassId wanted)
{
    if (!reg_is_virtual(operand->reg))
        return !reg_is_valid(operand->reg) || amdgpu_class_contains(wanted, operand->reg);
    RegClassId own = reg_info(operand->parent->function, operand->reg)->reg_class;
    if (own == CLASS_VREG_1)
        return true;
    return own && amdgpu_common_subclass(amdgpu_class_of_part(own, operand->sub_reg), wanted);
}

static bool is_selector(unsigned role)
{
    return role == ROLE_DST_SEL || role == ROLE_SRC0_SEL || role == ROLE_SRC1_SEL;
}

static const char *find_operand_fault(const Instr *instr, unsigned index)
{
    const Operand *operand = &instr->operands[index];
    const OperandInfo *info = &instr_info(instr)->operands[index];
    if (info->target_kind == KIND_BLOCK && operand->kind != OPERAND_BLOCK &&
        operand->kind != OPERAND_IMM)
        return describe_fault(instr, "%s must be a block", isa_role_names[info->target_role]);
    if (info->target_kind == KIND_IMM && operand->kind != OPERAND_IMM &&
        operand->kind != OPERAND_FRAME_INDEX)
        return describe_fault(instr, "%s must be an immediate", isa_role_names[info->target_role]);
    if (info->target_role == ROLE_SUBREG && (operand->imm <= 0 || operand->imm >= SUB_REG_COUNT))
        return "subreg must be the number of a sub-register index";
    if (is_selector(info->target_role) && (operand->imm < 0 || operand->imm > SDWA_DWORD))
        return describe_fault(instr, "%s must be from 0 to %d", isa_role_names[info->target_role],
                              SDWA_DWORD);
    if (info->target_role == ROLE_DST_UNUSED && operand->imm == SDWA_PRESERVE &&
        !instr->operands[0].tied_to)
        return "a result that keeps its other bits must be tied to an implicit source";
    if (operand->kind == OPERAND_FLOAT)
        return "a float must be written as the integer with its bits";
    if (!operand_is_reg(operand))
        return NULL;
    RegClassId wanted = isa_operand_class(instr->function->subtarget, instr->opcode, index);
    if (wanted && !fits_class(operand, wanted))
        return describe_fault(instr, "%s must be in class %s", isa_role_names[info->target_role],
                              amdgpu_reg_classes[wanted].name);
    if (info->tied_to && reg_is_physical(operand->reg) &&
        reg_is_physical(instr_reg(instr, info->tied_to - 1U)) &&
        !reg_equal(operand->reg, instr_reg(instr, info->tied_to - 1U)))
        return describe_fault(instr, "%s must be the register of the result",
                              isa_role_names[info->target_role]);
    return NULL;
}

bool isa_is_literal(const Operand *operand)
{
    const Instr *instr = operand->parent;
    const OperandInfo *info = &instr_info(instr)->operands[operand_index(operand)];
    if (info->target_kind == KIND_LITERAL)
        return true;
    if (!info->reg_class || operand_is_reg(operand))
        return false;
    if (operand->kind != OPERAND_IMM || info->target_kind == KIND_NO_INLINE)
        return true;
    const Subtarget *subtarget = instr->function->subtarget;
    unsigned code = isa_inline_code(subtarget, info->target_type, operand->imm);
    // From GFX11 on, this one gives an inline float to both halves.
    return code == 0 || (code >= FIRST_FLOAT_CODE && instr->opcode == OP_V_PK_FMAC_F16_e32 &&
                         has_feature(subtarget, FEATURE_GFX11_INSTS));
}

bool isa_is_scalar_source(const Operand *operand)
{
    if (!operand_is_use(operand) || !reg_is_valid(operand->reg))
        return false;
    if (reg_is_virtual(operand->reg))
        return !operand_is_implicit(operand) &&
               amdgpu_is_scalar_class(reg_info(operand->parent->function, operand->reg)->reg_class);
    unsigned groups = amdgpu_reg_groups(operand->reg);
    if (operand_is_implicit(operand))
        return groups == GROUP_M0 || amdgpu_regs_overlap(operand->reg, (Reg){REG_VCC});
    return (groups & GROUP_SCALAR & ~GROUP_NULL) != 0;
}

static bool reads_the_same(const Operand *a, const Operand *b)
{
    if (operand_is_reg(a) && operand_is_reg(b))
        return operand_is_implicit(b) ? amdgpu_regs_overlap(a->reg, b->reg)
                                      : reg_equal(a->reg, b->reg) && a->sub_reg == b->sub_reg;
    return a->kind == OPERAND_IMM && b->kind == OPERAND_IMM && (uint32_t)a->imm == (uint32_t)b->imm;
}

// Implicit operands that only record liveness are not read.
static unsigned operands_in_row(const Instr *instr)
{
    const OpcodeInfo *info = instr_info(instr);
    unsigned count = opcode_operand_count(info);
    for (const uint32_t *reg = info->implicit_defs; reg && *reg; reg++)
        count++;
    for (const uint32_t *reg = info->implicit_uses; reg && *reg; reg++)
        count++;
    return count < instr->operand_count ? count : instr->operand_count;
}

typedef struct {
    unsigned values; // different scalar registers and literals
    unsigned literals;
} BusUse;

static BusUse bus_use(const Instr *instr)
{
    enum { MOST = 8 };
    const Operand *seen[MOST];
    BusUse use = {0};
    unsigned explicit_count = opcode_operand_count(instr_info(instr));
    for (unsigned i = 0, end = operands_in_row(instr); i < end && use.values < MOST; i++) {
        const Operand *operand = &instr->operands[i];
        // A stack slot may yet become a register or a small number.
        bool is_literal =
            i < explicit_count && isa_is_literal(operand) && operand->kind != OPERAND_FRAME_INDEX;
        bool is_new = is_literal || isa_is_scalar_source(operand);
        for (unsigned k = 0; k < use.values; k++)
            is_new &= !reads_the_same(seen[k], operand);
        if (!is_new)
            continue;
        seen[use.values++] = operand;
        use.literals += is_literal;
    }
    return use;
}

static const char *find_bus_fault(const Instr *instr)
{
    const Subtarget *subtarget = instr->function->subtarget;
    BusUse use = bus_use(instr);
    if (use.literals > 1)
        return "an instruction can have only one literal";
    if (!isa_is(instr->opcode, TRAIT_VALU))
        return NULL;
    if (use.literals && isa_is(instr->opcode, TRAIT_VOP3) &&
        !has_feature(subtarget, FEATURE_VOP3_LITERAL))
        return "on this GPU a 64-bit encoding cannot have a literal";
    unsigned limit = isa_constant_bus_limit(subtarget, instr->opcode);
    // These get m0 another way.
    if (instr->opcode == OP_V_WRITELANE_B32)
        limit += instr_reg(instr, 1).id == REG_M0 || instr_reg(instr, 2).id == REG_M0;
    limit += instr->opcode == OP_V_MOV_B32_indirect_write;
    if (use.values > limit && !isa_is(instr->opcode, TRAIT_DUAL))
        return describe_fault(instr, "it reads %u scalar values, but the constant bus carries %u",
                              use.values, limit);
    return NULL;
}

static bool is_scalar_reg(const Function *function, Reg reg)
{
    return reg_is_virtual(reg) ? amdgpu_is_scalar_class(reg_info(function, reg)->reg_class)
                               : (amdgpu_reg_groups(reg) & GROUP_SCALAR) != 0;
}

static bool is_vector_reg(const Function *function, Reg reg)
{
    if (!reg_is_virtual(reg))
        return (amdgpu_reg_groups(reg) & (GROUP_VGPR | GROUP_AGPR)) != 0;
    return reg_info(function, reg)->reg_class && !is_scalar_reg(function, reg);
}

static const char *find_copy_fault(const Instr *copy)
{
    const Function *function = copy->function;
    for (unsigned i = 0; i < 2; i++) {
        Reg other = instr_reg(copy, 1 - i);
        if (type_equal(instr_type(copy, i), S1) && reg_is_physical(other) &&
            is_vector_reg(function, other))
            return "a vector register cannot hold an s1";
    }
    // In SSA form a later pass may still mend such a copy.
    return !function->properties.is_ssa && is_scalar_reg(function, instr_result(copy)) &&
                   is_vector_reg(function, instr_reg(copy, 1))
               ? "a vector register cannot be copied to an SGPR"
               : NULL;
}

const char *isa_find_fault(const Instr *instr)
{
    const OpcodeInfo *info = instr_info(instr);
    if (instr->opcode == OP_COPY)
        return find_copy_fault(instr);
    if (!info->operands)
        return NULL;
    for (unsigned i = 0; info->operands[i].target_role != ROLE_NONE; i++) {
        const char *fault = find_operand_fault(instr, i);
        if (fault)
            return fault;
    }
    bool computes = isa_is(instr->opcode, TRAIT_SALU | TRAIT_VALU);
    return computes && isa_rows[instr->opcode - FIRST_TARGET_OPCODE].encoding_count
               ? find_bus_fault(instr)
               : NULL;
}
