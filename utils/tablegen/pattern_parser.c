// Parses the text of one pattern.
#include "utils/tablegen/patterns.h"

typedef struct {
    Arena *arena;
    const Line *line;
    Text rest;
} Parser;

static bool accept(Parser *parser, const char *mark)
{
    parser->rest = text_trim(parser->rest);
    return text_consume(&parser->rest, mark);
}

static void expect(Parser *parser, const char *mark)
{
    if (!accept(parser, mark))
        fail(parser->line, "expected '%s' before '%.*s'", mark, TEXT_ARG(parser->rest));
}

static Text parse_word(Parser *parser)
{
    parser->rest = text_trim(parser->rest);
    Text word = take_until(&parser->rest, " :(),;=");
    if (word.size == 0)
        fail(parser->line, "expected a name before '%.*s'", TEXT_ARG(parser->rest));
    return word;
}

static Term *parse_term(Parser *parser)
{
    Term *term = ARENA_NEW(parser->arena, Term);
    term->name = parse_word(parser);
    if (text_consume(&parser->rest, "=")) {
        term->label = term->name;
        term->name = parse_word(parser);
    }
    if (text_consume(&parser->rest, ":"))
        term->qualifiers = split_words(parser->arena, parse_word(parser), '.');
    term->has_parentheses = text_consume(&parser->rest, "(");
    if (!term->has_parentheses || accept(parser, ")"))
        return term;
    do {
        Term *child = parse_term(parser);
        VEC_PUSH(parser->arena, &term->children, child);
    } while (accept(parser, ","));
    expect(parser, ")");
    return term;
}

static void parse_conditions(Parser *parser, Terms *conditions)
{
    do {
        bool is_negated = accept(parser, "not ");
        Term *condition = parse_term(parser);
        condition->label = is_negated ? TEXT("not") : TEXT("");
        VEC_PUSH(parser->arena, conditions, condition);
    } while (accept(parser, ","));
}

static void parse_words(Parser *parser, Words *words)
{
    do
        intern_word(parser->arena, words, parse_word(parser));
    while (accept(parser, ","));
}

static void parse_clause(Parser *parser, ParsedPattern *pattern)
{
    Text keyword = parse_word(parser);
    if (text_is(keyword, "if"))
        parse_conditions(parser, &pattern->conditions);
    else if (text_is(keyword, "with"))
        parse_words(parser, &pattern->wanted_features);
    else if (text_is(keyword, "without"))
        parse_words(parser, &pattern->unwanted_features);
    else if (text_is(keyword, "no-flags") || text_is(keyword, "live-defs") ||
             text_is(keyword, "early-clobber"))
        intern_word(parser->arena, &pattern->options, keyword);
    else
        fail(parser->line, "unknown clause '%.*s'", TEXT_ARG(keyword));
}

ParsedPattern parse_pattern(Arena *arena, const Line *line, Text text)
{
    Parser parser = {arena, line, text};
    ParsedPattern pattern = {line, parse_term(&parser)};
    expect(&parser, "=>");
    if (accept(&parser, "call ")) {
        pattern.custom = parse_word(&parser);
    } else {
        do {
            Term *result = parse_term(&parser);
            VEC_PUSH(arena, &pattern.results, result);
        } while (accept(&parser, ";"));
    }
    while (text_trim(parser.rest).size)
        parse_clause(&parser, &pattern);
    return pattern;
}
