// The tokens of the rule language.
#include "mir/rules/read/parser.h"

#include "mir/core/limits.h"

#include <ctype.h>

// A limit is needed, since nested definitions can expand exponentially.
enum { MAX_TOKENS_IN_BLOCK = 200000 };

static bool is_name_char(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_';
}

static const char *skip_name(const char *c, const char *end)
{
    while (c < end && is_name_char(*c))
        c++;
    return c;
}

// Also a real one, such as 0.5 or 0x1.8p-3.
static const char *skip_number(const char *c, const char *end)
{
    c = skip_name(c, end);
    if (c + 1 < end && *c == '.' && isxdigit((unsigned char)c[1]))
        c = skip_name(c + 1, end);
    if (c + 1 < end && c[-1] == 'p' && (*c == '+' || *c == '-'))
        c = skip_name(c + 1, end);
    return c;
}

static bool continues_line(const char *c, const char *end)
{
    static const char *const words[] = {"and",     "or",    "if",     "with",
                                        "without", "since", "before", "then"};
    Text word = text_between(c, skip_name(c, end));
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        if (text_is(word, words[i]))
            return true;
    return *c == '?' || *c == ':' || *c == '=';
}

static const char *skip_space(const char *c, const char *end, bool *saw_line_end)
{
    for (; c < end && *c <= '#'; c++) {
        if (*c == '#' && !(c = memchr(c, '\n', (size_t)(end - c))))
            return end;
        if (*c == '\n')
            *saw_line_end = true;
        else if (*c != ' ' && *c != '\t' && *c != '\r')
            break;
    }
    return c;
}

static bool is_double_symbol(char first, char second)
{
    return second == '=' ? first == '=' || first == '!' || first == '<' || first == '>'
                         : (first == '.' && second == '.') || (first == '=' && second == '>') ||
                               (first == '<' && second == '-');
}

static void read_token(Parser *p, const char *c)
{
    if (is_name_char(*c)) {
        p->kind = is_digit(*c) ? TOKEN_NUMBER : TOKEN_NAME;
        p->token = text_between(c, (is_digit(*c) ? skip_number : skip_name)(c, text_end(p->text)));
        return;
    }
    p->kind = TOKEN_SYMBOL;
    p->token = (Text){c, c + 1 < text_end(p->text) && is_double_symbol(c[0], c[1]) ? 2 : 1};
    // The rest of the rule is one line after "=>", as after a bracket that never closes.
    if (*c == '(' || *c == '{' || text_is(p->token, "=>"))
        p->open_brackets++;
    if ((*c == ')' || *c == '}') && p->open_brackets > 0)
        p->open_brackets--;
}

void parser_advance(Parser *p)
{
    if (++p->compilation->tokens_read > MAX_TOKENS_IN_BLOCK)
        parser_fail(p, p->token, "these definitions expand to more than %d words",
                    MAX_TOKENS_IN_BLOCK);
    if (p->compilation->has_failed) {
        p->kind = TOKEN_EOF;
        return;
    }

    bool was_line_end = p->kind == TOKEN_LINE_END;
    bool awaits_value = text_is(p->token, "=") || text_is(p->token, "=>");
    bool saw_line_end = false;
    p->previous_end = text_end(p->token);
    const char *c = skip_space(p->previous_end, text_end(p->text), &saw_line_end);
    p->token = (Text){p->previous_end, 0};
    if (c == text_end(p->text))
        p->kind = was_line_end || p->kind == TOKEN_EOF ? TOKEN_EOF : TOKEN_LINE_END;
    else if (saw_line_end && !was_line_end && !awaits_value && p->open_brackets == 0 &&
             !continues_line(c, text_end(p->text)))
        p->kind = TOKEN_LINE_END;
    else
        read_token(p, c);
}

Parser parser_for(Compilation *compilation, const RuleFile *file, Text text)
{
    Parser p = {.compilation = compilation,
                .arena = compilation->book->arena,
                .file = file,
                .text = text,
                .is_expanded = !text_is_within(text, file->source->text),
                .previous_end = text.data,
                .kind = TOKEN_SYMBOL,
                .token = {text.data, 0}};
    parser_advance(&p);
    return p;
}

