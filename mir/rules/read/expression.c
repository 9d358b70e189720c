// Parses expressions and checks their kinds. Functions are named after the grammar, from the
// loosest operator to the tightest.
#include "mir/rules/read/parser.h"

#include "mir/core/limits.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static const Node *parse_as(Parser *p, const Node *(*parse)(Parser *p), RuleValueKind kind)
{
    const char *start = p->token.data;
    return require_kind(p, parse(p), kind, start);
}

const Node *parse_expression(Parser *p, RuleValueKind kind)
{
    return parse_as(p, parse_any_expression, kind);
}

NodeList parse_list(Parser *p)
{
    NodeList list = {0};
    while (p->kind != TOKEN_EOF && !parser_accept(p, ")")) {
        if (list.count > 0 && !parser_accept(p, ","))
            parser_fail(p, p->token, "expected ',' or ')'");
        const Node *node = parse_any_expression(p);
        VEC_PUSH(p->arena, &list, node);
    }
    return list;
}

// Exact for hexadecimal digits, and for decimal ones that a double holds.
static bool read_real(Text digits, double *real)
{
    bool is_hex = text_consume(&digits, "0x");
    double base = is_hex ? 16 : 10;
    double scale = 0;
    Text mantissa = text_split(&digits, 'p');
    bool shrinks = text_consume(&digits, "-");
    uint64_t exponent = 0;
    text_consume(&digits, "+");
    *real = 0;
    for (size_t i = 0; i < mantissa.size; i++) {
        char c = mantissa.data[i];
        if (c != '.' && (!isxdigit((unsigned char)c) || digit_value(c) >= base))
            return false;
        *real = c == '.' ? *real : *real * base + digit_value(c);
        scale = c == '.' ? 1 : scale * base;
    }
    if (digits.size > 0 && (!is_hex || !text_to_unsigned(digits, &exponent) || exponent > 2000))
        return false;
    *real = ldexp(*real / MAX(scale, 1), shrinks ? -(int)exponent : (int)exponent);
    return true;
}

static const Node *parse_number(Parser *p)
{
    Text digits = p->token;
    bool is_real = memchr(digits.data, '.', digits.size) || memchr(digits.data, 'p', digits.size);
    RuleValue value = {0};
    char *end = NULL;
    errno = 0;
    if (!is_real)
        value.number = (int64_t)strtoull(text_copy(p->arena, digits).data, &end,
                                         text_starts_with(digits, "0x") ? 16 : 10);
    if (is_real ? !read_real(digits, &value.real) : *end || errno)
        parser_fail(p, digits, "expected a number of at most 64 bits");
    parser_advance(p);
    return make_literal(p, is_real ? RULE_REAL : RULE_NUMBER, digits.data, value);
}

static const Node *parse_tuple(Parser *p, const char *start)
{
    NodeList members = parse_list(p);
    if (members.count == 1)
        return members.items[0];
    if (members.count == 0)
        parser_fail(p, (Text){start, 0}, "expected a value");
    for (unsigned i = 0; i < members.count; i++)
        require_kind(p, members.items[i], RULE_OPERAND, start);
    return make_node(p, NODE_TUPLE, RULE_OPERAND, start, members);
}

static const Node *parse_primary(Parser *p)
{
    const char *start = p->token.data;
    if (p->kind == TOKEN_NUMBER)
        return parse_number(p);
    return parser_accept(p, "(") ? parse_tuple(p, start) : parse_name(p);
}

static const Node *parse_property(Parser *p, const Node *owner, const char *start)
{
    static const struct {
        const char *name;
        NodeOperator op;
        RuleValueKind kind;
    } of_memory[] = {
        {".type", NODE_MEMORY_TYPE, RULE_TYPE},
        {".bits", NODE_MEMORY_BITS, RULE_NUMBER},
        {".align", NODE_MEMORY_ALIGN, RULE_NUMBER},
        {".atomic", NODE_MEMORY_ATOMIC, RULE_CONDITION},
    };
    const char *dot = p->token.data;
    parser_advance(p);
    parser_expect_name(p, "a property");
    Text name = parser_origin(p, dot).text;
    for (unsigned i = 0; i < COUNT_OF(of_memory) && owner->kind == RULE_MEMORY; i++)
        if (text_is(name, of_memory[i].name))
            return make_node(p, of_memory[i].op, of_memory[i].kind, start, (NodeList){0});
    const Node *property = make_call(p, name, start, NODES(owner));
    if (property)
        return property;
    parser_fail(p, name, "%s has no property '%.*s'", kind_names[owner->kind], TEXT_ARG(name));
    return owner;
}

