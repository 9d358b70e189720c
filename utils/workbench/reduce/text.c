// Edits of what is not code: the header and the embedded IR.
#include "mir/support/map.h"
#include "utils/inputs/ir_names.h"
#include "utils/workbench/reduce/edits.h"

static void put_line(Buffer *out, Text line)
{
    put_text(out, line);
    put_char(out, '\n');
}

// Takes the IR's document off the front, and gives its lines.
static Text take_ir(Text *mir)
{
    if (!text_consume(mir, "--- |\n"))
        return (Text){0};
    Text ir = {mir->data, 0};
    while (mir->size > 0 && !text_is(text_split(mir, '\n'), "..."))
        ir = text_between(ir.data, mir->data);
    return ir;
}

// A line goes with all that is indented below it.
void drop_header_fields(Buffer *out, Text mir, Sites *sites)
{
    Text rest = mir;
    take_ir(&rest);
    put_text(out, text_between(mir.data, rest.data));
    size_t dropped_depth = SIZE_MAX;
    while (rest.size > 0 && !text_starts_with(rest, "body:")) {
        Text line = text_split(&rest, '\n');
        size_t depth = text_indentation(line);
        bool is_chosen =
            !text_is(line, "---") && !text_starts_with(line, "name:") && site_is_chosen(sites);
        if (depth > dropped_depth)
            continue;
        dropped_depth = is_chosen ? depth : SIZE_MAX;
        if (!is_chosen)
            put_line(out, line);
    }
    put_text(out, rest);
}

// A global, a type, a group of attributes or the like; of a function, only its first line.
typedef struct {
    Text line;
    bool is_definition;
    bool is_needed;
} Entity;

// The next of @a, %a, #0, !0 and $a. Empty at the end.
static Text take_reference(Text *rest)
{
    while (rest->size > 0 && !(*rest->data && strchr("@%#!$", *rest->data)))
        *rest = (Text){rest->data + 1, rest->size - 1};
    if (rest->size == 0)
        return *rest;
    const char *start = rest->data;
    *rest = (Text){rest->data + 1, rest->size - 1};
    take_ir_name(rest);
    return text_between(start, rest->data);
}

static Text name_of_entity(Text line)
{
    bool is_function = text_starts_with(line, "define") || text_starts_with(line, "declare");
    Text name = take_reference(&line);
    while (is_function && name.size > 0 && *name.data != '@')
        name = take_reference(&line);
    return name;
}

typedef VEC(Entity *) Entities;

static Entities read_entities(Arena *arena, Text ir, Map *by_name)
{
    Entities entities = {0};
    bool is_in_body = false;
    while (ir.size > 0) {
        Text line = text_trim(text_split(&ir, '\n'));
        if (is_in_body || line.size == 0 || *line.data == ';') {
            is_in_body &= !text_is(line, "}");
            continue;
        }
        Entity *entity = ARENA_NEW(arena, Entity);
        is_in_body = text_starts_with(line, "define") && text_ends_with(line, "{");
        *entity = (Entity){line, is_in_body, text_starts_with(line, "target triple")};
        VEC_PUSH(arena, &entities, entity);
        if (name_of_entity(line).size > 0)
            map_put(arena, by_name, name_of_entity(line), entity);
    }
    return entities;
}

// A definition's own metadata is debug information, which leads to all the rest.
static Text without_metadata(const Entity *entity)
{
    Text line = entity->line;
    if (!entity->is_definition)
        return line;
    size_t end = line.size - 1;
    for (size_t i = end; i-- > 0 && line.data[i] != ')';)
        end = line.data[i] == '!' ? i : end;
    return (Text){line.data, end};
}

static void mark_needed(Arena *arena, const Map *by_name, Text start)
{
    VEC(Text) work = {0};
    VEC_PUSH(arena, &work, start);
    while (work.count > 0) {
        for (Text rest = VEC_POP(&work); rest.size > 0;) {
            Entity *entity = map_get(by_name, take_reference(&rest));
            if (entity && !entity->is_needed) {
                entity->is_needed = true;
                VEC_PUSH(arena, &work, without_metadata(entity));
            }
        }
    }
}

