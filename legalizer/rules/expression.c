// Parses expressions and checks their kinds. Functions are named after the grammar, from the
// loosest operator to the tightest.
#include "legalizer/rules/parser.h"

#include "mir/core/limits.h"
#include "mir/core/type_spelling.h"

#include <stdlib.h>

enum { MAX_EXPRESSION_COST = 20000 };

static const Node *parse_choice(Parser *p);

static const char *const kind_names[] = {
    [KIND_CONDITION] = "a condition",
    [KIND_NUMBER] = "a number",
    [KIND_TYPE] = "a type",
    [KIND_MEMORY] = "a memory operand",
};

Node *make_node(Parser *p, NodeOperator op, ValueKind kind, const char *start, NodeList operands)
{
    Node *node = ARENA_NEW(p->arena, Node);
    *node = (Node){.op = op, .kind = kind, .cost = 1, .origin = parser_origin(p, start)};
    node->operands = operands;
    if (operands.count > 0 && operands.capacity == 0)
        node->operands.items =
            arena_copy(p->arena, operands.items, operands.count * sizeof(Node *));
    for (unsigned i = 0; i < operands.count && node->cost <= MAX_EXPRESSION_COST; i++)
        node->cost += operands.items[i]->cost;
    if (node->cost > MAX_EXPRESSION_COST)
        parser_fail(p, node->origin.text, "this expands to more than %d operations",
                    MAX_EXPRESSION_COST);
    return node;
}

static const Node *make_literal(Parser *p, ValueKind kind, const char *start, RuleValue value)
{
    Node *node = make_node(p, NODE_LITERAL, kind, start, (NodeList){0});
    node->literal = value;
    return node;
}

// Stands in for what could not be parsed.
static const Node *placeholder(Parser *p)
{
    return make_literal(p, KIND_NUMBER, p->token.data, (RuleValue){0});
}

// `start` is where the value is written; its node may come from another file.
static const Node *require(Parser *p, const Node *node, ValueKind kind, const char *start)
{
    if (node->kind != kind)
        parser_fail(p, (Text){start, 0}, "expected %s, but this is %s", kind_names[kind],
                    kind_names[node->kind]);
    return node;
}

static const Node *parse_as(Parser *p, const Node *(*parse)(Parser *p), ValueKind kind)
{
    const char *start = p->token.data;
    return require(p, parse(p), kind, start);
}

const Node *parse_expression(Parser *p, ValueKind kind)
{
    return parse_as(p, parse_choice, kind);
}

const Node *parse_feature(Parser *p)
{
    const Target *target = p->compilation->book->target->target;
    Suggestion suggestion = {.word = parser_take_word(p)};
    Text name = suggestion.word;
    Node *node = make_node(p, NODE_FEATURE, KIND_CONDITION, name.data, (NodeList){0});
    for (FeatureId i = 0; i < target->feature_count && name.size > 0; i++) {
        node->feature = i;
        if (target->feature_names[i][0] == name.data[0] && text_is(name, target->feature_names[i]))
            return node;
    }
    for (FeatureId i = 0; i < target->feature_count; i++)
        suggestion_offer(&suggestion, text_of(target->feature_names[i]));
    parser_fail_unknown(p, "feature", &suggestion);
    return node;
}

static const RuleFunction *find_in_table(const RuleFunction *table, Text name)
{
    while (table->name && !text_is(name, table->name))
        table++;
    return table->name ? table : NULL;
}

static const RuleFunction *find_function(const Parser *p, Text name)
{
    const RuleFunction *function = find_in_table(builtin_rule_functions, name);
    for (const RuleFunction *const *table = p->compilation->book->target->functions;
         !function && *table; table++)
        function = find_in_table(*table, name);
    return function;
}

static ValueKind kind_of_letter(char letter)
{
    return letter == 'c' ? KIND_CONDITION : letter == 'n' ? KIND_NUMBER : KIND_TYPE;
}

static const Node *make_call(Parser *p, const RuleFunction *function, const char *start,
                             NodeList arguments)
{
    const char *letters = function->signature + 2;
    if (strlen(letters) != arguments.count)
        parser_fail(p, (Text){start, 0}, "'%s' takes %zu arguments, not %u", function->name,
                    strlen(letters), arguments.count);
    for (unsigned i = 0; i < arguments.count && letters[i]; i++)
        if (arguments.items[i]->kind != kind_of_letter(letters[i]))
            parser_fail(p, (Text){start, 0}, "'%s' needs %s, not %s", function->name,
                        kind_names[kind_of_letter(letters[i])],
                        kind_names[arguments.items[i]->kind]);
    Node *node = make_node(p, NODE_CALL, kind_of_letter(function->signature[0]), start, arguments);
    node->function = function;
    return node;
}

