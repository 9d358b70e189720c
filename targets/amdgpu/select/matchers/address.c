// What the address matchers share.
#include "targets/amdgpu/select/matchers/address.h"

#include "mir/analysis/known_bits.h"
#include "mir/analysis/query.h"
#include "mir/support/bits.h"

Address split_address(const Function *function, Reg address)
{
    const Instr *sum = def_with_opcode(function, address, G_PTR_ADD);
    WideInt offset;
    if (!sum || !reg_constant_through_casts(function, instr_reg(sum, 2), &offset))
        return (Address){address};
    return (Address){instr_reg(sum, 1), wide_to_signed(offset), sum->flags};
}

static bool equals(const Function *function, Reg reg, uint64_t value)
{
    WideInt constant;
    return reg_constant(function, reg, &constant) && wide_word(constant, 0) == value;
}

static bool is_sign_of(const Function *function, Reg sign, Reg value)
{
    const Instr *shift = reg_def(function, sign);
    return shift && shift->opcode == G_ASHR && reg_equal(instr_reg(shift, 1), value) &&
           equals(function, instr_reg(shift, 2), 31);
}

// The 32-bit register that a 64-bit one extends with zeros, or with its sign; or NO_REG.
static Reg extended_dword(const Function *function, Reg reg, bool is_signed)
{
    const Instr *instr = reg_def(function, reg);
    if (instr && instr->opcode == (is_signed ? G_SEXT : G_ZEXT))
        return type_equal(instr_type(instr, 1), S32) ? instr_reg(instr, 1) : NO_REG;
    instr = def_with_opcode(function, reg, G_MERGE_VALUES);
    if (instr && instr->operand_count == 3 &&
        (is_signed ? is_sign_of(function, instr_reg(instr, 2), instr_reg(instr, 1))
                   : equals(function, instr_reg(instr, 2), 0)))
        return instr_reg(instr, 1);
    bool is_merged = instr != NULL;
    return is_signed && is_merged && is_known_positive(function, reg)
               ? extended_dword(function, reg, false)
               : NO_REG;
}

bool is_known_positive(const Function *function, Reg reg)
{
    return known_leading_zeros(reg_known_bits(function, reg)) > 0;
}

static Reg dword_of(const Function *function, Reg reg, bool is_signed)
{
    return reg_bits(function, reg) == 32 ? reg : extended_dword(function, reg, is_signed);
}

// What the register is `size` times of, or NO_REG.
static Reg factor_of(const Function *function, Reg reg, uint64_t size, bool is_signed)
{
    const Instr *instr = def_through_copies(function, reg);
    if (!instr)
        return NO_REG;
    if (instr->opcode == G_SHL && is_pow2(size) &&
        equals(function, reg_through_copies(function, instr_reg(instr, 2)), log2_floor(size)))
        return instr_reg(instr, 1);
    if (instr_intrinsic(instr) == INTRINSIC_AMDGCN_MUL_U24 && !is_signed &&
        equals(function, reg_through_copies(function, instr_last_reg(instr)), size))
        return intrinsic_argument(instr, 0);
    if (instr->opcode == (is_signed ? G_AMDGPU_MAD_I64_I32 : G_AMDGPU_MAD_U64_U32) ||
        (instr->opcode == G_AMDGPU_MAD_U64_U32 &&
         is_known_positive(function, instr_reg(instr, 2)))) {
        WideInt factor;
        return equals(function, instr_reg(instr, 4), 0) &&
                       reg_constant_through_casts(function, instr_reg(instr, 3), &factor) &&
                       wide_word(factor, 0) == size
                   ? instr_reg(instr, 2)
                   : NO_REG;
    }
    return instr->opcode == G_MUL &&
                   equals(function, reg_through_copies(function, instr_reg(instr, 2)), size)
               ? instr_reg(instr, 1)
               : NO_REG;
}

Index index_of(const Match *match, Reg offset, bool is_signed)
{
    const Function *function = match->function;
    const Instr *root = match->root;
    Reg dword = dword_of(function, offset, is_signed);
    if (!has_feature(match->subtarget, FEATURE_GFX1250_INSTS) || root->memory_count != 1)
        return (Index){dword};
    Reg factor = factor_of(function, reg_is_valid(dword) ? dword : offset,
                           type_bytes(root->memory[0]->type), is_signed);
    return reg_is_valid(factor) ? (Index){dword_of(function, factor, is_signed), true}
                                : (Index){dword};
}

bool add_scaling(Group *group, Index index)
{
    if (index.is_scaled)
        group->arguments[group->count++] = with_role(ROLE_CPOL, imm(POLICY_SCALE_OFFSET));
    return true;
}

unsigned accessed_space(const Match *match)
{
    return match->root->memory_count == 1 ? match->root->memory[0]->address_space : UINT32_MAX;
}

bool accesses_global(const Match *match)
{
    unsigned space = accessed_space(match);
    return space == SPACE_GLOBAL || (!instr_is(match->root, OPCODE_STORES) &&
                                     (space == SPACE_CONSTANT || space == SPACE_CONSTANT_32BIT));
}

Argument frame_index_or_reg(const Instr *instr, Reg reg)
{
    return instr && instr->opcode == G_FRAME_INDEX ? operand_argument(instr->operands[1])
                                                   : use(reg);
}

void build_argument_in_register(Selector *s, Argument *argument, RegBankId bank)
{
    Argument value = imm(argument->operand.imm);
    argument->operand =
        use_operand(bank == BANK_SGPR ? build_temporary(s, OP_S_MOV_B32, CLASS_SREG_32, value)
                                      : build_temporary(s, OP_V_MOV_B32_e32, CLASS_VGPR_32, value));
}
