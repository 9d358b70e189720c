// What a name in an expression stands for.
#include "mir/rules/read/parser.h"

#include "mir/core/type_spelling.h"
#include "mir/text/header.h"

#include <math.h>
#include <strings.h>

const Node *parse_feature(Parser *p)
{
    const Target *target = p->compilation->target;
    Suggestion suggestion = {.word = parser_take_word(p)};
    Node *node = make_node(p, NODE_FEATURE, RULE_CONDITION, suggestion.word.data, (NodeList){0});
    if (find_feature(p->compilation->book, suggestion.word, &node->feature))
        return node;
    for (FeatureId i = 0; i < target->feature_count; i++)
        suggestion_offer(&suggestion, text_of(target->feature_names[i]));
    parser_fail_unknown(p, "feature", &suggestion);
    return node;
}

static const Node *parse_fault(Parser *p, const char *start)
{
    Rulebook *book = p->compilation->book;
    Suggestion suggestion = {.word = parser_expect_name(p, "the name of a fault")};
    KnownFaults faults = book->is_checking ? rulebook_faults(book) : (KnownFaults){0};
    bool is_known = !book->is_checking;
    for (unsigned i = 0; i < faults.count; i++) {
        is_known |= text_equal(faults.items[i].name, suggestion.word);
        suggestion_offer(&suggestion, faults.items[i].name);
    }
    if (!is_known)
        parser_fail_unknown(p, "fault", &suggestion);
    if (p->compilation->entry->kind == RULES_LEGALITY)
        parser_fail(p, suggestion.word, "a legality rule cannot depend on a fault; a lowering can");
    parser_expect(p, ")");
    Node *node = make_node(p, NODE_FAULT, RULE_CONDITION, start, (NodeList){0});
    node->fault = text_copy(p->arena, suggestion.word).data;
    return node;
}

InstrFlags flag_named(Text name)
{
    for (unsigned i = 0; instr_flag_names[i]; i++)
        if (text_is(name, instr_flag_names[i]))
            return (InstrFlags)1 << i;
    return NO_FLAGS;
}

// As LLVM spells it in C++, such as ICMP_SLT. Negative if it is none.
static int predicate_named(Text name)
{
    bool is_integer = text_consume(&name, "ICMP_");
    if (!is_integer && !text_consume(&name, "FCMP_"))
        return -1;
    const char *const *names = is_integer ? int_predicate_names : float_predicate_names;
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == name.size && strncasecmp(names[i], name.data, name.size) == 0)
            return (is_integer ? ICMP_EQ : FCMP_FALSE) + i;
    return -1;
}

const Node *find_binding(const Parser *p, Text name)
{
    const Bindings *scopes[] = {&p->parameters, &p->compilation->operands};
    for (unsigned s = 0; s < COUNT_OF(scopes); s++) {
        for (unsigned i = 0; i < scopes[s]->count; i++)
            if (text_equal(scopes[s]->items[i].name, name))
                return scopes[s]->items[i].value;
    }
    return NULL;
}

Definition *find_let(const Parser *p, Text name)
{
    Definition *definition =
        find_definition(p->compilation->book, p->compilation->entry->kind, p->file, name);
    return definition && definition->kind == DEFINES_LET ? definition : NULL;
}

static bool is_expanded(const Parser *p, const Definition *let, NodeList arguments)
{
    bool is_same = let->expansion && let->expanded_in == p->compilation->serial &&
                   let->expanded_with.count == arguments.count;
    for (unsigned i = 0; is_same && i < arguments.count; i++)
        is_same = let->expanded_with.items[i] == arguments.items[i];
    return is_same;
}

static const Node *parse_let_body(Parser *p, Parser *inner, Text name)
{
    if (inner->kind == TOKEN_LINE_END && p->compilation->entry->kind != RULES_LEGALITY) {
        parser_advance(inner);
        return parse_statements(inner, true);
    }
    parser_expect(inner, "=");
    if (parser_at(inner, "{"))
        parser_fail(p, name, "'%.*s' is a set, which may stand only after 'in'", TEXT_ARG(name));
    return parse_any_expression(inner);
}

// An argument that emits does so once, before the body.
static const Node *expand_let(Parser *p, Definition *let, Text name, NodeList arguments)
{
    NodeList statements = {0};
    for (unsigned i = 0; i < arguments.count; i++) {
        if (!arguments.items[i]->emits)
            continue;
        const Node *local = make_local(p, arguments.items[i]->kind, name.data);
        const Node *bind =
            make_node(p, NODE_BIND, RULE_NOTHING, name.data, NODES(arguments.items[i], local));
        VEC_PUSH(p->arena, &statements, bind);
        arguments.items[i] = local;
    }
    if (is_expanded(p, let, arguments))
        return make_node(p, NODE_NAMED, let->expansion->kind, name.data, NODES(let->expansion));
    Parser inner = parser_enter(p, let, name, arguments);
    const Node *body = parse_let_body(p, &inner, name);
    parser_leave(&inner, let);
    let->expansion = p->compilation->has_failed || body->has_locals ? NULL : body;
    let->expanded_in = p->compilation->serial;
    let->expanded_with = arguments;
    VEC_PUSH(p->arena, &statements, body);
    return make_node(p, statements.count > 1 ? NODE_SEQUENCE : NODE_NAMED, body->kind, name.data,
                     statements);
}