static Text function_name(Text document)
{
    while (document.size > 0 && !text_consume(&document, "name:"))
        text_split(&document, '\n');
    Text name = text_trim(text_split(&document, '\n'));
    return text_consume(&name, "'") ? text_split(&name, '\'') : name;
}

static bool is_named(Text definition, Text name)
{
    Text own = name_of_entity(definition);
    text_consume(&own, "@");
    return text_equal(text_consume(&own, "\"") ? text_split(&own, '"') : own, name);
}

// Of what a definition's first line has, a declaration takes neither a linkage nor all that follows
// the parameters.
static void put_declaration(Buffer *out, Text line)
{
    static const char *const linkages[] = {"private ", "internal ",    "available_externally ",
                                           "weak ",    "weak_odr ",    "linkonce ",
                                           "common ",  "linkonce_odr "};
    Text name = name_of_entity(line);
    const char *end = name.data + name.size;
    for (int depth = 0; end < line.data + line.size;) {
        depth += (*end == '(') - (*end == ')');
        if (*end++ == ')' && depth == 0)
            break;
    }
    line = text_between(line.data, end);
    text_consume(&line, "define ");
    for (size_t i = 0; i < COUNT_OF(linkages); i++)
        text_consume(&line, linkages[i]);
    put_format(out, "  declare %.*s\n", TEXT_ARG(line));
}

void put_with_one_definition(Buffer *out, Text mir)
{
    Text ir = take_ir(&mir);
    Text name = function_name(mir);
    put_string(out, ir.size > 0 ? "--- |\n" : "");
    bool is_in_other = false;
    for (Text rest = ir; rest.size > 0;) {
        Text line = text_split(&rest, '\n');
        Text words = text_trim(line);
        if (text_starts_with(words, "define ") && !is_named(words, name)) {
            put_declaration(out, words);
            is_in_other = true;
        }
        if (!is_in_other)
            put_line(out, line);
        else if (text_is(words, "}") ||
                 (text_starts_with(words, "define ") && text_ends_with(words, "}")))
            is_in_other = false;
    }
    put_string(out, ir.size > 0 ? "...\n" : "");
    put_text(out, mir);
}

static void put_needed_ir(Buffer *out, Text ir, Text document)
{
    Arena arena = {0};
    Map by_name = {0};
    Entities entities = read_entities(&arena, ir, &by_name);
    Text name = function_name(document);
    mark_needed(&arena, &by_name, document);
    mark_needed(&arena, &by_name,
                text_format(&arena, "@%.*s @\"%.*s\"", TEXT_ARG(name), TEXT_ARG(name)));
    put_string(out, "--- |\n");
    for (unsigned i = 0; i < entities.count; i++)
        if (entities.items[i]->is_needed)
            put_format(out, "  %.*s%s\n", TEXT_ARG(without_metadata(entities.items[i])),
                       entities.items[i]->is_definition ? "{ unreachable }" : "");
    put_string(out, "...\n");
    arena_release(&arena);
}

static void put_without_attributes(Buffer *out, Text ir, Sites *sites)
{
    put_string(out, "--- |\n");
    while (ir.size > 0) {
        Text line = text_split(&ir, '\n');
        if (!text_starts_with(text_trim(line), "attributes #")) {
            put_line(out, line);
            continue;
        }
        put_format(out, "%.*s{ nounwind", TEXT_ARG(text_split(&line, '{')));
        while (line.size > 0) {
            Text word = text_split(&line, ' ');
            if (word.size > 0 && !text_is(word, "nounwind") &&
                (text_is(word, "}") || !site_is_chosen(sites)))
                put_format(out, " %.*s", TEXT_ARG(word));
        }
        put_char(out, '\n');
    }
    put_string(out, "...\n");
}

// The sites are all of it, what is not needed, and then each attribute.
void drop_ir(Buffer *out, Text mir, Sites *sites)
{
    Text ir = take_ir(&mir);
    if (ir.size > 0 && !site_is_chosen(sites)) {
        if (site_is_chosen(sites))
            put_needed_ir(out, ir, mir);
        else
            put_without_attributes(out, ir, sites);
    }
    put_text(out, mir);
}