// After its '('.
static NodeList parse_list(Parser *p)
{
    NodeList list = {0};
    while (p->kind != TOKEN_EOF && !parser_accept(p, ")")) {
        if (list.count > 0 && !parser_accept(p, ","))
            parser_fail(p, p->token, "expected ',' or ')'");
        const Node *node = parse_choice(p);
        VEC_PUSH(p->arena, &list, node);
    }
    return list;
}

// A space before the bracket makes it the next argument of a shorthand.
static bool accept_call(Parser *p)
{
    return p->token.data == p->previous_end && parser_accept(p, "(");
}

static const Node *find_binding(const Parser *p, Text name)
{
    const Bindings *scopes[] = {&p->parameters, &p->compilation->operands};
    for (unsigned s = 0; s < COUNT_OF(scopes); s++) {
        for (unsigned i = 0; i < scopes[s]->count; i++)
            if (text_equal(scopes[s]->items[i].name, name))
                return scopes[s]->items[i].value;
    }
    return NULL;
}

static Definition *find_let(const Parser *p, Text name)
{
    Definition *definition = map_get(&p->compilation->book->names, name);
    return definition && definition->kind == DEFINES_LET ? definition : NULL;
}

static bool is_expanded(const Parser *p, const Definition *let, NodeList arguments)
{
    bool is_same = let->expansion && let->expanded_in == p->compilation->operands.items &&
                   let->expanded_with.count == arguments.count;
    for (unsigned i = 0; is_same && i < arguments.count; i++)
        is_same = let->expanded_with.items[i] == arguments.items[i];
    return is_same;
}

static const Node *expand_let(Parser *p, Definition *let, Text name, NodeList arguments)
{
    if (is_expanded(p, let, arguments))
        return make_node(p, NODE_NAMED, let->expansion->kind, name.data, NODES(let->expansion));
    Parser inner = parser_enter(p, let, name, arguments);
    parser_expect(&inner, "=");
    if (parser_at(&inner, "{"))
        parser_fail(p, name, "'%.*s' is a set, which may stand only after 'in'", TEXT_ARG(name));
    const Node *body = parse_choice(&inner);
    parser_leave(&inner, let);
    let->expansion = p->compilation->has_failed ? NULL : body;
    let->expanded_in = p->compilation->operands.items;
    let->expanded_with = arguments;
    return make_node(p, NODE_NAMED, body->kind, name.data, NODES(body));
}

static const Node *refuse_name(Parser *p, Text name)
{
    Suggestion suggestion = {.word = name};
    const Map *names = &p->compilation->book->names;
    for (unsigned i = 0; i < names->capacity; i++)
        if (names->entries[i].value)
            suggestion_offer(&suggestion, names->entries[i].key);
    for (const RuleFunction *function = builtin_rule_functions; function->name; function++)
        suggestion_offer(&suggestion, text_of(function->name));
    for (unsigned i = 0; i < p->compilation->operands.count; i++)
        suggestion_offer(&suggestion, p->compilation->operands.items[i].name);
    parser_fail_unknown(p, "name", &suggestion);
    return placeholder(p);
}

static const Node *parse_call(Parser *p, Text name)
{
    if (text_is(name, "has")) {
        const Node *feature = parse_feature(p);
        parser_expect(p, ")");
        return feature;
    }
    NodeList arguments = parse_list(p);
    Definition *let = find_let(p, name);
    if (let)
        return expand_let(p, let, name, arguments);
    const RuleFunction *function = find_function(p, name);
    return function ? make_call(p, function, name.data, arguments) : refuse_name(p, name);
}

static const Node *parse_name(Parser *p)
{
    Text name = parser_expect_name(p, "a value");
    if (p->compilation->has_failed)
        return placeholder(p);
    if (accept_call(p))
        return parse_call(p, name);

    const Node *bound = find_binding(p, name);
    if (bound)
        return bound;
    Definition *let = find_let(p, name);
    if (let)
        return expand_let(p, let, name, (NodeList){0});
    if (text_is(name, "true") || text_is(name, "false"))
        return make_literal(p, KIND_CONDITION, name.data, (RuleValue){text_is(name, "true")});
    Type type = type_from_spelling(p->compilation->book->target->target, name);
    if (!type_is_valid(type))
        return refuse_name(p, name);
    return make_literal(p, KIND_TYPE, name.data, (RuleValue){.type = type});
}