// In a target instruction's operand, the dot may start a sub-register.
static bool at_property(const Parser *p)
{
    if (!parser_at(p, "."))
        return false;
    Parser ahead = *p;
    parser_advance(&ahead);
    return !p->compilation->dialect->emit || !p->compilation->target->sub_reg_named(ahead.token);
}

const Node *parse_argument(Parser *p)
{
    const char *start = p->token.data;
    const Node *node = parse_primary(p);
    while (at_property(p))
        node = parse_property(p, node, start);
    return node;
}

static const Node *parse_signed(Parser *p)
{
    Text minus = p->token;
    if (!parser_accept(p, "-"))
        return parse_argument(p);
    const Node *node = parse_argument(p);
    if (node->op == NODE_LITERAL && node->kind == RULE_NUMBER)
        return make_literal(p, RULE_NUMBER, minus.data,
                            (RuleValue){(int64_t)(0 - (uint64_t)node->literal.number)});
    const Node *negated = make_call(p, minus, minus.data, NODES(node));
    return negated ? negated : require_kind(p, node, RULE_NUMBER, minus.data + 1);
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

// The interpreter has the operators on `kind` built in. Those on other kinds are functions.
static const Node *make_binary(Parser *p, const BinaryOperator *found, RuleValueKind kind,
                               RuleValueKind result, const char *start, const Node *left,
                               const Node *(*parse)(Parser *p))
{
    const char *right_start = p->token.data;
    const Node *right = parse(p);
    bool is_plain = left->kind == kind && right->kind == kind;
    const Node *call =
        is_plain ? NULL : make_call(p, text_of(found->token), start, NODES(left, right));
    if (call)
        return call;
    left = require_kind(p, left, kind, start);
    right = require_kind(p, right, kind, right_start);
    return make_node(p, found->op, result, start, NODES(left, right));
}

static const Node *parse_chain(Parser *p, const BinaryOperator *operators,
                               const Node *(*parse)(Parser *p), RuleValueKind kind)
{
    const char *start = p->token.data;
    const Node *left = parse(p);
    for (const BinaryOperator *found = NULL; (found = accept_operator(p, operators));)
        left = make_binary(p, found, kind, kind, start, left, parse);
    return left;
}

static const Node *parse_product(Parser *p)
{
    static const BinaryOperator operators[] = {
        {"*", NODE_MULTIPLY}, {"/", NODE_DIVIDE}, {"%", NODE_REMAINDER}, {0}};
    return parse_chain(p, operators, parse_signed, RULE_NUMBER);
}

static const Node *parse_sum(Parser *p)
{
    static const BinaryOperator operators[] = {{"+", NODE_ADD}, {"-", NODE_SUBTRACT}, {0}};
    return parse_chain(p, operators, parse_product, RULE_NUMBER);
}

// A list in brackets that `in` follows.
static bool at_tuple(const Parser *p)
{
    if (!parser_at(p, "("))
        return false;
    Parser ahead = *p;
    bool has_comma = false;
    for (; ahead.kind != TOKEN_EOF && ahead.open_brackets >= p->open_brackets;
         parser_advance(&ahead))
        has_comma |= ahead.open_brackets == p->open_brackets && parser_at(&ahead, ",");
    parser_advance(&ahead);
    return has_comma && parser_at(&ahead, "in");
}

static void parse_set(Parser *p, NodeList *operands, unsigned width);

// NULL if the name is no set's.
static Definition *find_set(const Parser *p, Text name)
{
    Definition *let = find_binding(p, name) ? NULL : find_let(p, name);
    if (!let)
        return NULL;
    Parser ahead = parser_for(p->compilation, let->file, let->origin.text);
    while (ahead.kind > TOKEN_LINE_END && !parser_accept(&ahead, "="))
        parser_advance(&ahead);
    return parser_at(&ahead, "{") ? let : NULL;
}

static void expand_set(Parser *p, Definition *let, Text name, NodeList arguments,
                       NodeList *operands, unsigned width)
{
    Parser inner = parser_enter(p, let, name, arguments);
    parser_expect(&inner, "=");
    parse_set(&inner, operands, width);
    parser_leave(&inner, let);
}

// False if the token names no set.
static bool parse_named_set(Parser *p, NodeList *operands, unsigned width)
{
    Text name = p->token;
    Definition *let = p->kind == TOKEN_NAME ? find_set(p, name) : NULL;
    if (!let)
        return false;
    parser_advance(p);
    NodeList arguments = parser_accept_attached(p, "(") ? parse_list(p) : (NodeList){0};
    expand_set(p, let, name, arguments, operands, width);
    return true;
}

const Type *find_type_set(Parser *p, Text name)
{
    Definition *let = find_let(p, name);
    if (!let || let->types || !find_set(p, name))
        return let ? let->types : NULL;
    NodeList members = NODES(make_literal(p, RULE_TYPE, name.data, (RuleValue){0}));
    expand_set(p, let, name, (NodeList){0}, &members, 1);
    Type *types = ARENA_ARRAY(p->arena, Type, members.count);
    for (unsigned i = 1; i < members.count; i++) {
        if (members.items[i]->op != NODE_LITERAL)
            parser_fail(p, name, "in a pattern, a set must list its types");
        types[i - 1] = members.items[i]->literal.type;
    }
    let->types = p->compilation->has_failed ? NULL : types;
    return types;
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

static const Node *as_member(Parser *p, const Node *node, const char *start)
{
    if (node->kind == RULE_OPERAND)
        return convert_node(p, node, RULE_TYPE);
    bool compares = node->kind != RULE_CONSTANT && node->kind != RULE_NOTHING;
    return compares ? node : require_kind(p, node, RULE_NUMBER, start);
}

static const Node *parse_membership(Parser *p, NodeList tuple, const char *start)
{
    unsigned width = tuple.count;
    parser_expect(p, "in");
    if (width == 1 && tuple.items[0]->kind == RULE_FLAGS) {
        const Node *among = parse_as(p, parse_sum, RULE_FLAGS);
        const Node *test = make_call(p, TEXT("in"), start, NODES(tuple.items[0], among));
        return test ? test : placeholder(p);
    }
    for (unsigned i = 0; i < width; i++)
        tuple.items[i] = as_member(p, tuple.items[i], start);
    parse_set(p, &tuple, width);
    Node *node = make_node(p, NODE_MEMBER, RULE_CONDITION, start, tuple);
    node->width = width;
    return node;
}

// Two registers are equal if they are the same one. Beside a type, a register stands for its type.
static const Node *parse_equality(Parser *p, NodeOperator op, const Node *left, const char *start)
{
    const char *right_start = p->token.data;
    const Node *right = parse_sum(p);
    if (left->kind == RULE_CONSTANT) {
        const Node *equal = make_call(p, TEXT("=="), start, NODES(left, right));
        if (equal)
            return op == NODE_EQUAL ? equal
                                    : make_node(p, NODE_NOT, RULE_CONDITION, start, NODES(equal));
    }
    if (left->kind == RULE_MEMORY || left->kind == RULE_NOTHING)
        require_kind(p, left, RULE_NUMBER, start);
    if (left->kind == RULE_OPERAND && right->kind == RULE_TYPE)
        left = convert_node(p, left, RULE_TYPE);
    right = require_kind(p, right, left->kind, right_start);
    return make_node(p, op, RULE_CONDITION, start, NODES(left, right));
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
    if (found->op == NODE_EQUAL || found->op == NODE_UNEQUAL)
        return parse_equality(p, found->op, left, start);
    return make_binary(p, found, RULE_NUMBER, RULE_CONDITION, start, left, parse_sum);
}

static const Node *parse_negation(Parser *p)
{
    const char *start = p->token.data;
    bool is_negated = false;
    bool is_condition = false;
    for (; parser_accept(p, "not"); is_condition = true)
        is_negated = !is_negated;
    const Node *node =
        is_condition ? parse_as(p, parse_comparison, RULE_CONDITION) : parse_comparison(p);
    return is_negated ? make_node(p, NODE_NOT, RULE_CONDITION, start, NODES(node)) : node;
}

static const Node *parse_conjunction(Parser *p)
{
    static const BinaryOperator operators[] = {{"and", NODE_AND}, {0}};
    return parse_chain(p, operators, parse_negation, RULE_CONDITION);
}

static const Node *parse_disjunction(Parser *p)
{
    static const BinaryOperator operators[] = {{"or", NODE_OR}, {0}};
    return parse_chain(p, operators, parse_conjunction, RULE_CONDITION);
}

static const Node *parse_branches(Parser *p, const Node *condition, const char *start)
{
    require_kind(p, condition, RULE_CONDITION, start);
    const Node *then = parse_any_expression(p);
    parser_expect(p, ":");
    const char *otherwise_start = p->token.data;
    const Node *otherwise = parse_any_expression(p);
    const Node *converted = convert_node(p, then, otherwise->kind);
    then = converted ? converted : then;
    otherwise = require_kind(p, otherwise, then->kind, otherwise_start);
    return make_node(p, NODE_CHOICE, then->kind, start, NODES(condition, then, otherwise));
}

const Node *parse_any_expression(Parser *p)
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
    if (parser_accept(p, "?"))
        node = parse_branches(p, node, start);
    p->compilation->nesting--;
    return node;
}
