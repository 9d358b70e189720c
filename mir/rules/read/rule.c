// Parses whole rules: the lines of a block of opcodes, and rules with a pattern.
#include "mir/rules/interpreter.h"
#include "mir/rules/read/parser.h"

enum { MAX_TYPE_NAMES = 4 };

// Where the parser stands after a rule's pattern, or after its use of a shorthand.
struct RuleRest {
    Rule *rule;
    Parser parser;
    Definition *shorthand;
    Text use;
    NodeList arguments;
};

// Most rules are never reached. Built-in ones can wait until then, as the build has checked them.
static void defer_rest(RuleRest rest)
{
    const Rulebook *book = rest.parser.compilation->book;
    rest.rule->unread = arena_copy(book->arena, &rest, sizeof rest);
    if (book->is_edited || book->is_checking)
        read_rest_of_rule(rest.rule);
}

bool at_guards(const Parser *p)
{
    return p->kind <= TOKEN_LINE_END || parser_at(p, "if") || parser_at(p, "with") ||
           parser_at(p, "without") || parser_at(p, "since") || parser_at(p, "before") ||
           parser_at(p, "then");
}

void add_guard(Parser *p, Rule *rule, const Node *condition)
{
    if (condition->emits)
        parser_fail(p, condition->origin.text, "a guard cannot emit instructions");
    rule->guard = rule->guard ? make_node(p, NODE_AND, RULE_CONDITION, rule->origin.text.data,
                                          NODES(rule->guard, condition))
                              : condition;
}

static void add_feature(Parser *p, Rule *rule, const Node *feature, bool is_wanted,
                        const char *start)
{
    VEC_PUSH(p->arena, &rule->features, feature->feature | (is_wanted ? 0 : WITHOUT_FEATURE));
    add_guard(p, rule,
              is_wanted ? feature : make_node(p, NODE_NOT, RULE_CONDITION, start, NODES(feature)));
}

// A release of LLVM is a feature, which later releases have too.
static const Node *parse_release(Parser *p, const char *start)
{
    Text number = parser_take_word(p);
    Node *node = make_node(p, NODE_FEATURE, RULE_CONDITION, start, (NodeList){0});
    if (!find_feature(p->compilation->book, text_format(p->arena, "llvm-%.*s", TEXT_ARG(number)),
                      &node->feature))
        parser_fail(p, number, "mirlab does not tell LLVM %.*s from the release before it",
                    TEXT_ARG(number));
    return node;
}

static void parse_option(Parser *p, Rule *rule)
{
    const char *const *options = p->compilation->dialect->options;
    Text word = p->token;
    if (options && p->kind == TOKEN_NAME)
        word = parser_take_word(p);
    for (unsigned i = 0; options && options[i]; i++) {
        if (text_is(word, options[i])) {
            rule->options |= 1U << i;
            return;
        }
    }
    parser_fail(p, word, "expected 'if', 'with', 'without' or the end of the rule");
}

static void parse_clauses(Parser *p, Rule *rule)
{
    while (p->kind > TOKEN_LINE_END && !parser_at(p, "=>")) {
        const char *start = p->token.data;
        bool is_wanted = parser_at(p, "with") || parser_at(p, "since");
        if (parser_accept(p, "if")) {
            add_guard(p, rule, parse_expression(p, RULE_CONDITION));
        } else if (parser_accept(p, "with") || parser_accept(p, "without")) {
            do
                add_feature(p, rule, parse_feature(p), is_wanted, start);
            while (parser_accept(p, ","));
        } else if (parser_accept(p, "since") || parser_accept(p, "before")) {
            add_feature(p, rule, parse_release(p, start), is_wanted, start);
        } else if (!rule->pattern && !p->compilation->dialect->names_types &&
                   parser_accept(p, "then")) {
            rule->procedure = parse_procedure(p);
        } else {
            parse_option(p, rule);
        }
    }
}

static void refuse_action(Parser *p, Text name, const char *const *actions)
{
    Suggestion suggestion = {.word = name};
    const Map *names = &p->compilation->book->shelves[p->compilation->entry->kind].names;
    for (; *actions; actions++)
        suggestion_offer(&suggestion, text_of(*actions));
    for (unsigned i = 0; i < names->capacity; i++) {
        const Definition *definition = names->entries[i].value;
        if (definition && definition->kind == DEFINES_SHORTHAND)
            suggestion_offer(&suggestion, names->entries[i].key);
    }
    parser_fail_unknown(p, "action", &suggestion);
}

void parse_shorthand(Parser *p, Rule *rule, Text name, const char *const *actions)
{
    Definition *shorthand =
        find_definition(p->compilation->book, p->compilation->entry->kind, p->file, name);
    if (!shorthand || shorthand->kind != DEFINES_SHORTHAND) {
        refuse_action(p, name, actions);
        return;
    }
    NodeList arguments = {0};
    while (!at_guards(p)) {
        const Node *argument = parse_argument(p);
        VEC_PUSH(p->arena, &arguments, argument);
        parser_accept(p, "..");
    }
    rule->is_shorthand = true;
    defer_rest((RuleRest){rule, *p, shorthand, name, arguments});
    if (p->compilation->has_failed)
        p->kind = TOKEN_EOF;
}

static Rule *make_rule(const Parser *p)
{
    const RuleEntry *entry = p->compilation->entry;
    Rule *rule = ARENA_NEW(p->arena, Rule);
    rule->kind = entry->kind;
    rule->name = entry->name;
    rule->origin = (RuleOrigin){p->file->source, p->token};
    rule->is_edited = entry->file->is_edited;
    return rule;
}

