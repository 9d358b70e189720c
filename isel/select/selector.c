// Builds target instructions from arguments, by the operand lists of the instruction table.
#include "isel/select/selector.h"

typedef struct {
    const Argument *items;
    unsigned count;
    unsigned next;       // no argument before this one waits for an operand
    unsigned leftover;   // how many of those without a role go to immediates
    unsigned role_count; // how many have a role
} Filling;

static const Argument *argument_with_role(const Filling *filling, unsigned role)
{
    for (unsigned i = 0; filling->role_count > 0 && role && i < filling->count; i++)
        if (filling->items[i].role == role)
            return &filling->items[i];
    return NULL;
}

static const Argument *next_argument(Filling *filling)
{
    while (filling->next < filling->count && filling->items[filling->next].role)
        filling->next++;
    return filling->next < filling->count ? &filling->items[filling->next++] : NULL;
}

static unsigned count_leftover(const OpcodeInfo *info, const Filling *filling)
{
    unsigned count = filling->count - filling->role_count;
    for (unsigned i = 0, total = opcode_operand_count(info); i < total && count > 0; i++) {
        count -= opcode_operand_letter(info, i) != 'i' &&
                 !argument_with_role(filling, info->operands[i].target_role);
    }
    return count;
}

// NULL for an immediate that nothing fills.
static const Argument *argument_for(const OpcodeInfo *info, unsigned index, Filling *filling)
{
    const Argument *named = argument_with_role(filling, info->operands[index].target_role);
    if (named)
        return named;
    if (opcode_operand_letter(info, index) == 'i') {
        if (filling->leftover == 0)
            return NULL;
        filling->leftover--;
    }
    return next_argument(filling);
}

// Immediates of one role are flags of one operand.
static Operand joined_operand(const Filling *filling, const Argument *first)
{
    Operand operand = first->operand;
    for (const Argument *other = first + 1; first->role && other < filling->items + filling->count;
         other++)
        if (other->role == first->role && operand.kind == OPERAND_IMM &&
            other->operand.kind == OPERAND_IMM)
            operand.imm |= other->operand.imm;
    return operand;
}

static void fill_operands(Instr *instr, Filling filling)
{
    const OpcodeInfo *info = instr_info(instr);
    unsigned count = info->operands ? opcode_operand_count(info) : 0;
    for (unsigned i = 0; i < filling.count; i++)
        filling.role_count += filling.items[i].role != 0;
    if (count)
        filling.leftover = count_leftover(info, &filling);
    for (unsigned i = 0; i < count; i++) {
        const Argument *argument = argument_for(info, i, &filling);
        instr_add(instr, argument ? joined_operand(&filling, argument) : imm_operand(0));
        if (argument && argument->modifiers && opcode_operand_letter(info, i - 1) == 'i')
            instr_set_operand(instr, i - 1,
                              imm_operand(instr_imm(instr, i - 1) | argument->modifiers));
        if (info->operands[i].tied_to && operand_is_reg(&instr->operands[i]))
            instr_tie(instr, info->operands[i].tied_to - 1U, i);
    }
    instr_add_implicit_operands(instr);
    for (const Argument *rest; (rest = next_argument(&filling));)
        instr_add(instr, rest->operand);
}

Instr *build_unconstrained(Selector *s, Opcode opcode, const Argument *arguments, unsigned count)
{
    Instr *instr = create_bare(&s->builder, opcode, count);
    fill_operands(instr, (Filling){arguments, count});
    if (instr_is(instr, OPCODE_EARLY_CLOBBER))
        instr_set_operand(instr, 0,
                          flagged_reg_operand(instr_result(instr), REG_DEF | REG_EARLY_CLOBBER));
    build_existing(&s->builder, instr);
    return instr;
}

Instr *build_constrained(Selector *s, Opcode opcode, const Argument *arguments, unsigned count)
{
    Instr *instr = build_unconstrained(s, opcode, arguments, count);
    constrain_instr(s, instr);
    return instr;
}

Reg build_temporary_from(Selector *s, Opcode opcode, RegClassId reg_class, const Argument *sources,
                         unsigned count)
{
    Reg result = new_class_reg(s, reg_class);
    Argument *arguments = ARENA_ARRAY(s->builder.arena, Argument, count + 1);
    arguments[0] = def(result);
    memcpy(arguments + 1, sources, count * sizeof(Argument));
    build_unconstrained(s, opcode, arguments, count + 1);
    return result;
}

Instr *discard_implicit_defs(Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Operand operand = instr->operands[i];
        if (operand_is_def(&operand) && operand_is_implicit(&operand))
            instr_set_operand(instr, i,
                              flagged_reg_operand(operand.reg, operand.reg_flags | REG_DEAD));
    }
    return instr;
}

void change_opcode(Instr *instr, Opcode opcode)
{
    instr_set_opcode(instr, opcode);
    instr_add_implicit_operands(instr);
}
