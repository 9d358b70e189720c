// Leaves SSA form. Every step only adds copies; the allocator makes most of them needless.
#include "isel/allocate/allocate.h"
#include "mir/analysis/dominators.h"
#include "mir/build/builder.h"

static Operand part_operand(Reg reg, SubRegId sub_reg, unsigned flags)
{
    Operand operand = flagged_reg_operand(reg, flags);
    operand.sub_reg = sub_reg;
    return operand;
}

static void build_move(Builder *b, Reg to, SubRegId part, Operand from)
{
    bool is_undefined = (from.reg_flags & REG_UNDEF) || !reg_is_valid(from.reg);
    Instr *move = build_bare(b, is_undefined ? OP_IMPLICIT_DEF : OP_COPY);
    instr_add(move, part_operand(to, part, REG_DEF));
    if (!is_undefined)
        instr_add(move, part_operand(from.reg, from.sub_reg, 0));
}

static Instr *place_for_phi_copy(Block *predecessor, Reg value)
{
    Instr *def = reg_def(predecessor->function, value);
    if (def && def->block == predecessor && instr_is(def, OPCODE_TERMINATOR))
        return def->next;
    return block_first_terminator(predecessor);
}

// Does the PHI's incoming register keep this value once it is copied there? It does if the value is
// defined in its predecessor, and that block dominates no other predecessor.
static bool stays_in_incoming(const Dominators *dominators, const Instr *phi, unsigned index)
{
    const Function *function = phi->function;
    const Operand *value = &phi->operands[index];
    if (!reg_is_virtual(value->reg) || value->sub_reg || (value->reg_flags & REG_UNDEF) ||
        reg_info(function, value->reg)->reg_class !=
            reg_info(function, instr_result(phi))->reg_class)
        return false;
    for (const Operand *other = reg_first_operand(function, value->reg); other;
         other = other->next_of_reg)
        if (operand_is_def(other) && other->parent->block != value[1].block)
            return false;
    for (unsigned i = 1; i < phi->operand_count; i += 2)
        if (i != index && block_dominates(dominators, value[1].block, phi->operands[i + 1].block))
            return false;
    return true;
}

// Later blocks read the copy, so that a loop's value and its copy are not live side by side.
static void read_copy_after(const Block *block, Reg value, Reg copy)
{
    for (Operand *use = reg_first_operand(block->function, value), *next; use; use = next) {
        next = use->next_of_reg;
        if (use->parent->block != block && use->parent->opcode != OP_PHI)
            instr_set_reg(use->parent, operand_index(use), copy);
    }
}

// A register of its own for each PHI keeps critical edges and swaps right.
static void lower_phi(Builder *b, const Dominators *dominators, Instr *phi)
{
    Reg incoming = reg_create_like(b->function, instr_result(phi));
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        Block *predecessor = phi->operands[i + 1].block;
        builder_move(b, predecessor, place_for_phi_copy(predecessor, instr_reg(phi, i)));
        build_move(b, incoming, 0, phi->operands[i]);
        if (stays_in_incoming(dominators, phi, i))
            read_copy_after(predecessor, instr_reg(phi, i), incoming);
    }
    builder_at(b, phi);
    build_move(b, instr_result(phi), 0, use_operand(incoming));
}

static void lower_sequence(Builder *b, const Instr *sequence)
{
    const Target *target = b->function->target;
    Reg result = instr_result(sequence);
    unsigned count = instr_explicit_count(sequence);
    unsigned bits = 0;
    for (unsigned i = 2; i < count; i += 2)
        bits += target->sub_regs[instr_imm(sequence, i)].bits;
    if (reg_is_virtual(result) &&
        bits != target->reg_classes[reg_info(b->function, result)->reg_class].bits)
        build_move(b, result, 0, use_operand(NO_REG));
    for (unsigned i = 1; i < count; i += 2)
        build_move(b, result, (SubRegId)instr_imm(sequence, i + 1), sequence->operands[i]);
}

// False unless the instruction only joins or splits registers.
static bool lower_to_copies(Builder *b, Instr *instr, const AllocatorTarget *target)
{
    Operand source = instr->operand_count > 1 ? instr->operands[1] : (Operand){0};
    switch (instr->opcode) {
    case OP_REG_SEQUENCE:
        lower_sequence(b, instr);
        return true;
    case OP_INSERT_SUBREG:
    case OP_SUBREG_TO_REG:
        build_move(b, instr_result(instr), 0,
                   operand_is_reg(&source) ? source : use_operand(NO_REG));
        build_move(b, instr_result(instr), (SubRegId)instr_imm(instr, 3), instr->operands[2]);
        return true;
    case OP_EXTRACT_SUBREG:
        source.sub_reg = target->compose_sub_regs(source.sub_reg, (SubRegId)instr_imm(instr, 2));
        build_move(b, instr_result(instr), 0, source);
        return true;
    default:
        return false;
    }
}

static void tie_sources(Builder *b, Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Operand source = instr->operands[i];
        if (!operand_is_use(&source) || !source.tied_to)
            continue;
        const Operand *result = &instr->operands[source.tied_to - 1];
        if (reg_equal(result->reg, source.reg) && result->sub_reg == source.sub_reg)
            continue;
        build_move(b, result->reg, result->sub_reg, source);
        source.reg = result->reg;
        source.sub_reg = result->sub_reg;
        instr_set_operand(instr, i, source);
    }
}

void leave_ssa(Function *function, const AllocatorTarget *target)
{
    Builder b = plain_builder(function);
    Dominators dominators = find_dominators(function);
    FOR_EACH_BLOCK(block, function) {
        for (Instr *instr = block->first, *next; instr; instr = next) {
            builder_at(&b, instr);
            if (instr->opcode == OP_PHI)
                lower_phi(&b, &dominators, instr);
            bool is_replaced = instr->opcode == OP_PHI || lower_to_copies(&b, instr, target);
            next = instr->next;
            if (is_replaced)
                instr_erase(instr);
            else
                tie_sources(&b, instr);
        }
    }
    function->properties.is_ssa = false;
    function->properties.no_phis = true;
}
