// Finds the definitions in rule files, without parsing their bodies.
#include "legalizer/rules/book.h"

#include <ctype.h>

enum { RULE_FORMAT = 1 };

typedef struct {
    Rulebook *book;
    const Source *file;
    bool has_format;
} Indexer;

static bool refuse(const Indexer *indexer, Text where, const char *format, ...) PRINTF_LIKE(3);

static bool refuse(const Indexer *indexer, Text where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_at_list(indexer->book->diagnostics, SEVERITY_ERROR, indexer->file,
                     (size_t)(where.data - indexer->file->text.data), format, arguments);
    va_end(arguments);
    return false;
}

// Empty at the end of the line, at a comment and at a bracket.
static Text take_word(Text *line)
{
    const char *end = line->data + line->size;
    const char *first = line->data;
    while (first < end && is_space(*first))
        first++;
    const char *last = first;
    while (last < end && !is_space(*last) && *last != '(' && *last != '=' && *last != '#')
        last++;
    *line = text_between(last, end);
    return text_between(first, last);
}

static bool refuse_opcode(const Indexer *indexer, Text name)
{
    Suggestion suggestion = {.word = name};
    for (unsigned opcode = G_IMPLICIT_DEF; opcode < FIRST_TARGET_OPCODE; opcode++)
        suggestion_offer(&suggestion, text_of(shared_opcodes[opcode].name));
    if (suggestion.best.size == 0)
        return refuse(indexer, name, "'%.*s' is no generic opcode", TEXT_ARG(name));
    return refuse(indexer, name, "'%.*s' is no generic opcode; did you mean '%.*s'?",
                  TEXT_ARG(name), TEXT_ARG(suggestion.best));
}

static bool index_block(const Indexer *indexer, Definition *block, Text line)
{
    Rulebook *book = indexer->book;
    VEC_PUSH(book->arena, &book->blocks, block);
    Text name = take_word(&line);
    if (name.size == 0)
        return refuse(indexer, name, "expected an opcode");
    for (; name.size > 0; name = take_word(&line)) {
        if (text_starts_with(name, "llvm.")) {
            VEC_PUSH(book->arena, &book->intrinsic_rules, (IntrinsicRules){name, block});
            continue;
        }
        Opcode opcode = shared_opcode_named(name);
        if (!opcode_needs_legalizing(opcode))
            return refuse_opcode(indexer, name);
        if (book->by_opcode[opcode])
            return refuse(indexer, name, "%.*s has a block already, in %s", TEXT_ARG(name),
                          book->by_opcode[opcode]->origin.file->name);
        book->by_opcode[opcode] = block;
    }
    return true;
}

static bool index_name(const Indexer *indexer, Definition *definition, Text line)
{
    Rulebook *book = indexer->book;
    Text name = take_word(&line);
    if (name.size == 0 || !isalpha((unsigned char)name.data[0]))
        return refuse(indexer, name, "expected a name");
    const Definition *earlier = map_get(&book->names, name);
    if (earlier)
        return refuse(indexer, name, "'%.*s' is defined already, in %s", TEXT_ARG(name),
                      earlier->origin.file->name);
    map_put(book->arena, &book->names, name, definition);
    return true;
}

static bool check_format(Indexer *indexer, Text line)
{
    Text keyword = take_word(&line);
    Text number = take_word(&line);
    uint64_t format = 0;
    if (!text_is(keyword, "format") || !text_to_unsigned(number, &format))
        return refuse(indexer, keyword, "a rule file starts with 'format %d'", RULE_FORMAT);
    if (format != RULE_FORMAT)
        return refuse(indexer, number, "this version of mirlab reads rule files of format %d",
                      RULE_FORMAT);
    indexer->has_format = true;
    return true;
}

