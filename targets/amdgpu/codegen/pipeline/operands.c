// Questions about the operands of selected instructions.
#include "targets/amdgpu/codegen/pipeline/steps.h"

RegFile operand_file(const Operand *operand)
{
    if (!reg_is_virtual(operand->reg)) {
        RegFile file = amdgpu_reg_file(operand->reg);
        return file == FILE_VGPR || file == FILE_AGPR ? file : FILE_SGPR;
    }
    RegBankId bank =
        amdgpu_reg_classes[reg_info(operand->parent->function, operand->reg)->reg_class].bank;
    return bank == BANK_SGPR ? FILE_SGPR : bank == BANK_AGPR ? FILE_AGPR : FILE_VGPR;
}

unsigned reg_operand_bits(const Operand *operand)
{
    if (operand->sub_reg)
        return amdgpu_sub_regs[operand->sub_reg].bits;
    if (!reg_is_virtual(operand->reg))
        return amdgpu_reg_bits(operand->reg);
    return amdgpu_reg_classes[reg_info(operand->parent->function, operand->reg)->reg_class].bits;
}

static bool touches(const Instr *instr, Reg reg, bool as_result)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_reg(operand) && operand_is_def(operand) == as_result &&
            reg_is_physical(operand->reg) && amdgpu_regs_overlap(operand->reg, reg))
            return true;
    }
    return false;
}

bool instr_reads(const Instr *instr, Reg reg)
{
    return touches(instr, reg, false);
}

bool instr_writes(const Instr *instr, Reg reg)
{
    return touches(instr, reg, true);
}

// Selection never leaves scc live from one block to the next, unless it is a live-in there.
bool is_scc_live_at(const Instr *instr)
{
    const Reg scc = {REG_SCC};
    const Block *block = instr->block;
    for (; instr; instr = instr->next)
        if (instr_reads(instr, scc) || instr_writes(instr, scc) || instr_is(instr, OPCODE_CALL))
            return instr_reads(instr, scc);
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (block_has_live_in(block->successors.items[i].block, scc))
            return true;
    return false;
}
