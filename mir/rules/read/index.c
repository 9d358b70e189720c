// Finds the definitions in rule files, without parsing their bodies.
#include "mir/rules/read/book.h"

#include <ctype.h>

enum { RULE_FORMAT = 1 };

typedef struct {
    Rulebook *book;
    RuleFile *file;
} Indexer;

static bool refuse(const Indexer *indexer, Text where, const char *format, ...) PRINTF_LIKE(3);

static bool refuse(const Indexer *indexer, Text where, const char *format, ...)
{
    const Source *source = indexer->file->source;
    va_list arguments;
    va_start(arguments, format);
    diagnose_at_list(indexer->book->diagnostics, SEVERITY_ERROR, source,
                     (size_t)(where.data - source->text.data), format, arguments);
    va_end(arguments);
    return false;
}

RuleOrigin origin_in(const RuleFile *file, Text text)
{
    return (RuleOrigin){file->source, text, (uint32_t)(text.data - file->source->text.data)};
}

// Empty at the end of the line, at a comment and at a bracket.
static Text take_word(Text *rest)
{
    const char *end = rest->data + rest->size;
    const char *first = rest->data;
    while (first < end && is_space(*first) && *first != '\n')
        first++;
    const char *last = first;
    while (last < end && !is_space(*last) && *last != '(' && *last != '=' && *last != '#')
        last++;
    *rest = text_between(last, end);
    return text_between(first, last);
}

// The next line that is not blank, and those after it that are indented further. Empty at the end.
static Text take_paragraph(Text *rest)
{
    Text first = {0};
    while (rest->size > 0 && line_is_blank(first))
        first = text_split(rest, '\n');
    if (line_is_blank(first))
        return (Text){0};
    size_t depth = first.size - text_trim_start(first).size;
    const char *end = text_end(first);
    for (Text ahead = *rest; ahead.size > 0;) {
        Text line = text_split(&ahead, '\n');
        Text code = text_trim_start(line);
        if (line_is_blank(code))
            continue;
        if (line.size - code.size <= depth)
            break;
        end = text_end(line);
        *rest = ahead;
    }
    return text_between(first.data + depth, end);
}

static bool add_name(const Indexer *indexer, Map *names, Text name, Definition *definition)
{
    const Definition *earlier = map_get(names, name);
    if (earlier && earlier->file->is_edited == indexer->file->is_edited)
        return refuse(indexer, name, "'%.*s' is defined already, in %s", TEXT_ARG(name),
                      earlier->origin.file->name);
    // Built-in rules keep seeing the built-in definition if the user has one of the same name. The
    // user's file finds its own first.
    if (!earlier || earlier->file->is_edited)
        map_put(indexer->book->arena, names, name, definition);
    return true;
}

static bool index_name(const Indexer *indexer, Text name, Definition *definition)
{
    Rulebook *book = indexer->book;
    RuleFile *file = indexer->file;
    if (file->is_edited && !add_name(indexer, &file->names, name, definition))
        return false;
    bool is_shelved = file->kind != RULE_KIND_COUNT;
    return add_name(indexer, is_shelved ? &book->shelves[file->kind].names : &book->own_names, name,
                    definition);
}

static bool index_definition(const Indexer *indexer, DefinitionKind kind, Text text)
{
    Definition *definition = ARENA_NEW(indexer->book->arena, Definition);
    *definition = (Definition){kind, indexer->file, origin_in(indexer->file, text)};
    Text name = take_word(&text);
    if (kind != DEFINES_EACH)
        return name.size > 0 && isalpha((unsigned char)name.data[0])
                   ? index_name(indexer, name, definition)
                   : refuse(indexer, name, "expected a name");
    do {
        if (name.size < 3 || name.data[0] != '<' || !text_ends_with(name, ">"))
            return refuse(indexer, name, "expected a variable, such as <name>");
        VEC_PUSH(indexer->book->arena, &definition->variables, name);
        if (!index_name(indexer, name, definition))
            return false;
    } while ((name = take_word(&text)).size > 0);
    return true;
}