// Starts at the end of the heading line.
static RuleList parse_lines(Parser *p)
{
    RuleList rules = {0};
    if (p->kind > TOKEN_LINE_END)
        parser_fail(p, p->token, "expected the end of the line");
    for (parser_advance(p); p->kind != TOKEN_EOF; parser_advance(p)) {
        Rule *rule = make_rule(p);
        p->compilation->dialect->parse_action(p, rule);
        parse_clauses(p, rule);
        if (p->kind > TOKEN_LINE_END)
            parser_fail(p, p->token, "expected the end of the rule");
        rule->origin = parser_origin(p, rule->origin.text.data);
        rule->has_fired = ARENA_NEW(p->arena, bool);
        VEC_PUSH(p->arena, &rules, rule);
    }
    return rules;
}

static void parse_operand_name(Parser *p, NodeOperator op, RuleValueKind kind)
{
    Bindings *operands = &p->compilation->operands;
    Text name = parser_expect_name(p, "a name");
    Node *node = make_node(p, op, kind, name.data, (NodeList){0});
    node->index = operands->count;
    if (kind == RULE_TYPE && node->index >= MAX_TYPE_NAMES)
        parser_fail(p, name, "no opcode has more than %d types", MAX_TYPE_NAMES);
    VEC_PUSH(p->arena, operands, (Binding){name, node});
}

static void parse_heading(Parser *p)
{
    bool names_types = p->compilation->dialect->names_types;
    if (!parser_accept(p, "("))
        return;
    do
        parse_operand_name(p, names_types ? NODE_QUERY_TYPE : NODE_REGISTER,
                           names_types ? RULE_TYPE : RULE_OPERAND);
    while (parser_accept(p, ","));
    if (parser_accept(p, ";"))
        parse_operand_name(p, NODE_MEMORY, RULE_MEMORY);
    parser_expect(p, ")");
}

// NULL if no pass reads such rules.
static Compilation *begin_compilation(Rulebook *book, const RuleEntry *entry)
{
    const RuleLanguage *language = book->language;
    if (!language->dialects[entry->kind]) {
        diagnose_rule(book->diagnostics, SEVERITY_ERROR, entry->origin,
                      "the target has no such pass");
        return NULL;
    }
    Compilation *compilation = ARENA_NEW(book->arena, Compilation);
    *compilation = (Compilation){book, entry, language->dialects[entry->kind], language->target,
                                 ++book->compilations};
    return compilation;
}

bool parse_block(Rulebook *book, RuleEntry *block)
{
    if (block->is_parsed)
        return true;
    Compilation *compilation = find_roots(book, block) ? begin_compilation(book, block) : NULL;
    if (!compilation)
        return false;
    compilation->roots = block->roots;
    Text text = block->origin.text;
    Parser p =
        parser_for(compilation, block->file, text_between(block->after_roots, text_end(text)));
    parse_heading(&p);
    block->rules = parse_lines(&p);
    block->is_parsed = !compilation->has_failed;
    return block->is_parsed;
}

static void parse_result(Parser *p, Rule *rule)
{
    bool is_inline = parser_accept(p, "=>");
    if (!is_inline)
        parser_advance(p);
    Text start = p->token;
    if (p->kind <= TOKEN_LINE_END)
        parser_fail(p, start, "expected '=>' and a result, or statements on the lines below");
    rule->result = parse_statements(p, !is_inline);
    rule->procedure = p->compilation->procedure;
    RuleValueKind kind = rule->result->kind;
    bool is_constant = kind == RULE_NUMBER || kind == RULE_REAL || kind == RULE_CONSTANT;
    if (kind != RULE_NOTHING && (!is_constant || p->compilation->dialect->emit))
        require_kind(p, rule->result, RULE_OPERAND, start.data);
    p->parameters.count = 0; // guards are asked before the statements run
    parse_clauses(p, rule);
    if (p->kind > TOKEN_LINE_END)
        parser_fail(p, p->token, "expected the end of the rule");
}

void read_rest_of_rule(const Rule *rule)
{
    RuleRest *rest = rule->unread;
    rest->rule->unread = NULL;
    if (rest->shorthand) {
        Parser inner = parser_enter(&rest->parser, rest->shorthand, rest->use, rest->arguments);
        rest->rule->body = parse_lines(&inner);
        parser_leave(&inner, rest->shorthand);
    } else {
        parse_clauses(&rest->parser, rest->rule);
        parse_result(&rest->parser, rest->rule);
    }
}

const Rule *parse_pattern_rule(Rulebook *book, RuleEntry *entry, Text instance)
{
    Compilation *compilation = begin_compilation(book, entry);
    if (!compilation)
        return NULL;
    Parser p = parser_for(compilation, entry->file, instance);
    Rule *rule = make_rule(&p);
    rule->origin = (RuleOrigin){entry->origin.file, instance, entry->origin.offset};
    rule->has_fired = &entry->has_fired;
    rule->pattern = parse_pattern(&p);
    rule->sieve = pattern_sieve(rule->pattern);
    if (compilation->has_failed)
        return NULL;
    const PatternNode *root = rule->pattern->nodes;
    VEC_PUSH(book->arena, &compilation->roots,
             rule_root_name(compilation->target, root->opcode, root->intrinsic));
    defer_rest((RuleRest){rule, p});
    return compilation->has_failed ? NULL : rule;
}
