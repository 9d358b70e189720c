// Makes nodes, and finds the C functions that rules name.
#include "mir/rules/read/parser.h"

#include <ctype.h>

enum { MAX_EXPRESSION_COST = 20000, VOCABULARIES = 4 };

const char *const kind_names[] = {
    [RULE_NOTHING] = "a statement",     [RULE_CONDITION] = "a condition",
    [RULE_NUMBER] = "a number",         [RULE_TYPE] = "a type",
    [RULE_MEMORY] = "a memory operand", [RULE_OPERAND] = "a register",
    [RULE_CONSTANT] = "a constant",     [RULE_REAL] = "a real number",
    [RULE_FLAGS] = "a set of flags",    [RULE_PREDICATE] = "a predicate",
    [RULE_OPCODE] = "an opcode",
};

Node *make_node(Parser *p, NodeOperator op, RuleValueKind kind, const char *start,
                NodeList operands)
{
    Node *node = arena_take(p->arena, sizeof *node);
    *node = (Node){.op = op, .kind = kind, .cost = 1, .origin = parser_origin(p, start)};
    node->operands = operands;
    if (operands.count > 0 && operands.capacity == 0)
        node->operands.items =
            arena_copy(p->arena, operands.items, operands.count * sizeof(Node *));
    for (unsigned i = 0; i < operands.count && node->cost <= MAX_EXPRESSION_COST; i++) {
        node->cost += operands.items[i]->cost;
        node->emits |= operands.items[i]->emits;
        node->has_locals |= operands.items[i]->has_locals;
    }
    if (node->cost > MAX_EXPRESSION_COST)
        parser_fail(p, node->origin.text, "this expands to more than %d operations",
                    MAX_EXPRESSION_COST);
    return node;
}

const Node *make_literal(Parser *p, RuleValueKind kind, const char *start, RuleValue value)
{
    Node *node = make_node(p, NODE_LITERAL, kind, start, (NodeList){0});
    node->literal = value;
    return node;
}

const Node *placeholder(Parser *p)
{
    return make_literal(p, RULE_NUMBER, p->token.data, (RuleValue){0});
}

static bool converts(const Node *node, RuleValueKind kind)
{
    return node->kind == kind || (node->kind == RULE_OPERAND && kind == RULE_TYPE) ||
           (node->kind == RULE_NUMBER && node->op == NODE_LITERAL && kind == RULE_REAL);
}

const Node *convert_node(Parser *p, const Node *node, RuleValueKind kind)
{
    if (node->kind == kind || !converts(node, kind))
        return node->kind == kind ? node : NULL;
    Node *converted = arena_copy(p->arena, node, sizeof *node);
    converted->kind = kind;
    converted->is_declared = false;
    if (kind == RULE_REAL) {
        converted->literal.real = (double)node->literal.number;
    } else {
        converted->op = NODE_TYPE_OF;
        converted->operands = (NodeList){arena_copy(p->arena, &node, sizeof(Node *)), 1};
    }
    return converted;
}

// The error points at `start`, since the node may come from another file.
const Node *require_kind(Parser *p, const Node *node, RuleValueKind kind, const char *start)
{
    const Node *converted = convert_node(p, node, kind);
    if (!converted)
        parser_fail(p, (Text){start, 0}, "expected %s, but this is %s", kind_names[kind],
                    kind_names[node->kind]);
    return converted ? converted : node;
}

RuleValueKind kind_of_letter(char letter)
{
    static const char letters[] = {
        [RULE_NOTHING] = 'v', [RULE_CONDITION] = 'c', [RULE_NUMBER] = 'n',   [RULE_TYPE] = 't',
        [RULE_MEMORY] = 'm',  [RULE_OPERAND] = 'r',   [RULE_CONSTANT] = 'k', [RULE_REAL] = 'd',
        [RULE_FLAGS] = 'f',   [RULE_PREDICATE] = 'p', [RULE_OPCODE] = 'o',
    };
    return (RuleValueKind)((const char *)memchr(letters, letter, sizeof letters) - letters);
}

// The pass's own come first, so that they can take the place of the others. Any may be NULL.
static void list_vocabularies(const RuleLanguage *language, RuleKind kind,
                              const Vocabulary *list[VOCABULARIES])
{
    static const RuleFunction *const always[] = {builtin_functions, NULL};
    static const RuleFunction *const with_instr[] = {builtin_functions, instr_functions, NULL};
    static const RuleMatcher *const matchers[] = {builtin_matchers, NULL};
    static const Vocabulary built_in[] = {{always}, {with_instr, matchers}};
    bool has_instr = kind != RULES_LEGALITY;
    list[0] = language->vocabularies[kind];
    list[1] = language->dialects[kind] ? &language->dialects[kind]->vocabulary : NULL;
    list[2] = has_instr ? language->common : NULL;
    list[3] = &built_in[has_instr];
}

// Runs the statement after it for each `item` of type T in that list of each vocabulary.
#define FOR_EACH_WORD(T, item, language, kind, list)                                         \
    const Vocabulary *vocabularies[VOCABULARIES];                                            \
    list_vocabularies(language, kind, vocabularies);                                         \
    for (const Vocabulary **from = vocabularies; from < vocabularies + VOCABULARIES; from++) \
        for (const T *const *table = *from ? (*from)->list : NULL; table && *table; table++) \
            for (const T *item = *table; item->name; item++)

static const char *argument_letters(const RuleFunction *function)
{
    return strchr(function->signature, '=') + 1;
}

