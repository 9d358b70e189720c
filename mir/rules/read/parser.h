// What the parsers of rules, patterns and expressions share. After the first fault every token is
// TOKEN_EOF, so callers need not check each step: loops end by themselves.
#pragma once

#include "mir/rules/read/book.h"

typedef enum { TOKEN_EOF, TOKEN_LINE_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL } TokenKind;

typedef struct {
    Text name;
    const Node *value;
} Binding;

typedef VEC(Binding) Bindings;

// The parsing of one block, or of one rule with a pattern.
typedef struct {
    Rulebook *book;
    const RuleEntry *entry;
    const RuleDialect *dialect;
    const Target *target;
    unsigned serial;
    TextList roots;    // the opcodes and intrinsics that it is for
    Bindings operands; // the names of the heading or the pattern
    const RuleProcedure *procedure;
    unsigned group_count;
    unsigned local_count;
    unsigned nesting;
    unsigned tokens_read;
    bool has_failed;
} Compilation;

// Reads one definition.
struct Parser {
    Compilation *compilation;
    Arena *arena;
    const RuleFile *file;
    Text text;
    bool is_expanded;         // the text is not the file's own
    const char *previous_end; // of the token before this one
    TokenKind kind;
    Text token;
    unsigned open_brackets;
    Bindings parameters; // and the names that statements have bound
};

Parser parser_for(Compilation *compilation, const RuleFile *file, Text text);
void parser_fail(Parser *p, Text where, const char *format, ...) PRINTF_LIKE(3);
// Adds "; did you mean ...?" to the message if there is a suggestion.
void parser_fail_unknown(Parser *p, const char *what, const Suggestion *suggestion);
void parser_advance(Parser *p);

static inline bool parser_at(const Parser *p, const char *token)
{
    return p->kind > TOKEN_LINE_END && text_is(p->token, token);
}

static inline bool parser_accept(Parser *p, const char *token)
{
    if (!parser_at(p, token))
        return false;
    parser_advance(p);
    return true;
}

// Only where no space stands before it: `f(x)` is a call, and `f (x)` two arguments of a shorthand.
static inline bool parser_accept_attached(Parser *p, const char *token)
{
    return p->token.data == p->previous_end && parser_accept(p, token);
}

// Is the token a name, with this symbol after it?
bool parser_at_name_before(const Parser *p, const char *symbol);
void parser_expect(Parser *p, const char *token);
Text parser_expect_name(Parser *p, const char *what);
// All up to the next space, comma or bracket, as features and intrinsics are spelt.
Text parser_take_word(Parser *p);
// From `start` to the end of the last token taken.
RuleOrigin parser_origin(const Parser *p, const char *start);

// Starts on a `let` or shorthand, with its parameters bound; `use` is where the caller names it.
Parser parser_enter(Parser *caller, Definition *definition, Text use, NodeList arguments);
void parser_leave(Parser *p, Definition *definition);

// expression.c
const Node *parse_expression(Parser *p, RuleValueKind kind);
const Node *parse_any_expression(Parser *p);
// One without an operator outside brackets, of any kind.
const Node *parse_argument(Parser *p);
// After its '('.
NodeList parse_list(Parser *p);
// The types of a set that a `let` names; NULL if the name is no set's. The list ends in NO_TYPE.
const Type *find_type_set(Parser *p, Text name);

// nodes.c
extern const char *const kind_names[];
// `start` is where its text begins.
Node *make_node(Parser *p, NodeOperator op, RuleValueKind kind, const char *start,
                NodeList operands);
const Node *make_literal(Parser *p, RuleValueKind kind, const char *start, RuleValue value);
// Stands in for what could not be parsed.
const Node *placeholder(Parser *p);
// A register stands for its type, and a whole number for a real one. NULL for other kinds.
const Node *convert_node(Parser *p, const Node *node, RuleValueKind kind);
// The same, where that is a fault. `start` is where the value is written.
const Node *require_kind(Parser *p, const Node *node, RuleValueKind kind, const char *start);
RuleValueKind kind_of_letter(char letter);
// Of the function that takes such arguments; NULL if there is none.
const Node *make_call(Parser *p, Text name, const char *start, NodeList arguments);
const Node *refuse_call(Parser *p, Text name, NodeList arguments);
// Fails if there is none.
const RuleMatcher *find_matcher(Parser *p, Text name);
const RuleConstant *find_constant(const Parser *p, Text name);
void suggest_procedures(const Rulebook *book, RuleKind kind, Suggestion *suggestion);
// The name of one that is written for this rule's opcodes.
const RuleProcedure *parse_procedure(Parser *p);

// names.c
const Node *parse_name(Parser *p);
const Node *parse_feature(Parser *p);
// The value of a name that takes no arguments, or NULL.
const Node *find_named_value(Parser *p, Text name);
const Node *find_binding(const Parser *p, Text name);
Definition *find_let(const Parser *p, Text name);
// NO_FLAGS if it is none.
InstrFlags flag_named(Text name);

// statement.c
// Up to the end of the definition, or, where semicolons join them, up to what is no statement.
const Node *parse_statements(Parser *p, bool are_lines);
Node *make_local(Parser *p, RuleValueKind kind, const char *start);
// The token is the name of an opcode or intrinsic.
bool at_operation(const Parser *p);
void parse_operation(Parser *p, Opcode *opcode, IntrinsicId *intrinsic);
const Node *parse_emitted_instr(Parser *p, bool is_in_place);

// pattern.c
const Pattern *parse_pattern(Parser *p);

// rule.c
// Has a rule's action ended?
bool at_guards(const Parser *p);

void add_guard(Parser *p, Rule *rule, const Node *condition);
// Fails unless the name is that of a shorthand. `actions` are offered instead, and end in NULL.
void parse_shorthand(Parser *p, Rule *rule, Text name, const char *const *actions);

#define NODES(...)                             \
    ((NodeList){(const Node *[]){__VA_ARGS__}, \
                sizeof((const Node *[]){__VA_ARGS__}) / sizeof(Node *), 0})
