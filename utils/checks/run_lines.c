// Reads RUN lines, with the substitutions that the test defines for them.
#include "utils/checks/run_lines.h"

#include "mir/support/map.h"
#include "utils/checks/shell.h"

// Definitions that refer to each other in a circle reach one of these.
enum { MAX_SUBSTITUTION_DEPTH = 16, MAX_SUBSTITUTIONS = 1000 };

typedef enum { DIRECTIVE_RUN, DIRECTIVE_DEFINE, DIRECTIVE_REDEFINE, DIRECTIVE_COUNT } Directive;

typedef struct {
    Arena *arena;
    const Source *source;
    Diagnostics *diagnostics;
    RunLines *runs;
    Map definitions;             // a Text for each "%{name}"
    size_t offset;               // of the directive that is being read
    unsigned substitution_count; // in it
    Text unknown;                // a name in it that cannot be substituted
    RunLines passed_over;
} Reader;

static Text word_at(const Stage *stage, uint32_t index)
{
    return text_of(index < stage->words.count ? stage->words.items[index] : "");
}

// How many of its words name llc; 0 for another program.
static uint32_t llc_word_count(const Stage *stage)
{
    Text program = word_at(stage, 0);
    if (text_is(program, "mirlab") && text_is(word_at(stage, 1), "llc"))
        return 2;
    return text_is(program, "llc") || text_is(program, "mirlab-llc") ||
           text_starts_with(program, "llc-");
}

// The value, if word `*index` is this option. It may be the next word.
static const char *option_value(const Stage *stage, uint32_t *index, const char *name)
{
    Text word = word_at(stage, *index);
    if (!text_consume(&word, "--") && !text_consume(&word, "-"))
        return NULL;
    if (text_is(word, name))
        return word_at(stage, ++*index).data;
    return text_consume(&word, name) && text_consume(&word, "=") ? word.data : NULL;
}

static bool has_word(const Stage *stage, const char *word)
{
    for (uint32_t i = 0; i < stage->words.count; i++)
        if (text_is(word_at(stage, i), word))
            return true;
    return false;
}

static bool prints_mir(const Stage *llc)
{
    for (uint32_t i = 0; i < llc->words.count; i++) {
        const char *value = option_value(llc, &i, "o");
        if (value && strcmp(value, "-") != 0)
            return false;
    }
    return !llc->hides_output && !has_word(llc, "-filetype=null");
}

static void read_check_options(Arena *arena, const Stage *check, RunLine *run)
{
    for (uint32_t i = 1; i < check->words.count; i++) {
        run->allows_unused_prefixes |= text_contains(word_at(check, i), "-allow-unused-prefixes");
        const char *value = option_value(check, &i, "check-prefixes");
        if (!value)
            value = option_value(check, &i, "check-prefix");
        for (Text list = text_of(value ? value : ""); list.size > 0;)
            VEC_PUSH(arena, &run->prefixes, text_copy(arena, text_split(&list, ',')).data);
    }
    if (run->prefixes.count == 0)
        VEC_PUSH(arena, &run->prefixes, "CHECK");
}

static bool has_substitution(const Stage *llc)
{
    for (uint32_t i = 0; i < llc->words.count; i++)
        if (text_starts_with(word_at(llc, i), "%") && !text_is(word_at(llc, i), "%s"))
            return true;
    return false;
}

// Why the line cannot be followed; NULL if it can.
static const char *obstacle(const ShellLine *line, const Stage *llc)
{
    if (line->needs_shell || line->stages.count > 2 || llc_word_count(llc) == 0)
        return "only a shell could run it";
    if (llc->input ? strcmp(llc->input, "%s") != 0 : !has_word(llc, "%s"))
        return "llc does not read the test itself";
    return has_substitution(llc) ? "only lit knows what llc's arguments stand for" : NULL;
}

static void add_run(Reader *reader, const ShellLine *line, const Stage *llc)
{
    uint32_t skipped = llc_word_count(llc);
    RunLine run = {reader->offset,
                   {llc->words.items + skipped, llc->words.count - skipped},
                   .reads_standard_input = llc->input != NULL};
    read_check_options(reader->arena, &VEC_LAST(&line->stages), &run);
    const char *why_not = obstacle(line, llc);
    if (reader->unknown.size > 0) {
        diagnose_at(reader->diagnostics, SEVERITY_ERROR, reader->source, run.offset,
                    "cannot follow this RUN line: %.*s %s", TEXT_ARG(reader->unknown),
                    map_get(&reader->definitions, reader->unknown) ? "expands without end"
                                                                   : "has no DEFINE above it");
    } else if (why_not) {
        diagnose_at(reader->diagnostics, SEVERITY_WARNING, reader->source, run.offset,
                    "this RUN line is passed over: %s", why_not);
        VEC_PUSH(reader->arena, &reader->passed_over, run);
    } else if (reader->runs->count == MAX_RUNS) {
        diagnose_at(reader->diagnostics, SEVERITY_ERROR, reader->source, run.offset,
                    "a test may have no more than %d RUN lines with checks", MAX_RUNS);
    } else {
        VEC_PUSH(reader->arena, reader->runs, run);
    }
}

// "%{name}", if the text begins with one. The braces of lit's `%if` have a space after them.
static Text substitution_at(Text text)
{
    if (!text_starts_with(text, "%{"))
        return (Text){0};
    size_t size = 2;
    while (size < text.size && !strchr("} \t", text.data[size]))
        size++;
    return (Text){text.data, size < text.size && text.data[size] == '}' ? size + 1 : 0};
}

