// Writes dumps as MIR: a header for each from its heading, and IR that declares what they name.
#include "mir/support/map.h"
#include "utils/inputs/dump.h"
#include "utils/inputs/ir_names.h"

typedef struct {
    Arena *arena;
    const DumpLog *log;
    Buffer text;
    size_t numbered; // how much of the text has line numbers
    VEC(uint32_t) lines;
} Writer;

// What was written since the last call comes from this line of the log.
static void number_lines(Writer *w, unsigned line)
{
    for (; w->numbered < w->text.size; w->numbered++)
        if (w->text.data[w->numbered] == '\n')
            VEC_PUSH(w->arena, &w->lines, line);
}

// The digits after `key`, with their sign; empty if the key is not there.
static Text number_after(Text line, const char *key)
{
    while (line.size > 0 && !text_consume(&line, key))
        line = (Text){line.data + 1, line.size - 1};
    text_consume(&line, "+");
    const char *start = line.data;
    text_consume(&line, "-");
    return text_take_digits(&line).size > 0 ? text_between(start, line.data) : (Text){0};
}

static Text or_zero(Text number)
{
    return number.size > 0 ? number : TEXT("0");
}

// "fi#-2: size=4, align=4, fixed, at location [SP+4]". Fixed ones are numbered from the lowest.
static void put_frame_objects(Buffer *out, const Dump *dump, bool are_fixed)
{
    put_string(out, are_fixed ? "fixedStack: [ " : "stack: [ ");
    unsigned id = 0;
    for (Text rest = dump->text; rest.size > 0;) {
        Text line = dump_take_line(&rest);
        if (!text_starts_with(line, "fi#") || text_starts_with(line, "fi#-") != are_fixed)
            continue;
        id++;
        if (text_contains(line, "dead"))
            continue;
        put_format(out, "{ id: %u, alignment: %.*s, offset: %.*s, ", id - 1,
                   TEXT_ARG(or_zero(number_after(line, "align="))),
                   TEXT_ARG(or_zero(number_after(line, "[SP"))));
        if (text_contains(line, "variable sized"))
            put_string(out, "type: variable-sized }, ");
        else
            put_format(out, "size: %.*s }, ", TEXT_ARG(or_zero(number_after(line, "size="))));
    }
    put_string(out, "]\n");
}

// A register that no instruction mentions would have no class.
static void put_live_ins(Writer *w, const Dump *dump)
{
    put_string(&w->text, "liveins: [ ");
    for (Text rest = dump_live_ins(dump); rest.size > 0;) {
        Text entry = text_trim(text_split(&rest, ','));
        Text reg = text_split(&entry, ' ');
        put_format(&w->text, "{ reg: '%.*s'", TEXT_ARG(reg));
        if (text_consume(&entry, "in ") &&
            text_contains(dump->text, text_format(w->arena, "%.*s:", TEXT_ARG(entry)).data))
            put_format(&w->text, ", virtual-reg: '%.*s'", TEXT_ARG(entry));
        put_string(&w->text, " }, ");
    }
    put_string(&w->text, "]\n");
}

static void put_quoted(Buffer *out, Text text)
{
    put_char(out, '\'');
    for (size_t i = 0; i < text.size; i++)
        put_repeated(out, text.data[i], text.data[i] == '\'' ? 2 : 1);
    put_char(out, '\'');
}

static void put_header(Writer *w, const Dump *dump)
{
    static const char *const properties[][2] = {{"TracksLiveness", "tracksRegLiveness"},
                                                {"Legalized", "legalized"},
                                                {"RegBankSelected", "regBankSelected"},
                                                {"Selected", "selected"},
                                                {"FailedISel", "failedISel"}};
    put_string(&w->text, "---\nname: ");
    put_quoted(&w->text, dump->function);
    put_char(&w->text, '\n');
    for (Text rest = dump->properties; rest.size > 0;) {
        Text word = text_trim(text_split(&rest, ','));
        for (size_t i = 0; i < COUNT_OF(properties); i++)
            if (text_is(word, properties[i][0]))
                put_format(&w->text, "%s: true\n", properties[i][1]);
    }
    put_live_ins(w, dump);
    put_frame_objects(&w->text, dump, true);
    put_frame_objects(&w->text, dump, false);
    put_dump_function_info(&w->text, &w->log->dumps.items[dump->first]);
    put_string(&w->text, "body: |\n");
}