static const Node *parse_number(Parser *p)
{
    Text digits = p->token;
    char *end = NULL;
    const char *copy = text_copy(p->arena, digits).data;
    unsigned long long value = strtoull(copy, &end, text_starts_with(digits, "0x") ? 16 : 10);
    if (*end || value > INT32_MAX)
        parser_fail(p, digits, "expected a number below 2^31");
    parser_advance(p);
    return make_literal(p, KIND_NUMBER, digits.data, (RuleValue){(int64_t)value});
}

static const Node *parse_primary(Parser *p)
{
    if (p->kind == TOKEN_NUMBER)
        return parse_number(p);
    if (!parser_accept(p, "("))
        return parse_name(p);
    const Node *node = parse_choice(p);
    parser_expect(p, ")");
    return node;
}

static const Node *parse_property(Parser *p, const Node *owner, const char *start)
{
    static const struct {
        const char *name;
        NodeOperator op;
        ValueKind kind;
    } of_memory[] = {
        {".type", NODE_MEMORY_TYPE, KIND_TYPE},
        {".bits", NODE_MEMORY_BITS, KIND_NUMBER},
        {".align", NODE_MEMORY_ALIGN, KIND_NUMBER},
        {".atomic", NODE_MEMORY_ATOMIC, KIND_CONDITION},
    };
    const char *dot = p->token.data;
    parser_advance(p);
    parser_expect_name(p, "a property");
    Text name = parser_origin(p, dot).text;
    for (unsigned i = 0; i < COUNT_OF(of_memory) && owner->kind == KIND_MEMORY; i++)
        if (text_is(name, of_memory[i].name))
            return make_node(p, of_memory[i].op, of_memory[i].kind, start, (NodeList){0});
    const RuleFunction *function = find_in_table(builtin_rule_functions, name);
    if (function && owner->kind == KIND_TYPE)
        return make_call(p, function, start, NODES(owner));
    parser_fail(p, name, "%s has no property '%.*s'", kind_names[owner->kind], TEXT_ARG(name));
    return owner;
}

const Node *parse_argument(Parser *p)
{
    const char *start = p->token.data;
    const Node *node = parse_primary(p);
    while (parser_at(p, "."))
        node = parse_property(p, node, start);
    return node;
}

typedef struct {
    const char *token;
    NodeOperator op;
} BinaryOperator;

// The list ends in a NULL token.
static const BinaryOperator *accept_operator(Parser *p, const BinaryOperator *list)
{
    while (list->token && !parser_accept(p, list->token))
        list++;
    return list->token ? list : NULL;
}

static const Node *parse_chain(Parser *p, const BinaryOperator *operators,
                               const Node *(*parse)(Parser *p), ValueKind kind)
{
    const char *start = p->token.data;
    const Node *left = parse(p);
    for (const BinaryOperator *found = NULL; (found = accept_operator(p, operators));) {
        require(p, left, kind, start);
        const Node *right = parse_as(p, parse, kind);
        left = make_node(p, found->op, kind, start, NODES(left, right));
    }
    return left;
}

static const Node *parse_product(Parser *p)
{
    static const BinaryOperator operators[] = {
        {"*", NODE_MULTIPLY}, {"/", NODE_DIVIDE}, {"%", NODE_REMAINDER}, {0}};
    return parse_chain(p, operators, parse_argument, KIND_NUMBER);
}

static const Node *parse_sum(Parser *p)
{
    static const BinaryOperator operators[] = {{"+", NODE_ADD}, {"-", NODE_SUBTRACT}, {0}};
    return parse_chain(p, operators, parse_product, KIND_NUMBER);
}

static bool at_tuple(const Parser *p)
{
    if (!parser_at(p, "("))
        return false;
    Parser ahead = *p;
    while (ahead.kind != TOKEN_EOF && ahead.open_brackets >= p->open_brackets) {
        if (ahead.open_brackets == p->open_brackets && parser_at(&ahead, ","))
            return true;
        parser_advance(&ahead);
    }
    return false;
}

static void parse_set(Parser *p, NodeList *operands, unsigned width);