static void add_entry(const Indexer *indexer, RuleKind kind, Text name, Text text)
{
    Rulebook *book = indexer->book;
    RuleEntry *entry = ARENA_NEW(book->arena, RuleEntry);
    *entry = (RuleEntry){kind, indexer->file, origin_in(indexer->file, text_trim(text)), name};
    VEC_PUSH(book->arena, &book->shelves[kind].entries, entry);
}

static bool index_named_block(const Indexer *indexer, RuleKind kind, Text text)
{
    Text name = take_word(&text);
    if (name.size == 0)
        return refuse(indexer, name, "expected a name");
    Text rest_of_line = text_split(&text, '\n');
    if (!line_is_blank(rest_of_line))
        return refuse(indexer, text_trim(rest_of_line), "the rules go on lines of their own");
    for (Text rule; (rule = take_paragraph(&text)).size > 0;)
        add_entry(indexer, kind, name, rule);
    return true;
}

static bool index_fault(const Indexer *indexer, Text text)
{
    Text name = take_word(&text);
    if (name.size == 0)
        return refuse(indexer, name, "expected a name");
    VEC_PUSH(indexer->book->arena, &indexer->book->faults, (KnownFault){name, text_trim(text)});
    return true;
}

static bool refuse_keyword(const Indexer *indexer, Text keyword)
{
    Buffer words = {0};
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        if (rule_kinds[kind].keyword)
            put_format(&words, "'%s', ", rule_kinds[kind].keyword);
        if (rule_kinds[kind].named)
            put_format(&words, "'%s', ", rule_kinds[kind].named);
    }
    Text list = buffer_keep(indexer->book->arena, &words);
    return refuse(indexer, keyword,
                  "expected %.*s'let', 'shorthand', 'each' or 'fault'; what belongs to one is "
                  "indented",
                  TEXT_ARG(list));
}

static bool index_paragraph(const Indexer *indexer, Text text)
{
    Text keyword = take_word(&text);
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        if (rule_kinds[kind].named && text_is(keyword, rule_kinds[kind].named))
            return index_named_block(indexer, kind, text);
        if (rule_kinds[kind].keyword && text_is(keyword, rule_kinds[kind].keyword)) {
            if (line_is_blank(text_split(&(Text){text.data, text.size}, '\n')))
                return refuse(indexer, take_word(&text), "expected an opcode");
            add_entry(indexer, kind, (Text){0}, text);
            return true;
        }
    }
    if (text_is(keyword, "let"))
        return index_definition(indexer, DEFINES_LET, text);
    if (text_is(keyword, "shorthand"))
        return index_definition(indexer, DEFINES_SHORTHAND, text);
    if (text_is(keyword, "each"))
        return index_definition(indexer, DEFINES_EACH, text);
    return text_is(keyword, "fault") ? index_fault(indexer, text)
                                     : refuse_keyword(indexer, keyword);
}

static bool check_format(const Indexer *indexer, Text *rest)
{
    Text line = {rest->data, 0};
    while (rest->size > 0 && line_is_blank(line))
        line = text_split(rest, '\n');
    Text keyword = take_word(&line);
    Text number = take_word(&line);
    uint64_t format = 0;
    if (!text_is(keyword, "format") || !text_to_unsigned(number, &format))
        return refuse(indexer, keyword, "a rule file starts with 'format %d'", RULE_FORMAT);
    return format == RULE_FORMAT ||
           refuse(indexer, number, "this version of mirlab reads rule files of format %d",
                  RULE_FORMAT);
}

bool index_file(Rulebook *book, RuleFile *file)
{
    Indexer indexer = {book, file};
    Text rest = file->source->text;
    if (file->is_indexed)
        return true;
    file->is_indexed = true;
    text_consume(&rest, BYTE_ORDER_MARK);
    if (!check_format(&indexer, &rest))
        return false;
    for (Text paragraph; (paragraph = take_paragraph(&rest)).size > 0;)
        if (!index_paragraph(&indexer, paragraph))
            return false;
    return true;
}
