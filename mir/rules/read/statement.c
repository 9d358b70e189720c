// Parses statements. They run in order, and the last gives the value of them all.
#include "mir/rules/read/parser.h"

enum { MAX_NAMES_IN_STATEMENT = 16 };

Node *make_local(Parser *p, RuleValueKind kind, const char *start)
{
    Node *local = make_node(p, NODE_LOCAL, kind, start, (NodeList){0});
    local->has_locals = true;
    if (p->compilation->local_count == MAX_LOCALS)
        parser_fail(p, local->origin.text, "a rule names at most %d values", MAX_LOCALS);
    else
        local->index = p->compilation->local_count++;
    return local;
}

// A `let` may use a name of the pattern for a value of its own.
static Binding *find_own_binding(Parser *p, Text name)
{
    Bindings *scopes[] = {&p->parameters, &p->compilation->operands};
    for (unsigned s = 0; s < (p->compilation->nesting == 0 ? 2U : 1U); s++) {
        for (unsigned i = 0; i < scopes[s]->count; i++)
            if (text_equal(scopes[s]->items[i].name, name))
                return &scopes[s]->items[i];
    }
    return NULL;
}

// The node that a statement's value goes to.
static const Node *bind_name(Parser *p, Text name, RuleValueKind kind, bool is_declared)
{
    Binding *earlier = find_own_binding(p, name);
    if (!earlier) {
        Node *local = make_local(p, kind, name.data);
        Node *visible = is_declared ? arena_copy(p->arena, local, sizeof *local) : local;
        visible->is_declared = is_declared;
        if (!text_is(name, "_"))
            VEC_PUSH(p->arena, &p->parameters, (Binding){name, visible});
        return local;
    }
    const Node *declared = earlier->value;
    if (!declared || !declared->is_declared || is_declared) {
        parser_fail(p, name, "'%.*s' has a value already", TEXT_ARG(name));
        return placeholder(p);
    }
    Node *defined = arena_copy(p->arena, declared, sizeof *declared);
    defined->is_declared = false;
    earlier->value = defined;
    return declared;
}

// NAME = VALUE, or (NAME, ...) = VALUE for the results of an instruction.
static const Node *parse_binding(Parser *p)
{
    const char *start = p->token.data;
    bool is_list = parser_accept(p, "(");
    TextList names = {0};
    do {
        Text name = parser_expect_name(p, "a name");
        VEC_PUSH(p->arena, &names, name);
    } while (is_list && parser_accept(p, ","));
    if (is_list)
        parser_expect(p, ")");
    parser_expect(p, "=");

    const char *value_start = p->token.data;
    const Node *value = parse_any_expression(p);
    NodeList operands = {0};
    VEC_PUSH(p->arena, &operands, value);
    bool is_number =
        value->kind == RULE_NUMBER || value->kind == RULE_REAL || value->kind == RULE_CONSTANT;
    if (names.count > MAX_NAMES_IN_STATEMENT)
        parser_fail(p, (Text){start, 0}, "these are too many names");
    for (unsigned i = 0; i < names.count; i++) {
        const Node *target = bind_name(p, names.items[i], value->kind, false);
        if (names.count > 1 || (target->is_declared && !is_number) || value->kind == RULE_NOTHING)
            require_kind(p, value, RULE_OPERAND, value_start);
        VEC_PUSH(p->arena, &operands, target);
    }
    return make_node(p, NODE_BIND, RULE_NOTHING, start, operands);
}

// declare NAME: TYPE
static const Node *parse_declaration(Parser *p, const char *start)
{
    Text name = parser_expect_name(p, "a name");
    parser_expect(p, ":");
    const Node *type = parse_expression(p, RULE_TYPE);
    if (p->compilation->dialect->emit)
        parser_fail(p, name, "selection makes each register with its instruction");
    Node *value = make_node(p, NODE_DECLARE, RULE_OPERAND, start, NODES(type));
    value->emits = true;
    const Node *local = bind_name(p, name, RULE_OPERAND, true);
    return make_node(p, NODE_BIND, RULE_NOTHING, start, NODES(value, local));
}

static bool at_list_of_names(const Parser *p)
{
    Parser ahead = *p;
    if (!parser_accept(&ahead, "("))
        return false;
    while (ahead.kind == TOKEN_NAME || parser_at(&ahead, ","))
        parser_advance(&ahead);
    return parser_accept(&ahead, ")") && parser_at(&ahead, "=");
}

static const Node *parse_statement(Parser *p)
{
    const char *start = p->token.data;
    if (parser_at_name_before(p, "=") || at_list_of_names(p))
        return parse_binding(p);
    if (parser_accept(p, "declare"))
        return parse_declaration(p, start);
    if (parser_accept(p, "inplace"))
        return parse_emitted_instr(p, true);
    if (!parser_accept(p, "call"))
        return parse_any_expression(p);
    const RuleProcedure *procedure = p->compilation->procedure = parse_procedure(p);
    Node *node = make_node(p, NODE_PROCEDURE, RULE_NOTHING, start, (NodeList){0});
    node->procedure = procedure;
    node->emits = true;
    return node;
}

static bool binds_new_name(const Node *statement)
{
    for (unsigned i = 1; statement->op == NODE_BIND && i < statement->operands.count; i++)
        if (!statement->operands.items[i]->is_declared)
            return true;
    return false;
}

static const Node *parse_line(Parser *p)
{
    const char *start = p->token.data;
    const Node *statement = parse_statement(p);
    Text keyword = p->token;
    if (!parser_accept(p, "if"))
        return statement;
    if (statement->kind != RULE_NOTHING || binds_new_name(statement))
        parser_fail(p, keyword, "a value cannot be left out; choose between two with '?' and ':'");
    const Node *condition = parse_expression(p, RULE_CONDITION);
    const Node *nothing = make_literal(p, RULE_NOTHING, start, (RuleValue){0});
    return make_node(p, NODE_CHOICE, RULE_NOTHING, start, NODES(condition, statement, nothing));
}

// These leave nothing of the root for a later statement to work on.
static bool must_be_last(const Node *statement)
{
    if (statement->op == NODE_CHOICE)
        return must_be_last(statement->operands.items[1]) ||
               must_be_last(statement->operands.items[2]);
    if (statement->op == NODE_NAMED || statement->op == NODE_SEQUENCE)
        return must_be_last(VEC_LAST(&statement->operands));
    return statement->op == NODE_PROCEDURE ||
           (statement->op == NODE_INSTR && statement->instr->is_in_place);
}

const Node *parse_statements(Parser *p, bool are_lines)
{
    const char *start = p->token.data;
    NodeList statements = {0};
    bool goes_on = true;
    while (goes_on) {
        Text first = p->token;
        const Node *statement = (are_lines ? parse_line : parse_statement)(p);
        VEC_PUSH(p->arena, &statements, statement);
        if (are_lines && p->kind > TOKEN_LINE_END)
            parser_fail(p, p->token, "expected the end of the statement");
        if (are_lines)
            parser_advance(p);
        goes_on = are_lines ? p->kind != TOKEN_EOF : parser_accept(p, ";");
        if (goes_on && must_be_last(statement))
            parser_fail(p, first, "this must be the rule's last statement");
    }
    const Node *last = VEC_LAST(&statements);
    return statements.count == 1 ? last
                                 : make_node(p, NODE_SEQUENCE, last->kind, start, statements);
}