// Only rules that are asked about an instruction have these.
static const Node *find_instr_value(Parser *p, Text name)
{
    int predicate = predicate_named(name);
    if (predicate >= 0)
        return make_literal(p, RULE_PREDICATE, name.data, (RuleValue){predicate});
    if (text_starts_with(name, "G_") && target_opcode_named(p->compilation->target, name))
        return make_literal(p, RULE_OPCODE, name.data,
                            (RuleValue){target_opcode_named(p->compilation->target, name)});
    if (text_is(name, "result"))
        return make_node(p, NODE_REGISTER, RULE_OPERAND, name.data, (NodeList){0});
    if (text_is(name, "mem"))
        return make_node(p, NODE_MEMORY, RULE_MEMORY, name.data, (NodeList){0});
    if (text_is(name, "infinity") || text_is(name, "nan"))
        return make_literal(p, RULE_REAL, name.data,
                            (RuleValue){.real = text_is(name, "nan") ? NAN : INFINITY});
    if (flag_named(name) || text_is(name, "no_flags"))
        return make_literal(p, RULE_FLAGS, name.data, (RuleValue){flag_named(name)});
    const RuleConstant *constant = find_constant(p, name);
    if (constant)
        return make_literal(p, RULE_NUMBER, name.data, (RuleValue){constant->value});
    SubRegId part = p->compilation->dialect->emit ? p->compilation->target->sub_reg_named(name) : 0;
    if (part)
        return make_literal(p, RULE_NUMBER, name.data, (RuleValue){part});
    return make_call(p, name, name.data, (NodeList){0});
}

const Node *find_named_value(Parser *p, Text name)
{
    const Node *bound = find_binding(p, name);
    if (bound)
        return bound;
    Definition *let = find_let(p, name);
    if (let)
        return expand_let(p, let, name, (NodeList){0});
    if (text_is(name, "true") || text_is(name, "false"))
        return make_literal(p, RULE_CONDITION, name.data, (RuleValue){text_is(name, "true")});
    Type type = type_from_spelling(p->compilation->target, name);
    if (type_is_valid(type))
        return make_literal(p, RULE_TYPE, name.data, (RuleValue){.type = type});
    return p->compilation->entry->kind == RULES_LEGALITY ? NULL : find_instr_value(p, name);
}

// As in s32(0) and t(0.5).
static const Node *make_constant(Parser *p, Text name, NodeList arguments)
{
    const Compilation *c = p->compilation;
    if (!rule_kinds[c->entry->kind].has_patterns || c->dialect->emit || arguments.count != 1)
        return NULL;
    const Node *type = find_named_value(p, name);
    if (!type || type->kind != RULE_TYPE)
        return NULL;
    const Node *value = arguments.items[0];
    if (value->kind != RULE_REAL && value->kind != RULE_CONSTANT)
        require_kind(p, value, RULE_NUMBER, name.data + name.size + 1);
    Node *node = make_node(p, NODE_CONSTANT, RULE_OPERAND, name.data, NODES(type, value));
    node->emits = true;
    return node;
}

static const Node *parse_call(Parser *p, Text name)
{
    Definition *let = find_let(p, name);
    if (text_is(name, "has")) {
        const Node *feature = parse_feature(p);
        parser_expect(p, ")");
        return feature;
    }
    if (!let && text_is(name, "fault"))
        return parse_fault(p, name.data);
    NodeList arguments = parse_list(p);
    if (let)
        return expand_let(p, let, name, arguments);
    const Node *call = make_call(p, name, name.data, arguments);
    call = call ? call : make_constant(p, name, arguments);
    return call ? call : refuse_call(p, name, arguments);
}

static const Node *parse_physical_reg(Parser *p)
{
    const char *start = p->token.data;
    parser_advance(p);
    Text name = parser_expect_name(p, "a register");
    Reg reg = p->compilation->has_failed ? NO_REG : p->compilation->target->reg_named(name);
    if (!reg_is_valid(reg))
        parser_fail(p, name, "unknown register '$%.*s'", TEXT_ARG(name));
    return make_literal(p, RULE_OPERAND, start, (RuleValue){.reg = reg});
}

const Node *parse_name(Parser *p)
{
    if (parser_at(p, "$") && p->compilation->dialect->emit)
        return parse_physical_reg(p);
    if (rule_kinds[p->compilation->entry->kind].has_patterns && at_operation(p))
        return parse_emitted_instr(p, false);
    Text name = parser_expect_name(p, "a value");
    if (p->compilation->has_failed)
        return placeholder(p);
    if (parser_accept_attached(p, "("))
        return parse_call(p, name);
    const Node *value = find_named_value(p, name);
    return value ? value : refuse_call(p, name, (NodeList){0});
}
