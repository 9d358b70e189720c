// Turns libyaml's events into a tree whose nodes know their place in the file.
#include "mir/text/yaml/tree.h"

#include "mir/core/limits.h"

#include <yaml.h>

typedef struct {
    Arena *arena;
    const Source *source;
    Diagnostics *diagnostics;
    yaml_parser_t parser;
    Text input; // the text without the hole
    size_t text_offset;
    Text hole;
    // libyaml counts characters. This is the last such count that was turned into bytes.
    size_t known_index;
    size_t known_byte;
    bool is_ascii;
    YamlNode *open[MAX_NESTING];
    unsigned depth;
    YamlNode *root;
} TreeReader;

static size_t offset_of_byte(const TreeReader *reader, size_t byte)
{
    size_t offset = reader->text_offset + byte;
    bool is_past_hole =
        reader->hole.size > 0 && reader->source->text.data + offset >= reader->hole.data;
    return is_past_hole ? offset + reader->hole.size : offset;
}

static size_t offset_of_mark(TreeReader *reader, yaml_mark_t mark)
{
    if (reader->is_ascii)
        return offset_of_byte(reader, mark.index);
    if (mark.index < reader->known_index)
        reader->known_index = reader->known_byte = 0;
    size_t byte = reader->known_byte;
    size_t index = reader->known_index;
    for (; index < mark.index && byte < reader->input.size; index++) {
        byte++;
        while (byte < reader->input.size && (reader->input.data[byte] & 0xc0) == 0x80)
            byte++;
    }
    reader->known_index = index;
    reader->known_byte = byte;
    return offset_of_byte(reader, byte);
}

static bool report(TreeReader *reader, size_t offset, const char *problem, const char *context)
{
    diagnose_at(reader->diagnostics, SEVERITY_ERROR, reader->source, offset, "%s%s%s",
                problem ? problem : "cannot read this YAML", context ? " " : "",
                context ? context : "");
    return false;
}

static bool report_parser_error(TreeReader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    size_t offset = parser->error == YAML_READER_ERROR
                        ? offset_of_byte(reader, parser->problem_offset)
                        : offset_of_mark(reader, parser->problem_mark);
    return report(reader, offset, parser->problem, parser->context);
}

static Text scalar_text(const TreeReader *reader, const yaml_event_t *event, size_t offset)
{
    Text value = {(const char *)event->data.scalar.value, event->data.scalar.length};
    Text file = reader->source->text;
    offset += event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (offset + value.size <= file.size && memcmp(file.data + offset, value.data, value.size) == 0)
        return (Text){file.data + offset, value.size};
    return text_copy(reader->arena, value);
}

static bool add_node(TreeReader *reader, const yaml_event_t *event, YamlKind kind)
{
    YamlNode *node = ARENA_NEW(reader->arena, YamlNode);
    node->kind = kind;
    node->offset = offset_of_mark(reader, event->start_mark);
    if (reader->depth > 0)
        VEC_PUSH(reader->arena, &reader->open[reader->depth - 1]->children, node);
    else if (!reader->root)
        reader->root = node;

    if (kind == YAML_KIND_SCALAR)
        node->text = scalar_text(reader, event, node->offset);
    else if (reader->depth == MAX_NESTING)
        return report(reader, node->offset, "this is nested too deeply", NULL);
    else
        reader->open[reader->depth++] = node;
    return true;
}

static bool take_event(TreeReader *reader, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return add_node(reader, event, YAML_KIND_SCALAR);
    case YAML_SEQUENCE_START_EVENT:
        return add_node(reader, event, YAML_KIND_SEQUENCE);
    case YAML_MAPPING_START_EVENT:
        return add_node(reader, event, YAML_KIND_MAPPING);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        reader->depth--;
        return true;
    case YAML_ALIAS_EVENT:
        return report(reader, offset_of_mark(reader, event->start_mark), "MIR has no YAML aliases",
                      NULL);
    default:
        return true;
    }
}

static bool take_events(TreeReader *reader)
{
    for (;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&reader->parser, &event))
            return report_parser_error(reader);
        bool is_last = event.type == YAML_STREAM_END_EVENT;
        bool is_taken = take_event(reader, &event);
        yaml_event_delete(&event);
        if (is_last || !is_taken)
            return is_taken;
    }
}

// Reads up to a word past the end.
static bool is_ascii(const char *bytes, size_t size)
{
    uint64_t seen = 0;
    for (uint64_t i = 0, word = 0; i < size; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        seen |= word;
    }
    return (seen & UINT64_C(0x8080808080808080)) == 0;
}

// libyaml refuses a tab before a key or an item. llc counts it as one column.
static void untab_indentation(char *bytes, size_t size)
{
    if (!memchr(bytes, '\t', size))
        return;
    bool is_indentation = true;
    for (char *at = bytes; at < bytes + size; at++) {
        if (*at == '\t' && is_indentation)
            *at = ' ';
        is_indentation = *at == '\n' || (is_indentation && (*at == ' ' || *at == '-'));
    }
}

// With a word of zeros behind it.
static Text without_hole(Arena *arena, Text text, Text hole)
{
    size_t size = text.size - hole.size;
    Buffer copy = {arena_alloc(arena, size + sizeof(uint64_t)), 0, size};
    const char *end = text_end(text);
    const char *start = hole.size > 0 ? hole.data : end;
    put_text(&copy, text_between(text.data, start));
    put_text(&copy, text_between(start + hole.size, end));
    untab_indentation(copy.data, size);
    return buffer_text(&copy);
}

const YamlNode *yaml_tree_read(Arena *arena, const Source *source, Text text, Text hole,
                               Diagnostics *diagnostics)
{
    Text input = without_hole(arena, text, hole);
    TreeReader reader = {.arena = arena,
                         .source = source,
                         .diagnostics = diagnostics,
                         .input = input,
                         .text_offset = (size_t)(text.data - source->text.data),
                         .hole = hole,
                         .is_ascii = is_ascii(input.data, input.size)};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)input.data, input.size);
    bool is_read = take_events(&reader);
    yaml_parser_delete(&reader.parser);
    if (is_read && !reader.root)
        report(&reader, reader.text_offset, "expected a YAML mapping", NULL);
    return is_read ? reader.root : NULL;
}

const YamlNode *yaml_tree_find(const YamlNode *mapping, const char *key)
{
    if (mapping->kind != YAML_KIND_MAPPING)
        return NULL;
    for (uint32_t i = 0; i + 1 < mapping->children.count; i += 2)
        if (text_is(mapping->children.items[i]->text, key))
            return mapping->children.items[i + 1];
    return NULL;
}