static void put_substituted(Buffer *out, Reader *reader, Text text, unsigned depth)
{
    while (text.size > 0) {
        Text name = substitution_at(text);
        const Text *value = name.size > 0 ? map_get(&reader->definitions, name) : NULL;
        Text taken = {text.data, name.size > 0 ? name.size : 1};
        if (value && depth < MAX_SUBSTITUTION_DEPTH &&
            ++reader->substitution_count <= MAX_SUBSTITUTIONS) {
            put_substituted(out, reader, *value, depth + 1);
        } else {
            put_text(out, taken);
            reader->unknown = name.size > 0 ? name : reader->unknown;
        }
        text = (Text){text.data + taken.size, text.size - taken.size};
    }
}

static void read_command(Reader *reader, Text written)
{
    Buffer command = {0};
    reader->substitution_count = reader->unknown.size = 0;
    put_substituted(&command, reader, written, 0);
    ShellLine line = shell_line_read(reader->arena, buffer_text(&command));
    buffer_release(&command);
    const Stage *check = &VEC_LAST(&line.stages);
    const Stage *llc = line.stages.items;
    while (llc < check && llc_word_count(llc) == 0 && !text_starts_with(word_at(llc, 0), "%"))
        llc++;
    if (llc < check && text_starts_with(word_at(check, 0), "FileCheck") && prints_mir(llc) &&
        has_word(check, "%s"))
        add_run(reader, &line, llc);
}

static void read_definition(Reader *reader, Text rest)
{
    Text name = text_trim(text_split(&rest, '='));
    rest = text_trim(rest);
    map_put(reader->arena, &reader->definitions, name,
            arena_copy(reader->arena, &rest, sizeof rest));
}

// Whether the text before a colon ends in a comment's mark and this keyword.
static bool ends_in_directive(Text before, const char *keyword)
{
    if (!text_ends_with(before, keyword))
        return false;
    before.size -= strlen(keyword);
    while (text_ends_with(before, " ") || text_ends_with(before, "\t"))
        before.size--;
    return text_ends_with(before, "#") || text_ends_with(before, ";");
}

// Moves to the next directive that begins a comment, and gives the rest of its line.
static bool next_directive(Text *rest, Directive *directive, Text *argument)
{
    static const char *const keywords[] = {"RUN", "DEFINE", "REDEFINE"};
    const char *start = rest->data;
    const char *end = rest->data + rest->size;
    for (const char *at = start; (at = memchr(at, ':', (size_t)(end - at))); at++) {
        if (at == start || (at[-1] != 'N' && at[-1] != 'E'))
            continue;
        for (*directive = 0; *directive < DIRECTIVE_COUNT; ++*directive) {
            if (ends_in_directive(text_between(start, at), keywords[*directive])) {
                *rest = text_between(at + 1, end);
                *argument = text_trim(text_split(rest, '\n'));
                return true;
            }
        }
    }
    return false;
}

static bool has_prefix(const RunLines *runs, const char *prefix)
{
    for (uint32_t i = 0; i < runs->count; i++)
        for (uint32_t k = 0; k < runs->items[i].prefixes.count; k++)
            if (strcmp(runs->items[i].prefixes.items[k], prefix) == 0)
                return true;
    return false;
}

static void report_passed_over(const Reader *reader)
{
    for (uint32_t i = 0; i < reader->passed_over.count; i++) {
        const RunLine *run = &reader->passed_over.items[i];
        for (uint32_t k = 0; k < run->prefixes.count; k++)
            if (has_prefix(reader->runs, run->prefixes.items[k]))
                diagnose_at(reader->diagnostics, SEVERITY_WARNING, reader->source, run->offset,
                            "the checks under %s are written for other RUN lines, and may not "
                            "hold for this one",
                            run->prefixes.items[k]);
    }
    if (reader->passed_over.count > 0 && reader->runs->count == 0)
        diagnose(reader->diagnostics, SEVERITY_ERROR,
                 "%s: no RUN line has the form 'llc ... %%s | FileCheck ... %%s'",
                 reader->source->name);
}

void run_lines_read(Arena *arena, const Source *source, RunLines *runs, Diagnostics *diagnostics)
{
    Reader reader = {arena, source, diagnostics, runs};
    Text rest = source->text;
    Directive directive;
    for (Text part; next_directive(&rest, &directive, &part);) {
        reader.offset = (size_t)(part.data - source->text.data);
        Buffer joined = {0};
        put_text(&joined, part);
        for (Directive next; text_ends_with(part, "\\") && next_directive(&rest, &next, &part);) {
            joined.data[joined.size - 1] = ' ';
            put_text(&joined, part);
        }
        (directive == DIRECTIVE_RUN ? read_command : read_definition)(&reader,
                                                                      buffer_keep(arena, &joined));
    }
    report_passed_over(&reader);
}

void put_run_numbers(Buffer *out, const Source *source, const RunLines *runs, RunSet set)
{
    for (uint32_t i = 0; i < runs->count; i++) {
        if (!(set & run_bit(i)))
            continue;
        set &= ~run_bit(i);
        put_unsigned(out, source_position(source, runs->items[i].offset).line);
        if (set)
            put_string(out, set & (set - 1) ? ", " : " and ");
    }
}
