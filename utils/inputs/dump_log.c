// Finds the dumps in a log.
#include "mir/support/map.h"
#include "utils/inputs/dump.h"
#include "utils/pipeline/files.h"

Text dump_take_line(Text *rest)
{
    Text line = text_trim(text_split(rest, '\n'));
    Text after = line;
    if (text_take_digits(&after).size > 0 && text_consume(&after, "B") &&
        (after.size == 0 || is_space(after.data[0])))
        return text_trim(after);
    return line;
}

// Markdown takes the '#' for a heading, so it may be lost.
static Text without_comment_sign(Text line)
{
    if (!text_consume(&line, "#"))
        text_consume(&line, ";");
    return text_trim(line);
}

static bool is_block_heading(Text line)
{
    return text_consume(&line, "bb.") && text_take_digits(&line).size > 0 &&
           text_ends_with(line, ":");
}

static bool is_mir(Text rest)
{
    while (rest.size > 0) {
        Text line = text_trim(text_split(&rest, '\n'));
        if (text_starts_with(line, "--- |") || text_starts_with(line, "name:") ||
            (!text_starts_with(line, "bb.") && text_contains(line, "body:")))
            return true;
    }
    return false;
}

// "*** IR Dump After Legalizer (legalizer) ***:" gives "legalizer".
static Text pass_of(Text heading)
{
    if (!text_consume(&heading, "*** IR Dump After "))
        return (Text){0};
    heading = text_trim(text_split(&heading, '*'));
    Text name = heading;
    while (text_contains(name, "("))
        text_split(&name, '(');
    return name.size < heading.size ? text_split(&name, ')') : heading;
}

typedef struct {
    Arena *arena;
    DumpLog log;
    Map firsts;
    Text pass;  // of the next dump
    Text *open; // the dump or module that the next line belongs to
} Reader;

static void begin_dump(Reader *r, Text heading, const char *start, unsigned line)
{
    size_t colon = heading.size;
    while (colon > 0 && heading.data[colon - 1] != ':')
        colon--;
    Dump dump = {{heading.data, colon > 0 ? colon - 1 : heading.size},
                 {heading.data + colon, colon > 0 ? heading.size - colon : 0},
                 r->pass,
                 {start, 0},
                 line,
                 r->log.dumps.count};
    const unsigned *first = map_get(&r->firsts, dump.function);
    if (first)
        dump.first = *first;
    else
        map_put(r->arena, &r->firsts, dump.function,
                arena_copy(r->arena, &dump.first, sizeof dump.first));
    VEC_PUSH(r->arena, &r->log.dumps, dump);
    r->open = &VEC_LAST(&r->log.dumps).text;
    r->pass = (Text){0};
}

DumpLog dump_log_read(Arena *arena, const Source *source)
{
    Reader r = {arena, {source}};
    Text rest = source->text;
    text_consume(&rest, BYTE_ORDER_MARK);
    if (is_mir(rest))
        return r.log;
    for (unsigned number = 1; rest.size > 0; number++) {
        const char *start = rest.data;
        Text line = dump_take_line(&rest);
        Text heading = without_comment_sign(line);
        if (text_consume(&heading, "Machine code for function ")) {
            begin_dump(&r, heading, rest.data, number);
            continue;
        }
        if (text_starts_with(heading, "*** ") || text_starts_with(heading, "End machine code") ||
            text_starts_with(line, "```")) {
            r.pass = pass_of(heading);
            r.open = NULL;
        } else if (text_starts_with(heading, "ModuleID = ") && r.log.dumps.count == 0) {
            r.open = &r.log.module;
            *r.open = (Text){start, 0};
        } else if (r.log.dumps.count == 0 && is_block_heading(line)) {
            begin_dump(&r, TEXT("pasted"), start, number - 1);
        }
        if (r.open)
            *r.open = text_between(r.open->data, rest.data);
    }
    return r.log;
}

bool dump_log_has_repeats(const DumpLog *log)
{
    for (unsigned i = 0; i < log->dumps.count; i++)
        if (log->dumps.items[i].first != i)
            return true;
    return false;
}
