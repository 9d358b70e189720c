// What is particular to selection patterns: what they may fold, and how they emit.
#include "isel/select/isel.h"

enum { MAX_ARGUMENTS = 64 };

enum {
    PATTERN_NO_FLAGS = 1 << 0,      // the instructions do not inherit the root's flags
    PATTERN_LIVE_DEFS = 1 << 1,     // their implicit definitions are not marked dead
    PATTERN_EARLY_CLOBBER = 1 << 2, // their results share no register with a source
};

// Their spellings, by bit.
static const char *const pattern_options[] = {"no-flags", "live-defs", "early-clobber", NULL};

typedef struct {
    Argument items[MAX_ARGUMENTS];
    unsigned count;
} ArgumentList;

static bool can_fold(const Instr *instr, const Instr *root)
{
    if (instr->next == root)
        return true;
    if (instr_is(instr, OPCODE_CONVERGENT) && instr->block != root->block)
        return false;
    return !instr_is(instr, OPCODE_LOADS | OPCODE_STORES | OPCODE_SIDE_EFFECTS) &&
           instr_explicit_count(instr) == instr->operand_count;
}

static Outcome call_custom(Match *match, const RuleProcedure *procedure)
{
    bool is_selected = ((CustomSelection)procedure->run)(match_selector(match), match->root);
    return is_selected ? OUTCOME_SETTLED : OUTCOME_UNABLE;
}

// The root's results go to the last instruction. Any further result without a name is dead.
static void add_results(const Match *match, Opcode opcode, bool is_last, unsigned named_count,
                        ArgumentList *arguments)
{
    Function *function = match->function;
    unsigned count = opcode_result_count(target_opcode_info(function->target, opcode));
    // llc creates their registers last to first.
    arguments->count = count;
    for (unsigned i = count; i-- > 0;) {
        Type type = i > 0 ? S1 : NO_TYPE; // a further result is a carry
        bool is_given = is_last && i < instr_result_count(match->root);
        Argument result = def(is_given ? instr_reg(match->root, i) : reg_create(function, type));
        if (i == 0 && (match->rule->options & PATTERN_EARLY_CLOBBER))
            result.operand.reg_flags |= REG_EARLY_CLOBBER;
        if (!is_given && (is_last || (i > 0 && i >= named_count)))
            result.operand.reg_flags |= REG_DEAD;
        arguments->items[i] = result;
    }
}

static void inherit(Instr *instr, const Instr *root, unsigned pattern_flags)
{
    if (!(pattern_flags & PATTERN_LIVE_DEFS))
        discard_implicit_defs(instr);
    if (instr_is(instr, OPCODE_LOADS | OPCODE_STORES)) {
        for (unsigned i = 0; i < root->memory_count; i++)
            instr_add_memory(instr, root->memory[i]);
    }
    if (pattern_flags & PATTERN_NO_FLAGS)
        return;

    InstrFlags flags = root->flags;
    if (instr_is(instr, OPCODE_FP_EXCEPTIONS) && !instr_is(root, OPCODE_FP_EXCEPTIONS))
        flags |= FLAG_NOFPEXCEPT;
    instr_set_flags(instr, flags);
}

static void add_value(Match *match, Opcode user, const Node *node, RuleValue value,
                      ArgumentList *arguments)
{
    Argument *first = &arguments->items[arguments->count];
    if (node->kind != RULE_OPERAND || !value.group) {
        *first = node->kind == RULE_OPERAND ? use(value.reg) : imm(value.number);
        arguments->count++;
        return;
    }
    const Group *group = &match->groups[value.group - 1];
    Group built;
    if (group->is_built_for_each_use) {
        built = *group;
        built.user = user;
        built.build(match, &built);
        group = &built;
    }
    for (unsigned i = 0; i < group->count; i++)
        first[i] = group->arguments[i];
    arguments->count += group->count;
}