static void put_document(Writer *w, const Dump *dump)
{
    put_header(w, dump);
    number_lines(w, dump->line);
    bool is_in_body = false;
    unsigned number = dump->line;
    for (Text rest = dump->text; rest.size > 0; number_lines(w, number)) {
        Text line = dump_take_line(&rest);
        number++;
        is_in_body |= text_starts_with(line, "bb.");
        if (!is_in_body || line.size == 0 || *line.data == ';' || text_starts_with(line, "DBG_"))
            continue;
        put_string(&w->text, text_starts_with(line, "bb.") ? "  " : "    ");
        put_dump_line(&w->text, line);
        put_char(&w->text, '\n');
    }
    put_string(&w->text, "...\n");
}

// The line tells a global's address space, but not its size.
static void put_globals_of(Writer *w, Text line, Map *declared)
{
    Text space = number_after(line, text_contains(line, "G_GLOBAL_VALUE") ? "(p" : "addrspace ");
    Text rest = line;
    for (Text before = text_split(&rest, '@'); rest.size > 0; before = text_split(&rest, '@')) {
        Text name = take_ir_name(&rest);
        if (text_ends_with(before, "intrinsic(") || name.size == 0 || map_get(declared, name))
            continue;
        map_put(w->arena, declared, name, w);
        if (space.size == 0 || text_is(space, "0"))
            put_format(&w->text, "  declare void @%.*s()\n", TEXT_ARG(name));
        else
            put_format(&w->text, "  @%.*s = %saddrspace(%.*s) global [64 x i32]%s\n",
                       TEXT_ARG(name), text_is(space, "3") ? "internal " : "external ",
                       TEXT_ARG(space), text_is(space, "3") ? " poison" : "");
    }
}

static void put_definition(Writer *w, const Dump *dump)
{
    put_format(&w->text, "  define %svoid @\"", dump_calling_convention(dump));
    for (size_t i = 0; i < dump->function.size; i++) {
        unsigned char c = (unsigned char)dump->function.data[i];
        put_format(&w->text, c == '"' || c == '\\' || c < ' ' ? "\\%02X" : "%c", c);
    }
    put_string(&w->text, "\"() { unreachable }\n");
}

typedef VEC(const Dump *) Dumps;

static void put_ir(Writer *w, Dumps dumps)
{
    put_string(&w->text, "--- |\n");
    for (Text rest = w->log->module; rest.size > 0;) {
        Text line = text_split(&rest, '\n');
        put_format(&w->text, "  %.*s\n", TEXT_ARG(line));
    }
    Map declared = {0};
    for (unsigned i = 0; w->log->module.size == 0 && i < dumps.count; i++) {
        map_put(w->arena, &declared, dumps.items[i]->function, w);
        put_definition(w, &w->log->dumps.items[dumps.items[i]->first]);
    }
    for (unsigned i = 0; w->log->module.size == 0 && i < dumps.count; i++)
        for (Text rest = dumps.items[i]->text; rest.size > 0;)
            put_globals_of(w, dump_take_line(&rest), &declared);
    put_string(&w->text, "...\n");
    number_lines(w, dumps.items[0]->line);
}

static const Source *as_mir(Arena *arena, const DumpLog *log, Dumps dumps)
{
    Writer w = {arena, log};
    put_ir(&w, dumps);
    for (unsigned i = 0; i < dumps.count; i++)
        put_document(&w, dumps.items[i]);
    number_lines(&w, VEC_LAST(&w.lines));
    Source *source = ARENA_NEW(arena, Source);
    *source =
        (Source){log->source->name, buffer_keep(arena, &w.text), .line_numbers = w.lines.items};
    return source;
}

const Source *dump_as_mir(Arena *arena, const DumpLog *log, unsigned index)
{
    return as_mir(arena, log, (Dumps){(const Dump *[]){&log->dumps.items[index]}, 1});
}

const Source *first_dumps_as_mir(Arena *arena, const DumpLog *log)
{
    Dumps firsts = {0};
    for (unsigned i = 0; i < log->dumps.count; i++)
        if (log->dumps.items[i].first == i)
            VEC_PUSH(arena, &firsts, &log->dumps.items[i]);
    return as_mir(arena, log, firsts);
}
