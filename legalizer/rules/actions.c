// Reads the actions of legality rules, and finds out whether mirlab has them.
#include "legalizer/rules/rules.h"

#include "mir/rules/read/parser.h"

static const char *const action_names[] = {
    [ACTION_UNSUPPORTED] = "unsupported",
    [ACTION_LEGAL] = "legal",
    [ACTION_WIDEN] = "widen",
    [ACTION_NARROW] = "narrow",
    [ACTION_FEWER] = "fewer",
    [ACTION_MORE] = "more",
    [ACTION_BITCAST] = "bitcast",
    [ACTION_LOWER] = "lower",
    [ACTION_CUSTOM] = "custom",
    NULL,
};

const char *action_name(Action action)
{
    return action_names[action];
}

static void parse_retyping(Parser *p, RuleAction *action)
{
    Text where = p->token;
    const Node *operand = parse_argument(p);
    if (operand->op != NODE_QUERY_TYPE)
        parser_fail(p, where, "expected one of the type names of the 'rules' line");
    action->type_index = operand->index;
    parser_expect(p, "to");
    action->type = parse_expression(p, RULE_TYPE);
}

// `root` may be a prefix of intrinsics.
static bool lowering_fits(Rulebook *book, Text name, Text root)
{
    const RuleProcedure *procedure = rulebook_procedure(book, RULES_LOWERING, name);
    if (procedure && procedure_fits(procedure, root))
        return true;
    TextList roots = rulebook_roots_of(book, RULES_LOWERING, name);
    for (unsigned i = 0; i < roots.count; i++)
        if (root_closeness(root, roots.items[i]) > 0)
            return true;
    return false;
}

// A shorthand may serve opcodes that never reach this line, so one that fits is enough.
static void check_lowering(Parser *p, Text name)
{
    const Compilation *c = p->compilation;
    for (unsigned i = 0; i < c->roots.count; i++)
        if (lowering_fits(c->book, name, c->roots.items[i]))
            return;
    const RuleProcedure *procedure = rulebook_procedure(c->book, RULES_LOWERING, name);
    TextList roots = rulebook_roots_of(c->book, RULES_LOWERING, name);
    if (procedure || roots.count > 0) {
        Text fitting = procedure ? text_of(procedure->opcodes) : roots.items[0];
        parser_fail(p, name, "'%.*s' is not written for %.*s, but for %.*s", TEXT_ARG(name),
                    TEXT_ARG(c->roots.items[0]), TEXT_ARG(fitting));
    }
    Suggestion suggestion = {name};
    suggest_procedures(c->book, RULES_LOWERING, &suggestion);
    rulebook_suggest_block(c->book, RULES_LOWERING, &suggestion);
    parser_fail_unknown(p, "lowering", &suggestion);
}

static void parse_action(Parser *p, Rule *rule)
{
    Text name = parser_expect_name(p, "an action");
    RuleAction *action = ARENA_NEW(p->arena, RuleAction);
    rule->action = action;
    while (action_names[action->action] && !text_is(name, action_names[action->action]))
        action->action++;
    if (!action_names[action->action]) {
        parse_shorthand(p, rule, name, action_names);
    } else if (action->action == ACTION_CUSTOM) {
        action->custom = parser_expect_name(p, "the name of a lowering");
        if (p->compilation->book->is_checking && !p->compilation->has_failed)
            check_lowering(p, action->custom);
    } else if (action_retypes(action->action)) {
        parse_retyping(p, action);
    } else if (!at_guards(p)) {
        add_guard(p, rule, parse_expression(p, RULE_CONDITION));
    }
}

const RuleDialect legality_dialect = {.parse_action = parse_action, .names_types = true};

Retype opcode_retype(Opcode opcode, Action action)
{
    const OpcodeActions *actions = opcode_actions(opcode);
    const Retype retypes[] = {[ACTION_WIDEN] = actions->widen,
                              [ACTION_NARROW] = actions->narrow,
                              [ACTION_FEWER] = actions->fewer,
                              [ACTION_MORE] = actions->more,
                              [ACTION_BITCAST] = actions->bitcast};
    return retypes[action];
}

bool action_exists(Rulebook *book, const Query *query, const Decision *decision)
{
    if (action_retypes(decision->action))
        return opcode_retype(query->opcode, decision->action) != NULL;
    if (decision->action == ACTION_CUSTOM)
        return lowering_fits(
            book, decision->custom,
            rule_root_name(rulebook_language(book)->target, query->opcode, query->intrinsic));
    RuleList rules = rulebook_rules(book, RULES_LOWERING, NULL, query->opcode, query->intrinsic);
    for (unsigned i = 0; i < rules.count; i++)
        if (rules.items[i]->name.size == 0)
            return true;
    return decision->action != ACTION_LOWER || opcode_actions(query->opcode)->lower;
}