// False if the token names no set.
static bool parse_named_set(Parser *p, NodeList *operands, unsigned width)
{
    Text name = p->token;
    Definition *let = p->kind == TOKEN_NAME && !find_binding(p, name) ? find_let(p, name) : NULL;
    if (!let)
        return false;
    Parser ahead = parser_for(p->compilation, let);
    while (ahead.kind != TOKEN_EOF && !parser_accept(&ahead, "="))
        parser_advance(&ahead);
    if (!parser_at(&ahead, "{"))
        return false;

    parser_advance(p);
    NodeList arguments = accept_call(p) ? parse_list(p) : (NodeList){0};
    Parser inner = parser_enter(p, let, name, arguments);
    parser_expect(&inner, "=");
    parse_set(&inner, operands, width);
    parser_leave(&inner, let);
    return true;
}

// Appends each member, which must be like the first `width` operands.
static void parse_set(Parser *p, NodeList *operands, unsigned width)
{
    if (parse_named_set(p, operands, width))
        return;
    parser_expect(p, "{");
    do {
        if (parse_named_set(p, operands, width))
            continue;
        for (unsigned i = 0; i < width; i++) {
            if (width > 1)
                parser_expect(p, i == 0 ? "(" : ",");
            const Node *member = parse_expression(p, operands->items[i]->kind);
            VEC_PUSH(p->arena, operands, member);
        }
        if (width > 1)
            parser_expect(p, ")");
    } while (parser_accept(p, ","));
    parser_expect(p, "}");
}

static const Node *parse_membership(Parser *p, NodeList tuple, const char *start)
{
    unsigned width = tuple.count;
    parser_expect(p, "in");
    parse_set(p, &tuple, width);
    Node *node = make_node(p, NODE_MEMBER, KIND_CONDITION, start, tuple);
    node->width = width;
    return node;
}

static const Node *parse_comparison(Parser *p)
{
    static const BinaryOperator operators[] = {{"==", NODE_EQUAL},
                                               {"!=", NODE_UNEQUAL},
                                               {"<", NODE_LESS},
                                               {"<=", NODE_LESS_OR_EQUAL},
                                               {">", NODE_GREATER},
                                               {">=", NODE_GREATER_OR_EQUAL},
                                               {0}};
    const char *start = p->token.data;
    if (at_tuple(p) && parser_accept(p, "("))
        return parse_membership(p, parse_list(p), start);

    const Node *left = parse_sum(p);
    if (parser_at(p, "in"))
        return parse_membership(p, NODES(left), start);
    const BinaryOperator *found = accept_operator(p, operators);
    if (!found)
        return left;
    if (found->op >= NODE_LESS || left->kind == KIND_MEMORY)
        require(p, left, KIND_NUMBER, start);
    const Node *right = parse_as(p, parse_sum, left->kind);
    return make_node(p, found->op, KIND_CONDITION, start, NODES(left, right));
}

static const Node *parse_negation(Parser *p)
{
    const char *start = p->token.data;
    bool is_negated = false;
    bool is_condition = false;
    for (; parser_accept(p, "not"); is_condition = true)
        is_negated = !is_negated;
    const Node *node =
        is_condition ? parse_as(p, parse_comparison, KIND_CONDITION) : parse_comparison(p);
    return is_negated ? make_node(p, NODE_NOT, KIND_CONDITION, start, NODES(node)) : node;
}

static const Node *parse_conjunction(Parser *p)
{
    static const BinaryOperator operators[] = {{"and", NODE_AND}, {0}};
    return parse_chain(p, operators, parse_negation, KIND_CONDITION);
}

static const Node *parse_disjunction(Parser *p)
{
    static const BinaryOperator operators[] = {{"or", NODE_OR}, {0}};
    return parse_chain(p, operators, parse_conjunction, KIND_CONDITION);
}

static const Node *parse_choice(Parser *p)
{
    const char *start = p->token.data;
    if (p->compilation->nesting > MAX_NESTING)
        parser_fail(p, p->token, "expressions nest more than %d deep", MAX_NESTING);
    if (p->compilation->has_failed) {
        p->kind = TOKEN_EOF;
        return placeholder(p);
    }

    p->compilation->nesting++;
    const Node *node = parse_disjunction(p);
    if (parser_accept(p, "?")) {
        require(p, node, KIND_CONDITION, start);
        const Node *then = parse_choice(p);
        parser_expect(p, ":");
        const Node *otherwise = parse_expression(p, then->kind);
        node = make_node(p, NODE_CHOICE, then->kind, start, NODES(node, then, otherwise));
    }
    p->compilation->nesting--;
    return node;
}
