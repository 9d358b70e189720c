// Brings an operand into the place that its rule asks for.
#include "regbank/repair.h"

Type half_type(Type type)
{
    return type_is_vector(type) ? vector_type(type_element_count(type) / 2, type)
                                : type_resized(type, type_bits(type) / 2);
}

void builder_move_past(Builder *b, Instr *instr)
{
    if (instr_is(instr, OPCODE_PHI))
        builder_move(b, instr->block, block_first_non_phi(instr->block));
    else
        builder_move_after(b, instr);
}

static void build_source_repair(Builder *b, Mapped *mapped, unsigned index, Dest dest,
                                bool is_split)
{
    Instr *instr = mapped->instr;
    Reg value = instr_reg(instr, index);
    Instr *position =
        instr_is(instr, OPCODE_TERMINATOR) ? block_first_terminator(instr->block) : instr;
    builder_move(b, instr->block, position);
    if (is_split)
        mapped->halves[index] = build_pair(b, G_UNMERGE_VALUES, dest, dest, value);
    else
        instr_set_reg(instr, index, build_copy(b, dest, value));
}

static void build_result_repair(Builder *b, Mapped *mapped, unsigned index, Dest dest,
                                bool is_split)
{
    Reg value = instr_reg(mapped->instr, index);
    Reg first = dest_reg(b, dest);
    builder_move_past(b, mapped->instr);
    if (is_split) {
        mapped->halves[index] = (RegPair){first, dest_reg(b, dest)};
        build_merge(b, value, REGS(first, mapped->halves[index].second));
    } else {
        instr_set_reg(mapped->instr, index, first);
        build_copy(b, value, first);
    }
}

void build_repair(Builder *b, Mapped *mapped, unsigned index, Placement placement)
{
    Type type = instr_type(mapped->instr, index);
    Dest dest = bank_dest(placement.bank, placement.is_split ? half_type(type) : type);
    if (operand_is_def(&mapped->instr->operands[index]))
        build_result_repair(b, mapped, index, dest, placement.is_split);
    else
        build_source_repair(b, mapped, index, dest, placement.is_split);
}