static void add_operand(Match *match, Opcode user, const Node *node, RuleValue value,
                        ArgumentList *arguments)
{
    Selector *s = match_selector(match);
    Argument *first = &arguments->items[arguments->count];
    if (arguments->count + MAX_GROUP > MAX_ARGUMENTS) {
        fail_rule(match, node, "these are too many operands");
        return;
    }
    add_value(match, user, node, value, arguments);
    if (node->op != NODE_OPERAND)
        return;
    OperandSyntax syntax = node->operand;
    if (syntax.sub_reg &&
        !(operand_is_reg(&first->operand) && reg_is_virtual(first->operand.reg))) {
        fail_rule(match, node, "only a virtual register has sub-registers");
        return;
    }
    if (syntax.role)
        first->role = syntax.role;
    if (syntax.sub_reg)
        first->operand.sub_reg = syntax.sub_reg;
    if (syntax.sub_reg && !syntax.reg_class) {
        Reg whole = first->operand.reg;
        constrain_reg(s->function, whole, s->target->natural_class(s->function, whole));
    }
    if (reg_is_valid(syntax.copied_to)) {
        inherit(build_loose(s, OP_COPY, def(syntax.copied_to), *first), match->root,
                match->rule->options);
        arguments->count--;
    }
}

static void give_class(Match *match, const Node *node, Instr *instr, unsigned index,
                       RegClassId reg_class)
{
    if (index < instr->operand_count && operand_is_reg(&instr->operands[index]))
        constrain_operand(match_selector(match), instr, index, reg_class);
    else
        fail_rule(match, node, "only a register has a class");
}

// Selection clears all types at its end, so this one shows only if a later instruction fails.
static void give_type(Match *match, const InstrSyntax *syntax, Reg value)
{
    RegClassId reg_class = reg_info(match->function, value)->reg_class;
    reg_set_type(match->function, value,
                 syntax->types.count > 0
                     ? evaluate_node(syntax->types.items[0], match).type
                     : scalar_type(match->function->target->reg_classes[reg_class].bits));
}

static Reg emit(Match *match, const Node *node, const RuleValue *values, RegList dests)
{
    Selector *s = match_selector(match);
    const InstrSyntax *syntax = node->instr;
    const Node *const *operands = node->operands.items;
    bool is_last = dests.items && (dests.count == 0 || reg_is_valid(dests.items[0]));
    ArgumentList arguments;
    add_results(match, syntax->opcode, is_last, dests.count, &arguments);
    for (unsigned i = 0; i < node->operands.count; i++)
        add_operand(match, syntax->opcode, operands[i], values[i], &arguments);
    if (match->error)
        return NO_REG;

    Instr *instr = build_unconstrained(s, syntax->opcode, arguments.items, arguments.count);
    inherit(instr, match->root, match->rule->options);
    if (syntax->reg_class)
        give_class(match, node, instr, 0, syntax->reg_class);
    for (unsigned i = 0; i < node->operands.count; i++)
        if (operands[i]->op == NODE_OPERAND && operands[i]->operand.reg_class)
            give_class(match, operands[i], instr, instr_result_count(instr) + i,
                       operands[i]->operand.reg_class);
    (match->rule->kind == RULES_FOLD ? constrain_whole_regs : constrain_instr)(s, instr);
    match->results = dests.count > 1 ? instr_results(instr) : (RegList){0};
    if (instr_result_count(instr) == 0)
        return NO_REG;
    if (!is_last && reg_is_virtual(instr_result(instr)))
        give_type(match, syntax, instr_result(instr));
    return instr_result(instr);
}

static void copy_result(Match *match, Reg result, Reg value)
{
    Selector *s = match_selector(match);
    constrain_reg(s->function, result, s->target->natural_class(s->function, result));
    build_loose(s, OP_COPY, def(result), use(value));
}

const RuleDialect selection_dialect = {
    .options = pattern_options,
    .commutes = true,
    .can_fold = can_fold,
    .call = call_custom,
    .replace_result = copy_result,
    .emit = emit,
};

static bool can_fold_selected(const Instr *instr, const Instr *root)
{
    for (unsigned i = 0; i < instr_explicit_count(instr); i++)
        if (operand_is_reg(&instr->operands[i]) && !reg_is_virtual(instr_reg(instr, i)))
            return false;
    return instr->block == root->block &&
           !instr_is(instr, OPCODE_LOADS | OPCODE_STORES | OPCODE_SIDE_EFFECTS | OPCODE_CONVERGENT);
}

const RuleDialect fold_dialect = {
    .options = pattern_options,
    .can_fold = can_fold_selected,
    .call = call_custom,
    .replace_result = copy_result,
    .emit = emit,
};
