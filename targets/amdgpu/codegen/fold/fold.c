// Runs the folds: those that are rules, and those that hold for any operand or instruction.
#include "targets/amdgpu/codegen/fold/fold.h"

#include "mir/rules/match.h"

enum { ROUNDS = 3 };

#define SCC ((Reg){REG_SCC})

static bool has_one_def(const Function *function, Reg reg)
{
    const Operand *first = reg_first_operand(function, reg);
    return first && operand_is_def(first) && !first->sub_reg &&
           !(first->next_of_reg && operand_is_def(first->next_of_reg));
}

static bool is_ssa(const Function *function)
{
    for (uint32_t i = 0; i < function->regs.count; i++)
        if (reg_def(function, virtual_reg(i)) && !has_one_def(function, virtual_reg(i)))
            return false;
    return true;
}

static void apply_rules(Instr *instr)
{
    Function *function = instr->function;
    RuleList rules = rules_for_instr(function->rules, RULES_FOLD, instr);
    if (rules.count == 0)
        return;
    Selector s = selector_at(instr);
    Match match;
    Outcome outcome;
    match_begin(&match, function->rules, instr, &s.builder);
    if (apply_first_rule(rules, &match, &outcome) && outcome == OUTCOME_REPLACED)
        instr_erase(instr);
}

// A condition need not go to a register and back while nothing else writes scc.
static void forward_conditions(Block *block)
{
    Reg in_scc = NO_REG;
    for (Instr *instr = block->first, *next; instr; instr = next) {
        next = instr->next;
        bool is_copy = instr->opcode == OP_COPY;
        if (is_copy && reg_equal(instr_reg(instr, 1), SCC) && reg_is_virtual(instr_result(instr)))
            in_scc = instr_result(instr);
        else if (is_copy && reg_equal(instr_result(instr), SCC) &&
                 reg_equal(instr_reg(instr, 1), in_scc))
            instr_erase(instr);
        else if (is_copy && reg_equal(instr_result(instr), SCC) && !instr->operands[1].sub_reg)
            in_scc = reg_is_virtual(instr_reg(instr, 1)) ? instr_reg(instr, 1) : NO_REG;
        else if (instr_writes(instr, SCC) || instr_is(instr, OPCODE_CALL | OPCODE_STORES))
            in_scc = NO_REG;
    }
}

static void mark_scc(Instr *instr, bool is_live)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (operand_is_def(operand) && operand_is_implicit(operand) && reg_equal(operand->reg, SCC))
            instr_set_operand(
                instr, i,
                flagged_reg_operand(SCC, REG_DEF | REG_IMPLICIT | (is_live ? 0 : REG_DEAD)));
    }
}

static bool is_dead(const Instr *instr)
{
    bool computes = isa_is(instr->opcode, TRAIT_SALU | TRAIT_VALU);
    if (!computes ||
        instr_is(instr, OPCODE_SIDE_EFFECTS | OPCODE_STORES | OPCODE_TERMINATOR | OPCODE_CALL))
        return instr_result_count(instr) > 0 && instr_is_dead(instr);
    bool defines = false;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (!operand_is_def(operand))
            continue;
        defines = true;
        if (reg_is_virtual(operand->reg) ? reg_is_used(instr->function, operand->reg)
                                         : !(operand->reg_flags & REG_DEAD))
            return false;
    }
    return defines;
}

static void remove_dead_code(Function *function)
{
    for (Block *block = function->last_block; block; block = block->previous) {
        bool is_scc_live = false;
        for (uint32_t i = 0; i < block->successors.count; i++)
            is_scc_live |= block_has_live_in(block->successors.items[i].block, SCC);
        for (Instr *instr = block->last, *previous; instr; instr = previous) {
            previous = instr->previous;
            mark_scc(instr, is_scc_live);
            if (is_dead(instr))
                instr_erase(instr);
            else
                is_scc_live = instr_reads(instr, SCC) || (is_scc_live && !instr_writes(instr, SCC));
        }
    }
}

void fold_function(Function *function)
{
    bool may_fold = is_ssa(function);
    Cycles cycles = find_cycles(function);
    for (unsigned round = 0; round < ROUNDS && may_fold; round++) {
        remove_dead_code(function);
        FOR_EACH_OLD_INSTR(instr, function) {
            fold_operands(&cycles, instr);
            apply_rules(instr);
        }
        FOR_EACH_BLOCK(block, function)
            forward_conditions(block);
        remove_dead_code(function);
        if (round + 1 == ROUNDS)
            break;
        place_values(function);
        eliminate_common_subexpressions(function);
    }
    if (may_fold)
        read_from_tuples(function);
    for (uint32_t i = 0; i < function->regs.count; i++)
        reg_set_type(function, virtual_reg(i), NO_TYPE);
}

// An inline constant is no dearer to make again than to copy, and then needs no register.
static void rematerialize(Instr *copy)
{
    Function *function = copy->function;
    const Operand *to = &copy->operands[0];
    const Operand *from = &copy->operands[1];
    Instr *def = has_one_def(function, from->reg) ? reg_def(function, from->reg) : NULL;
    int64_t value;
    if (!def || def->opcode == OP_COPY || def->opcode == OP_REG_SEQUENCE ||
        (def->operand_count > 1 && operand_is_reg(&def->operands[1])) || reg_equal(to->reg, SCC) ||
        reg_operand_bits(to) > reg_operand_bits(from) ||
        (reg_operand_bits(to) == 16 && operand_file(to) != FILE_VGPR) ||
        !slice_constant(function, operand_slice(from), &value))
        return;
    unsigned bits = reg_operand_bits(to);
    bool is_inline =
        isa_is_inline_constant(function->subtarget, bits == 64 ? VALUE_I64 : VALUE_I32, value);
    if (operand_file(to) == FILE_AGPR ? !is_inline || bits != 32
                                      : !is_inline && !reg_only_use(function, from->reg))
        return;
    Selector s = selector_at(copy);
    build_constant_move(&s, *to, value);
    instr_erase(copy);
    if (!reg_is_used(function, instr_result(def)))
        instr_erase(def);
}

void rematerialize_constants(Function *function)
{
    InstrList copies = {0};
    FOR_EACH_OLD_INSTR(instr, function)
        if (instr->opcode == OP_COPY)
            VEC_PUSH(function->arena, &copies, instr);
    for (uint32_t i = 0; i < copies.count; i++)
        rematerialize(copies.items[i]);
}