static Definition *index_definition(const Indexer *indexer, Text line)
{
    Text keyword = take_word(&line);
    Definition *definition = ARENA_NEW(indexer->book->arena, Definition);
    definition->origin = (RuleOrigin){indexer->file, line};
    if (text_is(keyword, "rules")) {
        definition->kind = DEFINES_RULES;
        return index_block(indexer, definition, line) ? definition : NULL;
    }
    if (text_is(keyword, "let") || text_is(keyword, "shorthand")) {
        definition->kind = text_is(keyword, "let") ? DEFINES_LET : DEFINES_SHORTHAND;
        return index_name(indexer, definition, line) ? definition : NULL;
    }
    refuse(indexer, keyword,
           "expected 'rules', 'let' or 'shorthand'; what belongs to one is indented");
    return NULL;
}

static bool index_file(Indexer *indexer)
{
    Text rest = indexer->file->text;
    text_consume(&rest, "\xef\xbb\xbf");
    Text start = rest;
    Definition *open = NULL;
    while (rest.size > 0) {
        Text line = text_split(&rest, '\n');
        bool is_indented = line.size == 0 || is_space(line.data[0]) || line.data[0] == '#';
        if (is_indented && open) {
            open->origin.text = text_between(open->origin.text.data, line.data + line.size);
            continue;
        }
        Text content = text_trim(line);
        if (content.size == 0 || content.data[0] == '#')
            continue;
        if (!indexer->has_format) {
            if (!check_format(indexer, line))
                return false;
        } else if (!(open = index_definition(indexer, line))) {
            return false;
        }
    }
    return indexer->has_format || check_format(indexer, (Text){start.data, 0});
}

Rulebook *rulebook_open(Arena *arena, const LegalizerTarget *target, const Source *files,
                        Diagnostics *diagnostics)
{
    Rulebook *book = ARENA_NEW(arena, Rulebook);
    book->arena = arena;
    book->target = target;
    book->diagnostics = diagnostics;
    for (const Source *file = files; file->name; file++)
        if (!index_file(&(Indexer){.book = book, .file = file}))
            return NULL;
    return book;
}

// How closely the pattern fits the name; 0 if not at all.
static size_t closeness(Text pattern, Text name)
{
    if (!text_ends_with(pattern, "*"))
        return text_equal(pattern, name) ? SIZE_MAX : 0;
    Text prefix = {pattern.data, pattern.size - 1};
    bool fits = name.size >= prefix.size && text_equal(prefix, (Text){name.data, prefix.size});
    return fits ? pattern.size : 0;
}

static bool check_intrinsic(Rulebook *book, unsigned index)
{
    const IntrinsicRules *entry = &book->intrinsic_rules.items[index];
    Indexer indexer = {.book = book, .file = entry->block->origin.file};
    for (unsigned i = 0; i < index; i++)
        if (text_equal(book->intrinsic_rules.items[i].pattern, entry->pattern))
            return refuse(&indexer, entry->pattern, "%.*s has a block already",
                          TEXT_ARG(entry->pattern));
    if (text_ends_with(entry->pattern, "*") ||
        book->target->target->intrinsic_named(entry->pattern))
        return true;
    return refuse(&indexer, entry->pattern, "unknown intrinsic '%.*s'", TEXT_ARG(entry->pattern));
}

bool rulebook_check(Rulebook *book)
{
    for (unsigned i = 0; i < book->intrinsic_rules.count; i++)
        if (!check_intrinsic(book, i))
            return false;
    // A faulty shorthand would be reported for each of its users, so one fault ends the check.
    for (unsigned i = 0; i < book->blocks.count; i++)
        if (!compile_block(book, book->blocks.items[i]))
            return false;
    return true;
}

RuleList rules_for_query(Rulebook *book, const Query *query)
{
    Definition *block = query->opcode < FIRST_TARGET_OPCODE ? book->by_opcode[query->opcode] : NULL;
    if (query->intrinsic) {
        Text name = text_of(book->target->target->intrinsics[query->intrinsic].name);
        size_t best = 0;
        for (unsigned i = 0; i < book->intrinsic_rules.count; i++) {
            size_t fit = closeness(book->intrinsic_rules.items[i].pattern, name);
            if (fit > best) {
                best = fit;
                block = book->intrinsic_rules.items[i].block;
            }
        }
    }
    return block && compile_block(book, block) ? block->rules : (RuleList){0};
}
