// Runs the statements of a rule that has matched. The registers that a value must end up in are
// handed down to the instruction that makes it, as llc creates no register for those.
#include "mir/build/ops.h"
#include "mir/rules/interpreter.h"

enum { MAX_BOUND = 16 };

static Reg first_dest(RegList dests)
{
    return dests.count > 0 ? dests.items[0] : NO_REG;
}

static bool is_root_result(const Match *match, Reg reg)
{
    for (unsigned i = instr_result_count(match->root); i-- > 0;)
        if (reg_equal(instr_reg(match->root, i), reg))
            return true;
    return false;
}

// Puts a value that needs no instruction of its own into `dest`, if that is a register.
static RuleValue deliver(const Node *node, Match *match, RuleValue value, Reg dest)
{
    if (!reg_is_valid(dest) || match->error)
        return value;
    if (node->kind != RULE_OPERAND)
        return (RuleValue){.reg = emit_constant(node, value, match, reg_dest(dest))};
    Function *function = match->function;
    if (!reg_is_virtual(value.reg) || reg_equal(value.reg, dest) ||
        !type_equal(reg_type(function, value.reg), reg_type(function, dest)))
        return fail_rule(match, node, "this is no register of the type that is needed here");
    if (!match_dialect(match)->replace_result || !is_root_result(match, dest))
        return (RuleValue){.reg = build_copy(match->builder, dest, value.reg)};
    match_dialect(match)->replace_result(match, dest, value.reg);
    return (RuleValue){.reg = value.reg};
}

static void bind_results(const Node *node, Match *match)
{
    unsigned count = node->operands.count - 1;
    const Node *const *names = node->operands.items + 1;
    Reg dests[MAX_BOUND];
    for (unsigned i = 0; i < count; i++)
        dests[i] = names[i]->is_declared ? evaluate_node(names[i], match).reg : NO_REG;
    match->results.count = 0;
    RuleValue value = emit_node(node->operands.items[0], match, (RegList){dests, count});
    if (count > 1 && match->results.count < count)
        fail_rule(match, node, "this has fewer results than there are names");
    for (unsigned i = 0; i < count; i++) {
        if (count > 1)
            value = (RuleValue){.reg = match->error ? NO_REG : match->results.items[i]};
        if (!names[i]->is_declared)
            match->locals[names[i]->index] = value;
    }
}

static RuleValue emit_tuple(const Node *node, Match *match, RegList dests)
{
    RegList values = {0};
    for (unsigned i = 0; i < node->operands.count; i++) {
        RegList dest = reg_list_slice(dests, i, i < dests.count);
        Reg value = emit_node(node->operands.items[i], match, dest).reg;
        VEC_PUSH(match->function->arena, &values, value);
    }
    match->results = values;
    return (RuleValue){.reg = values.items[0]};
}

static RuleValue emit_typed_constant(const Node *node, Match *match, Reg dest)
{
    Type type = evaluate_node(node->operands.items[0], match).type;
    RuleValue value = evaluate_node(node->operands.items[1], match);
    if (reg_is_valid(dest) && !type_equal(type, reg_type(match->function, dest)))
        return fail_rule(match, node, "this constant is not of the type that is needed here");
    return (RuleValue){.reg = emit_constant(node->operands.items[1], value, match,
                                            reg_is_valid(dest) ? reg_dest(dest) : type_dest(type))};
}

static void run_procedure(const Node *node, Match *match)
{
    const RuleDialect *dialect = match_dialect(match);
    if (match->error)
        return;
    match->outcome =
        dialect->call
            ? dialect->call(match, node->procedure)
            : ((Outcome(*)(Builder *, Instr *))node->procedure->run)(match->builder, match->root);
}

static RuleValue declare(const Node *node, Match *match)
{
    Type type = evaluate_node(node->operands.items[0], match).type;
    if (!type_is_valid(type))
        return fail_rule(match, node, "this type cannot exist");
    return (RuleValue){.reg = new_reg(match->builder, type)};
}