static bool takes(const RuleFunction *function, NodeList arguments)
{
    const char *letters = argument_letters(function);
    for (unsigned i = 0; i < arguments.count; i++)
        if (!letters[i] || !converts(arguments.items[i], kind_of_letter(letters[i])))
            return false;
    return letters[arguments.count] == '\0';
}

static const Node *make_call_of(Parser *p, const RuleFunction *function, const char *start,
                                NodeList arguments)
{
    const char *letters = argument_letters(function);
    Node *node = make_node(p, NODE_CALL, kind_of_letter(letters[-2]), start, arguments);
    for (unsigned i = 0; i < arguments.count; i++)
        node->operands.items[i] = convert_node(p, arguments.items[i], kind_of_letter(letters[i]));
    node->function = function;
    node->emits |= function->signature[0] == '!';
    if (function->signature[0] == '!' && p->compilation->dialect->emit)
        parser_fail(p, node->origin.text, "'%s' emits generic instructions", function->name);
    return node;
}

const Node *make_call(Parser *p, Text name, const char *start, NodeList arguments)
{
    FOR_EACH_WORD(RuleFunction, function, p->compilation->book->language,
                  p->compilation->entry->kind, functions)
        if (text_is(name, function->name) && takes(function, arguments))
            return make_call_of(p, function, start, arguments);
    return NULL;
}

static void refuse_arguments(Parser *p, Text name, const RuleFunction *function, NodeList arguments)
{
    const char *letters = argument_letters(function);
    if (strlen(letters) != arguments.count)
        parser_fail(p, name, "'%s' takes %zu arguments, not %u", function->name, strlen(letters),
                    arguments.count);
    for (unsigned i = 0; i < arguments.count && letters[i]; i++)
        if (!converts(arguments.items[i], kind_of_letter(letters[i])))
            parser_fail(p, name, "'%s' needs %s, not %s", function->name,
                        kind_names[kind_of_letter(letters[i])],
                        kind_names[arguments.items[i]->kind]);
}

static void suggest_definitions(const Map *names, Suggestion *suggestion)
{
    for (unsigned i = 0; i < names->capacity; i++)
        if (names->entries[i].value)
            suggestion_offer(suggestion, names->entries[i].key);
}

const Node *refuse_call(Parser *p, Text name, NodeList arguments)
{
    const Compilation *c = p->compilation;
    Suggestion suggestion = {.word = name};
    suggest_definitions(&p->file->names, &suggestion);
    suggest_definitions(&c->book->shelves[c->entry->kind].names, &suggestion);
    FOR_EACH_WORD(RuleFunction, function, c->book->language, c->entry->kind, functions) {
        if (text_is(name, function->name))
            refuse_arguments(p, name, function, arguments);
        if (isalpha((unsigned char)function->name[0])) // not an operator
            suggestion_offer(&suggestion, text_of(function->name));
    }
    for (unsigned i = 0; i < c->operands.count; i++)
        suggestion_offer(&suggestion, c->operands.items[i].name);
    for (unsigned i = 0; i < p->parameters.count; i++)
        suggestion_offer(&suggestion, p->parameters.items[i].name);
    parser_fail_unknown(p, "name", &suggestion);
    return placeholder(p);
}

const RuleMatcher *find_matcher(Parser *p, Text name)
{
    Suggestion suggestion = {.word = name};
    for (unsigned suggests = 0; suggests < 2; suggests++) {
        FOR_EACH_WORD(RuleMatcher, matcher, p->compilation->book->language,
                      p->compilation->entry->kind, matchers) {
            if (text_is(name, matcher->name))
                return matcher;
            if (suggests)
                suggestion_offer(&suggestion, text_of(matcher->name));
        }
    }
    parser_fail_unknown(p, "matcher", &suggestion);
    return NULL;
}

const RuleProcedure *rulebook_procedure(const Rulebook *book, RuleKind kind, Text name)
{
    FOR_EACH_WORD(RuleProcedure, procedure, book->language, kind, procedures)
        if (text_is(name, procedure->name))
            return procedure;
    return NULL;
}

void suggest_procedures(const Rulebook *book, RuleKind kind, Suggestion *suggestion)
{
    FOR_EACH_WORD(RuleProcedure, procedure, book->language, kind, procedures)
        suggestion_offer(suggestion, text_of(procedure->name));
}

const RuleProcedure *parse_procedure(Parser *p)
{
    const Compilation *c = p->compilation;
    Suggestion suggestion = {.word = parser_expect_name(p, "the name of a C function")};
    const RuleProcedure *procedure = rulebook_procedure(c->book, c->entry->kind, suggestion.word);
    if (!procedure) {
        suggest_procedures(c->book, c->entry->kind, &suggestion);
        parser_fail_unknown(p, "C function", &suggestion);
    }
    for (unsigned i = 0; procedure && c->book->is_checking && i < c->roots.count; i++)
        if (!procedure_fits(procedure, c->roots.items[i]))
            parser_fail(p, suggestion.word, "'%s' is not written for %.*s, but for %s",
                        procedure->name, TEXT_ARG(c->roots.items[i]), procedure->opcodes);
    return procedure;
}

const RuleConstant *find_constant(const Parser *p, Text name)
{
    const Vocabulary *vocabularies[VOCABULARIES];
    list_vocabularies(p->compilation->book->language, p->compilation->entry->kind, vocabularies);
    for (unsigned i = 0; i < VOCABULARIES; i++) {
        const RuleConstant *constant = vocabularies[i] ? vocabularies[i]->constants : NULL;
        for (; constant && constant->name; constant++)
            if (text_is(name, constant->name))
                return constant;
    }
    return NULL;
}
