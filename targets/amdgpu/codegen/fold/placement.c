// Moves a value's definition to the register file in which the value is needed.
#include "targets/amdgpu/codegen/fold/fold.h"

static RegClassId class_in_file(const Operand *value, RegFile file)
{
    const Subtarget *subtarget = value->parent->function->subtarget;
    RegBankId bank = file == FILE_AGPR ? BANK_AGPR : BANK_VGPR;
    return amdgpu_aligned_class(subtarget,
                                amdgpu_class_for_bank(subtarget, bank, reg_operand_bits(value)));
}

static bool is_move_to(const Instr *instr, RegFile file)
{
    return (instr->opcode == OP_COPY || instr->opcode == OP_PHI) &&
           operand_file(&instr->operands[0]) == file;
}

static bool carries_accumulator(const Instr *phi)
{
    bool comes_from = false;
    for (unsigned i = 1; i < phi->operand_count; i += 2)
        comes_from |= operand_file(&phi->operands[i]) == FILE_AGPR;
    bool goes_to = false;
    FOR_EACH_USE(use, phi->function, instr_result(phi))
        goes_to |= is_move_to(use->parent, FILE_AGPR);
    return comes_from && goes_to;
}

// Bank selection keeps a loop's values in VGPRs, so a sum would be copied there and back each
// round.
static void keep_accumulator_in_place(Instr *phi)
{
    if (operand_file(&phi->operands[0]) != FILE_VGPR || !carries_accumulator(phi))
        return;
    Selector s = selector_in(phi->block, block_first_non_phi(phi->block));
    Reg vector = instr_result(phi);
    Reg accumulator = new_class_reg(&s, class_in_file(&phi->operands[0], FILE_AGPR));
    instr_set_reg(phi, 0, accumulator);
    build_loose(&s, OP_COPY, def(vector), use(accumulator));
}

static bool can_define_in(const Instr *instr, RegFile file)
{
    if (instr->opcode == OP_REG_SEQUENCE || instr->opcode == OP_IMPLICIT_DEF)
        return true;
    RegClassId allowed = isa_operand_class(instr->function->subtarget, instr->opcode, 0);
    return file == FILE_AGPR && instr_is(instr, OPCODE_LOADS) && !instr_is(instr, OPCODE_STORES) &&
           !instr->operands[0].tied_to && (amdgpu_reg_classes[allowed].target_groups & GROUP_AGPR);
}

// A tuple that is only made to be copied to a vector file is made there.
static void define_where_needed(Instr *instr)
{
    Function *function = instr->function;
    if (instr_result_count(instr) != 1 || !reg_is_virtual(instr_result(instr)))
        return;
    const Operand *use = reg_only_use(function, instr_result(instr));
    if (!use || use->sub_reg || reg_operand_bits(use) < 32)
        return;
    RegFile own = operand_file(use);
    RegFile file = is_move_to(use->parent, FILE_AGPR) ? FILE_AGPR : FILE_VGPR;
    if (own != FILE_AGPR && own != file && is_move_to(use->parent, file) &&
        can_define_in(instr, file))
        reg_set_class(function, use->reg, class_in_file(use, file));
}

// A PHI of one input becomes a copy. Within a register file, it makes no difference on which side
// of the edge that is.
static bool drop_lone_phi(Instr *phi)
{
    if (phi->operand_count != 3 ||
        operand_file(&phi->operands[0]) != operand_file(&phi->operands[1]))
        return false;
    Selector s = selector_in(phi->block, block_first_non_phi(phi->block));
    build_loose(&s, OP_COPY, def(instr_result(phi)), operand_argument(phi->operands[1]));
    instr_erase(phi);
    return true;
}

static bool is_overwritten(const Function *function, Reg tuple)
{
    FOR_EACH_USE(use, function, tuple)
        if (use->tied_to || use->parent->opcode == OP_PHI)
            return true;
    return false;
}

// `homes` has, by register, the operand of the block's first REG_SEQUENCE that took it in.
static void read_from_tuple(Instr *instr, unsigned index, const Operand *const *homes)
{
    Operand use = instr->operands[index];
    const Operand *home =
        operand_is_use(&use) && reg_is_virtual(use.reg) ? homes[reg_index(use.reg)] : NULL;
    if (!home || home->parent->block != instr->block || use.tied_to || use.sub_reg ||
        operand_is_implicit(&use))
        return;
    use.reg = instr_result(home->parent);
    use.sub_reg = (SubRegId)home[1].imm;
    instr_set_operand(instr, index, use);
}

void read_from_tuples(Function *function)
{
    const Operand **homes = ARENA_ARRAY(function->arena, const Operand *, function->regs.count);
    FOR_EACH_OLD_INSTR(instr, function) {
        for (unsigned i = 0; i < instr->operand_count && instr->opcode != OP_INLINEASM; i++)
            read_from_tuple(instr, i, homes);
        if (instr->opcode != OP_REG_SEQUENCE || !reg_is_virtual(instr_result(instr)) ||
            operand_file(&instr->operands[0]) != FILE_VGPR ||
            is_overwritten(function, instr_result(instr)))
            continue;
        for (unsigned i = 1; i < instr_explicit_count(instr); i += 2) {
            const Operand *part = &instr->operands[i];
            if (reg_is_virtual(part->reg) && !part->sub_reg && !(part->reg_flags & REG_UNDEF) &&
                reg_info(function, part->reg)->reg_class == CLASS_VGPR_32 &&
                amdgpu_sub_regs[part[1].imm].bits == 32)
                homes[reg_index(part->reg)] = part;
        }
    }
}

void place_values(Function *function)
{
    FOR_EACH_OLD_INSTR(instr, function)
        if (instr->opcode == OP_PHI && !drop_lone_phi(instr))
            keep_accumulator_in_place(instr);
    for (Block *block = function->last_block; block; block = block->previous)
        for (Instr *instr = block->last; instr; instr = instr->previous)
            define_where_needed(instr);
}