RuleValue emit_node(const Node *node, Match *match, RegList dests)
{
    const Node *const *operands = node->operands.items;
    switch (node->op) {
    case NODE_NAMED:
        return emit_node(operands[0], match, dests);
    case NODE_CHOICE:
        return emit_node(operands[evaluate_node(operands[0], match).number ? 1 : 2], match, dests);
    case NODE_SEQUENCE:
        for (unsigned i = 0; i + 1 < node->operands.count; i++)
            evaluate_node(operands[i], match);
        return emit_node(VEC_LAST(&node->operands), match, dests);
    case NODE_BIND:
        bind_results(node, match);
        return (RuleValue){0};
    case NODE_DECLARE:
        return declare(node, match);
    case NODE_TUPLE:
        return emit_tuple(node, match, dests);
    case NODE_CONSTANT:
        return emit_typed_constant(node, match, first_dest(dests));
    case NODE_INSTR:
        return emit_instr(node, match, dests);
    case NODE_OPERAND:
        return evaluate_node(operands[0], match);
    case NODE_PROCEDURE:
        run_procedure(node, match);
        return (RuleValue){0};
    default:
        if (node->op == NODE_CALL && node->function->signature[0] == '!')
            return call_function(node, match, first_dest(dests));
        RuleValue value = evaluate_node(node, match);
        return node->kind == RULE_NOTHING ? value : deliver(node, match, value, first_dest(dests));
    }
}

static void build_groups(const Pattern *pattern, Match *match)
{
    for (unsigned i = 0; i < pattern->node_count; i++) {
        Group *group = &match->groups[pattern->nodes[i].name];
        if (pattern->nodes[i].kind == PATTERN_NAME && group->build && !group->is_built_for_each_use)
            group->build(match, group);
    }
}

// Has each result that is still in use got a definition besides the root?
static bool defines_results(const Match *match)
{
    for (unsigned i = instr_result_count(match->root); i-- > 0;) {
        const Operand *first = reg_first_operand(match->function, instr_reg(match->root, i));
        if (first && first->parent == match->root && first->next_of_reg &&
            !operand_is_def(first->next_of_reg))
            return false;
    }
    return true;
}

static void report(const Match *match)
{
    Diagnostics *diagnostics = match->function->diagnostics;
    diagnose_rule(diagnostics, SEVERITY_ERROR, match->error_node->origin, "%s", match->error);
    diagnose_at(diagnostics, SEVERITY_NOTE, match->function->source, match->root->source_offset,
                "the rule was applied to this, or to what became of it");
}

void match_note_fired(const Match *match, const Rule *rule)
{
    for (unsigned i = 0; i < match->fault_count; i++)
        function_note_fault(match->function, match->root, match->faults[i]);
    rulebook_note_fired(match->book, rule);
}

Outcome rule_apply(const Rule *rule, Match *match)
{
    Reg results[MAX_BOUND];
    RegList dests = {results, MIN(instr_result_count(match->root), MAX_BOUND)};
    for (unsigned i = 0; i < dests.count; i++)
        results[i] = instr_reg(match->root, i);
    match->outcome = OUTCOME_REPLACED;
    build_groups(rule->pattern, match);
    emit_node(rule->result, match, dests);
    if (rule->is_edited && match->outcome == OUTCOME_REPLACED && !rule->procedure &&
        !defines_results(match))
        fail_rule(match, rule->result, "this leaves a result of the instruction undefined");
    if (match->error) {
        report(match);
        return OUTCOME_UNABLE;
    }
    if (match->outcome == OUTCOME_UNABLE)
        return OUTCOME_UNABLE;
    match_note_fired(match, rule);
    return match->outcome;
}

const Rule *apply_first_rule(RuleList rules, Match *match, Outcome *outcome)
{
    *outcome = OUTCOME_UNABLE;
    for (unsigned i = 0; i < rules.count && !match->error; i++) {
        if (!rule_may_match(rules.items[i], match) || !rule_matches(rules.items[i], match))
            continue;
        if ((*outcome = rule_apply(rules.items[i], match)) != OUTCOME_UNABLE)
            return rules.items[i];
        match->has_sieve = false; // a rule that declines may have changed the sources
    }
    return NULL;
}