// Where in the file an error points. For expanded text that is the same word in the rule as it is
// written, or else the start of the rule.
static size_t offset_of(const Parser *p, Text where)
{
    Text file = p->file->source->text;
    if (text_is_within(where, file))
        return (size_t)(where.data - file.data);
    RuleOrigin rule = p->compilation->entry->origin;
    for (size_t i = 0; where.size > 1 && i + where.size <= rule.text.size; i++)
        if (memcmp(rule.text.data + i, where.data, where.size) == 0)
            return rule.offset + i;
    return rule.offset;
}

void parser_fail(Parser *p, Text where, const char *format, ...)
{
    Diagnostics *diagnostics = p->compilation->book->diagnostics;
    p->kind = TOKEN_EOF;
    if (p->compilation->has_failed)
        return;
    p->compilation->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    diagnose_at_list(diagnostics, SEVERITY_ERROR, p->file->source, offset_of(p, where), format,
                     arguments);
    va_end(arguments);
    if (p->is_expanded)
        diagnose(diagnostics, SEVERITY_NOTE, "the rule expands to: %.*s",
                 TEXT_ARG(text_trim(p->text)));
}

void parser_fail_unknown(Parser *p, const char *what, const Suggestion *suggestion)
{
    Text word = suggestion->word;
    if (suggestion->best.size == 0)
        parser_fail(p, word, "unknown %s '%.*s'", what, TEXT_ARG(word));
    else
        parser_fail(p, word, "unknown %s '%.*s'; did you mean '%.*s'?", what, TEXT_ARG(word),
                    TEXT_ARG(suggestion->best));
}

bool parser_at_name_before(const Parser *p, const char *symbol)
{
    if (p->kind != TOKEN_NAME)
        return false;
    const char *c = text_end(p->token);
    while (c < text_end(p->text) && (*c == ' ' || *c == '\t'))
        c++;
    return c < text_end(p->text) && *c == *symbol &&
           !(c + 1 < text_end(p->text) && is_double_symbol(c[0], c[1]));
}

void parser_expect(Parser *p, const char *token)
{
    if (!parser_accept(p, token))
        parser_fail(p, p->token, "expected '%s'", token);
}

Text parser_expect_name(Parser *p, const char *what)
{
    Text name = p->token;
    if (p->kind != TOKEN_NAME)
        parser_fail(p, name, "expected %s", what);
    parser_advance(p);
    return name;
}

Text parser_take_word(Parser *p)
{
    if (p->kind != TOKEN_NAME && p->kind != TOKEN_NUMBER)
        return parser_expect_name(p, "a name");
    const char *c = p->token.data;
    while (c < text_end(p->text) && (is_name_char(*c) || *c == '-' || *c == '.' || *c == '*'))
        c++;
    Text word = p->token = text_between(p->token.data, c);
    parser_advance(p);
    return word;
}

RuleOrigin parser_origin(const Parser *p, const char *start)
{
    Text text = text_between(start, p->previous_end > start ? p->previous_end : start);
    return p->is_expanded
               ? (RuleOrigin){p->file->source, text, p->compilation->entry->origin.offset}
               : origin_in(p->file, text);
}

Parser parser_enter(Parser *caller, Definition *definition, Text use, NodeList arguments)
{
    if (definition->is_expanding)
        parser_fail(caller, use, "'%.*s' is defined in terms of itself", TEXT_ARG(use));
    if (++caller->compilation->nesting > MAX_NESTING)
        parser_fail(caller, use, "definitions nest more than %d deep", MAX_NESTING);
    definition->is_expanding = true;

    Parser p = parser_for(caller->compilation, definition->file, definition->origin.text);
    parser_advance(&p);
    if (parser_accept(&p, "(")) {
        do {
            Binding binding = {parser_expect_name(&p, "a parameter")};
            if (p.parameters.count < arguments.count)
                binding.value = arguments.items[p.parameters.count];
            VEC_PUSH(p.arena, &p.parameters, binding);
        } while (parser_accept(&p, ","));
        parser_expect(&p, ")");
    }
    if (p.parameters.count != arguments.count) {
        parser_fail(caller, use, "'%.*s' takes %u arguments, not %u", TEXT_ARG(use),
                    p.parameters.count, arguments.count);
        p.kind = TOKEN_EOF;
    }
    return p;
}

void parser_leave(Parser *p, Definition *definition)
{
    if (p->kind == TOKEN_LINE_END)
        parser_advance(p);
    if (p->kind != TOKEN_EOF)
        parser_fail(p, p->token, "expected the end of the definition");
    definition->is_expanding = false;
    p->compilation->nesting--;
}
