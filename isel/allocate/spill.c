// Spills everywhere: a value is stored after each definition, and reloaded before each use.
#include "isel/allocate/allocate.h"

typedef struct {
    Function *function;
    const AllocatorTarget *target;
    uint32_t reg_count;
    unsigned *slots; // by a register's index: 1 + its slot, or 0 if it is not spilled
} Spiller;

static bool is_spilled(const Spiller *spiller, const Operand *operand)
{
    return operand_is_reg(operand) && reg_is_virtual(operand->reg) &&
           reg_index(operand->reg) < spiller->reg_count && spiller->slots[reg_index(operand->reg)];
}

// The operands from `first` on that name the same part of the register share its stand-in.
static void spill_operand(const Spiller *spiller, Instr *instr, unsigned first)
{
    Function *function = spiller->function;
    Operand spilled = instr->operands[first];
    const SubRegInfo *part = &function->target->sub_regs[spilled.sub_reg];
    RegClassId whole = reg_info(function, spilled.reg)->reg_class;
    RegClassId part_class = function->target->class_of_part(whole, spilled.sub_reg);
    bool takes_whole = !spilled.sub_reg || !part_class || part->bits < spiller->target->spill_bits;
    Builder b = plain_builder(function);
    builder_at(&b, instr);
    Spill spill = {dest_reg(&b, class_dest(takes_whole ? whole : part_class)),
                   spiller->slots[reg_index(spilled.reg)] - 1, takes_whole ? 0 : part->offset};

    bool reads = takes_whole && spilled.sub_reg;
    bool writes = false;
    for (unsigned i = first; i < instr->operand_count; i++) {
        Operand operand = instr->operands[i];
        if (!operand_is_reg(&operand) || !reg_equal(operand.reg, spilled.reg) ||
            operand.sub_reg != spilled.sub_reg)
            continue;
        reads |= operand_is_use(&operand) && !(operand.reg_flags & REG_UNDEF);
        writes |= operand_is_def(&operand) && instr->opcode != OP_IMPLICIT_DEF;
        operand.reg = spill.reg;
        operand.sub_reg = takes_whole ? operand.sub_reg : 0;
        instr_set_operand(instr, i, operand);
    }
    if (reads)
        spiller->target->build_spill(&b, (Spill){spill.reg, spill.slot, spill.first_bit, true});
    builder_move_after(&b, instr);
    if (writes)
        spiller->target->build_spill(&b, spill);
}

void spill_registers(Function *function, const AllocatorTarget *target, RegList regs)
{
    Spiller spiller = {function, target, function->regs.count};
    spiller.slots = ARENA_ARRAY(function->arena, unsigned, spiller.reg_count);
    for (unsigned i = 0; i < regs.count; i++)
        spiller.slots[reg_index(regs.items[i])] =
            1 + target->new_spill_slot(function, regs.items[i]);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            for (unsigned i = 0; i < instr->operand_count; i++)
                if (is_spilled(&spiller, &instr->operands[i]))
                    spill_operand(&spiller, instr, i);
}
