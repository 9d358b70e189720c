// Leaves SSA form. Every step only adds copies; the allocator makes most of them needless.
#include "isel/allocate/allocate.h"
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

static bool has_one_def(const Function *function, Reg reg)
{
    const Operand *first = reg_first_operand(function, reg);
    return first && operand_is_def(first) &&
           !(first->next_of_reg && operand_is_def(first->next_of_reg));
}

// Can the users of the copy's result read its source instead?
static bool is_needless_copy(const Instr *copy, const AllocatorTarget *target)
{
    const Function *function = copy->function;
    const Operand *to = &copy->operands[0];
    const Operand *from = &copy->operands[1];
    if (!has_one_def(function, to->reg) || !has_one_def(function, from->reg) || to->sub_reg)
        return false;
    const Instr *source = reg_def(function, from->reg);
    if (source->block == copy->block && !instr_comes_before(source, copy))
        return false;
    const Target *tables = function->target;
    RegClassId from_class =
        tables->class_of_part(reg_info(function, from->reg)->reg_class, from->sub_reg);
    unsigned bits = tables->reg_classes[reg_info(function, to->reg)->reg_class].bits;
    return tables->reg_classes[from_class].bits == bits &&
           target->placement(function, to->reg).range.first ==
               target->placement(function, from->reg).range.first;
}

static void propagate_copy(Instr *copy, const AllocatorTarget *target)
{
    Operand from = copy->operands[1];
    bool is_read = false;
    for (Operand *use = reg_first_use(copy->function, instr_result(copy)), *next; use; use = next) {
        next = use->next_of_reg;
        Operand replacement = *use;
        replacement.reg = from.reg;
        replacement.sub_reg = target->compose_sub_regs(from.sub_reg, use->sub_reg);
        // A use that comes too early must stay one, to be found later.
        if (use->parent->block == copy->block && !instr_is(use->parent, OPCODE_PHI) &&
            instr_comes_before(use->parent, copy))
            is_read = true;
        else
            instr_set_operand(use->parent, operand_index(use), replacement);
    }
    if (!is_read)
        instr_erase(copy);
}

static Instr *place_for_phi_copy(Block *predecessor, Reg value)
{
    Instr *def = reg_def(predecessor->function, value);
    if (def && def->block == predecessor && instr_is(def, OPCODE_TERMINATOR))
        return def->next;
    return block_first_terminator(predecessor);
}

// A register of its own for each PHI keeps critical edges and swaps right.
static void lower_phi(Builder *b, Instr *phi)
{
    Reg incoming = reg_create_like(b->function, instr_result(phi));
    for (unsigned i = 1; i < phi->operand_count; i += 2) {
        Block *predecessor = phi->operands[i + 1].block;
        builder_move(b, predecessor, place_for_phi_copy(predecessor, instr_reg(phi, i)));
        build_move(b, incoming, 0, phi->operands[i]);
    }
    builder_at(b, phi);
    build_move(b, instr_result(phi), 0, use_operand(incoming));
}

static void lower_sequence(Builder *b, const Instr *sequence)
{
    const Target *tables = b->function->target;
    Reg result = instr_result(sequence);
    unsigned count = instr_explicit_count(sequence);
    unsigned bits = 0;
    for (unsigned i = 2; i < count; i += 2)
        bits += tables->sub_regs[instr_imm(sequence, i)].bits;
    if (reg_is_virtual(result) &&
        bits != tables->reg_classes[reg_info(b->function, result)->reg_class].bits)
        build_move(b, result, 0, use_operand(NO_REG));
    for (unsigned i = 1; i < count; i += 2)
        build_move(b, result, (SubRegId)instr_imm(sequence, i + 1), sequence->operands[i]);
}

// False if the instruction is none that only moves registers about.
static bool lower_to_copies(Builder *b, Instr *instr, const AllocatorTarget *target)
{
    Operand source = instr->operand_count > 1 ? instr->operands[1] : (Operand){0};
    switch (instr->opcode) {
    case OP_PHI:
        lower_phi(b, instr);
        return true;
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
    FOR_EACH_BLOCK(block, function) {
        for (Instr *instr = block->first, *next; instr; instr = next) {
            next = instr->next;
            if (instr_is(instr, OPCODE_DEBUG))
                instr_erase(instr);
            else if (instr->opcode == OP_COPY && is_needless_copy(instr, target))
                propagate_copy(instr, target);
        }
    }
    Builder b = plain_builder(function);
    FOR_EACH_BLOCK(block, function) {
        for (Instr *instr = block->first, *next; instr; instr = next) {
            builder_at(&b, instr);
            bool is_replaced = lower_to_copies(&b, instr, target);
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
