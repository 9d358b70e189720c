// Parses the lines of `rules` blocks and shorthands.
#include "legalizer/rules/parser.h"

static const char *const action_names[] = {
    [ACTION_UNSUPPORTED] = "unsupported", [ACTION_LEGAL] = "legal", [ACTION_WIDEN] = "widen",
    [ACTION_NARROW] = "narrow",           [ACTION_FEWER] = "fewer", [ACTION_MORE] = "more",
    [ACTION_BITCAST] = "bitcast",         [ACTION_LOWER] = "lower", [ACTION_CUSTOM] = "custom",
};

const char *action_name(Action action)
{
    return action_names[action];
}

static RuleList parse_rules(Parser *p);

static bool at_guards(const Parser *p)
{
    return p->kind <= TOKEN_LINE_END || parser_at(p, "if") || parser_at(p, "with") ||
           parser_at(p, "without");
}

static void add_guard(Parser *p, Rule *rule, const Node *condition)
{
    rule->guard = rule->guard ? make_node(p, NODE_AND, KIND_CONDITION, rule->origin.text.data,
                                          NODES(rule->guard, condition))
                              : condition;
}

static void parse_guards(Parser *p, Rule *rule)
{
    while (p->kind > TOKEN_LINE_END) {
        const char *start = p->token.data;
        bool is_negated = parser_at(p, "without");
        if (parser_accept(p, "if")) {
            add_guard(p, rule, parse_expression(p, KIND_CONDITION));
        } else if (parser_accept(p, "with") || parser_accept(p, "without")) {
            do {
                const Node *feature = parse_feature(p);
                add_guard(p, rule,
                          is_negated ? make_node(p, NODE_NOT, KIND_CONDITION, start, NODES(feature))
                                     : feature);
            } while (parser_accept(p, ","));
        } else {
            parser_fail(p, p->token, "expected 'if', 'with', 'without' or the end of the rule");
        }
    }
}

static void parse_retyping(Parser *p, Rule *rule)
{
    Text where = p->token;
    const Node *operand = parse_argument(p);
    if (operand->op != NODE_QUERY_TYPE)
        parser_fail(p, where, "expected one of the type names of the 'rules' line");
    rule->type_index = operand->type_index;
    parser_expect(p, "to");
    rule->type = parse_expression(p, KIND_TYPE);
}

static const CustomLowering *parse_lowering(Parser *p)
{
    const CustomLowering *const *tables = p->compilation->book->target->lowerings;
    Suggestion suggestion = {.word = parser_expect_name(p, "the name of a lowering")};
    for (const CustomLowering *const *table = tables; *table; table++) {
        for (const CustomLowering *custom = *table; custom->name; custom++)
            if (text_is(suggestion.word, custom->name))
                return custom;
    }
    for (const CustomLowering *const *table = tables; *table; table++)
        for (const CustomLowering *custom = *table; custom->name; custom++)
            suggestion_offer(&suggestion, text_of(custom->name));
    parser_fail_unknown(p, "lowering", &suggestion);
    return NULL;
}

static void parse_action(Parser *p, Rule *rule, Action action)
{
    rule->action = action;
    if (action == ACTION_CUSTOM)
        rule->custom = parse_lowering(p);
    else if (action_retypes(action))
        parse_retyping(p, rule);
    else if (!at_guards(p))
        rule->guard = parse_expression(p, KIND_CONDITION);
}

static void refuse_rule(Parser *p, Text name)
{
    Suggestion suggestion = {.word = name};
    const Map *names = &p->compilation->book->names;
    for (unsigned i = 0; i < COUNT_OF(action_names); i++)
        suggestion_offer(&suggestion, text_of(action_names[i]));
    for (unsigned i = 0; i < names->capacity; i++) {
        const Definition *definition = names->entries[i].value;
        if (definition && definition->kind == DEFINES_SHORTHAND)
            suggestion_offer(&suggestion, names->entries[i].key);
    }
    parser_fail_unknown(p, "action", &suggestion);
}

static void parse_shorthand(Parser *p, Rule *rule, Text name)
{
    Definition *shorthand = map_get(&p->compilation->book->names, name);
    if (!shorthand || shorthand->kind != DEFINES_SHORTHAND) {
        refuse_rule(p, name);
        return;
    }
    NodeList arguments = {0};
    while (!at_guards(p)) {
        const Node *argument = parse_argument(p);
        VEC_PUSH(p->arena, &arguments, argument);
        parser_accept(p, "..");
    }
    Parser inner = parser_enter(p, shorthand, name, arguments);
    rule->is_shorthand = true;
    rule->body = parse_rules(&inner);
    parser_leave(&inner, shorthand);
}

static Rule parse_rule(Parser *p)
{
    Text name = parser_expect_name(p, "an action");
    Rule rule = {.origin = {p->file, name}};
    unsigned action = 0;
    while (action < COUNT_OF(action_names) && !text_is(name, action_names[action]))
        action++;
    if (action < COUNT_OF(action_names))
        parse_action(p, &rule, (Action)action);
    else
        parse_shorthand(p, &rule, name);
    parse_guards(p, &rule);
    rule.origin = parser_origin(p, name.data);
    return rule;
}

// Starts at the end of the heading line.
static RuleList parse_rules(Parser *p)
{
    RuleList rules = {0};
    if (p->kind > TOKEN_LINE_END)
        parser_fail(p, p->token, "expected the end of the line");
    for (parser_advance(p); p->kind != TOKEN_EOF; parser_advance(p)) {
        Rule rule = parse_rule(p);
        VEC_PUSH(p->arena, &rules, rule);
    }
    return rules;
}

static void parse_operand_name(Parser *p, NodeOperator op, ValueKind kind)
{
    Bindings *operands = &p->compilation->operands;
    Text name = parser_expect_name(p, "a name");
    Node *node = make_node(p, op, kind, name.data, (NodeList){0});
    node->type_index = operands->count;
    if (kind == KIND_TYPE && node->type_index >= MAX_TYPE_INDICES)
        parser_fail(p, name, "no opcode has more than %d types", MAX_TYPE_INDICES);
    VEC_PUSH(p->arena, operands, (Binding){name, node});
}

static void parse_heading(Parser *p)
{
    while (p->kind == TOKEN_NAME)
        parser_take_word(p);
    if (!parser_accept(p, "("))
        return;
    do
        parse_operand_name(p, NODE_QUERY_TYPE, KIND_TYPE);
    while (parser_accept(p, ","));
    if (parser_accept(p, ";"))
        parse_operand_name(p, NODE_MEMORY, KIND_MEMORY);
    parser_expect(p, ")");
}

bool compile_block(Rulebook *book, Definition *block)
{
    if (block->is_compiled)
        return true;
    Compilation compilation = {.book = book};
    Parser p = parser_for(&compilation, block);
    parse_heading(&p);
    block->rules = parse_rules(&p);
    block->is_compiled = !compilation.has_failed;
    return block->is_compiled;
}
