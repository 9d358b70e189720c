// What the parsers of rules and of expressions share. After the first fault every token is
// TOKEN_EOF, so callers need not check each step: loops end by themselves.
#pragma once

#include "legalizer/rules/book.h"

typedef enum { TOKEN_EOF, TOKEN_LINE_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL } TokenKind;

typedef struct {
    Text name;
    const Node *value;
} Binding;

typedef VEC(Binding) Bindings;

// The compilation of one block.
typedef struct {
    Rulebook *book;
    Bindings operands; // the names of the `rules` line
    unsigned nesting;
    unsigned tokens_read;
    bool has_failed;
} Compilation;

// Reads one definition.
typedef struct {
    Compilation *compilation;
    Arena *arena;
    const Source *file;
    const char *end;
    const char *previous_end; // of the token before this one
    TokenKind kind;
    Text token;
    unsigned open_brackets;
    Bindings parameters;
} Parser;

Parser parser_for(Compilation *compilation, const Definition *definition);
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

void parser_expect(Parser *p, const char *token);
Text parser_expect_name(Parser *p, const char *what);
// All up to the next space, comma or bracket, as features and intrinsics are spelt.
Text parser_take_word(Parser *p);
// From `start` to the end of the last token taken.
RuleOrigin parser_origin(const Parser *p, const char *start);

// Starts on a `let` or shorthand, with its parameters bound; `use` is where the caller names it.
Parser parser_enter(Parser *caller, Definition *definition, Text use, NodeList arguments);
void parser_leave(Parser *p, Definition *definition);

const Node *parse_expression(Parser *p, ValueKind kind);
// One without an operator outside brackets, of any kind.
const Node *parse_argument(Parser *p);
const Node *parse_feature(Parser *p);

// `start` is where its text begins.
Node *make_node(Parser *p, NodeOperator op, ValueKind kind, const char *start, NodeList operands);

#define NODES(...)                             \
    ((NodeList){(const Node *[]){__VA_ARGS__}, \
                sizeof((const Node *[]){__VA_ARGS__}) / sizeof(Node *), 0})
