// The layout has bare words, single quotes without escapes, and an indentation of two.
#include "mir/text/yaml/layout.h"

#include "mir/text/scanner.h"

enum { MAX_DEPTH = 6, STEP = 2 };

typedef struct {
    Arena *arena;
    const char *file;
    Text rest;
    RegisterRows *rows;
    bool is_at_body;
} LayoutReader;

static char peek(const LayoutReader *r, size_t ahead)
{
    return (char)(ahead < r->rest.size ? r->rest.data[ahead] : '\0');
}

static Text take(LayoutReader *r, size_t size)
{
    Text taken = {r->rest.data, size};
    r->rest = (Text){r->rest.data + size, r->rest.size - size};
    return taken;
}

static size_t count_spaces(const LayoutReader *r)
{
    size_t count = 0;
    while (peek(r, count) == ' ')
        count++;
    return count;
}

// Empty where there is none. A sign may only start a number.
static Text take_word(LayoutReader *r)
{
    size_t size = 0;
    if (peek(r, 0) == '-' && !is_digit(peek(r, 1)))
        return (Text){0};
    while (char_is(peek(r, size), CHAR_WORD))
        size++;
    return take(r, size);
}

static YamlNode *open_node(const LayoutReader *r, YamlKind kind)
{
    YamlNode *node = ARENA_NEW(r->arena, YamlNode);
    node->kind = kind;
    node->offset = (size_t)(r->rest.data - r->file);
    return node;
}

static bool add_child(const LayoutReader *r, YamlNode *parent, const YamlNode *child)
{
    VEC_PUSH(r->arena, &parent->children, child);
    return child != NULL;
}

static const YamlNode *read_word(LayoutReader *r)
{
    YamlNode *node = open_node(r, YAML_KIND_SCALAR);
    node->text = take_word(r);
    return node->text.size > 0 ? node : NULL;
}

static const YamlNode *read_quoted(LayoutReader *r)
{
    YamlNode *node = open_node(r, YAML_KIND_SCALAR);
    size_t size = 0;
    take(r, 1);
    while (peek(r, size) >= ' ' && peek(r, size) <= '~' && peek(r, size) != '\'')
        size++;
    node->text = take(r, size);
    return text_consume(&r->rest, "'") ? node : NULL;
}

// Within brackets, a line may end wherever a space stands.
static void skip_flow_spaces(LayoutReader *r)
{
    while (peek(r, 0) == ' ' || peek(r, 0) == '\n')
        take(r, 1);
}

static const YamlNode *read_value(LayoutReader *r, unsigned depth);

static const YamlNode *read_flow(LayoutReader *r, YamlKind kind, char closer, unsigned depth)
{
    YamlNode *node = open_node(r, kind);
    take(r, 1);
    for (skip_flow_spaces(r); peek(r, 0) != closer; skip_flow_spaces(r)) {
        if (node->children.count > 0 && !text_consume(&r->rest, ", "))
            return NULL;
        skip_flow_spaces(r);
        if (kind == YAML_KIND_MAPPING &&
            !(add_child(r, node, read_word(r)) && text_consume(&r->rest, ": ")))
            return NULL;
        if (!add_child(r, node, read_value(r, depth + 1)))
            return NULL;
    }
    take(r, 1);
    return node;
}

static const YamlNode *read_value(LayoutReader *r, unsigned depth)
{
    if (peek(r, 0) == '{' && depth < MAX_DEPTH)
        return read_flow(r, YAML_KIND_MAPPING, '}', depth);
    if (peek(r, 0) == '[' && depth < MAX_DEPTH)
        return read_flow(r, YAML_KIND_SEQUENCE, ']', depth);
    return peek(r, 0) == '\'' ? read_quoted(r) : read_word(r);
}

static const YamlNode *read_line_value(LayoutReader *r)
{
    const YamlNode *value = read_value(r, 0);
    return value && text_consume(&r->rest, "\n") ? value : NULL;
}

static bool take_register_row(LayoutReader *r)
{
    Text start = r->rest;
    RegisterRow row = {0};
    if (text_consume(&r->rest, "  - { id: "))
        row.id = take_word(r);
    if (row.id.size > 0 && text_consume(&r->rest, ", class: "))
        row.constraint = take_word(r);
    if (row.constraint.size == 0 ||
        !text_consume(&r->rest, ", preferred-register: '', flags: [  ] }\n")) {
        r->rest = start;
        return false;
    }
    VEC_PUSH(r->arena, r->rows, row);
    return true;
}

static const YamlNode *read_list(LayoutReader *r, size_t indent, bool holds_registers)
{
    YamlNode *list = open_node(r, YAML_KIND_SEQUENCE);
    list->offset += indent;
    while (holds_registers && take_register_row(r))
        continue;
    while (count_spaces(r) == indent) {
        take(r, indent);
        if (!text_consume(&r->rest, "- ") || !add_child(r, list, read_line_value(r)))
            return NULL;
    }
    return list;
}

static const YamlNode *read_mapping(LayoutReader *r, size_t indent);

// From after the colon.
static const YamlNode *read_entry(LayoutReader *r, Text key, size_t indent)
{
    if (text_consume(&r->rest, "\n")) {
        size_t inner = indent + STEP;
        if (count_spaces(r) != inner || inner > (size_t)STEP * MAX_DEPTH)
            return NULL;
        return peek(r, inner) == '-' ? read_list(r, inner, indent == 0 && text_is(key, "registers"))
                                     : read_mapping(r, inner);
    }
    if (take(r, count_spaces(r)).size == 0)
        return NULL;
    if (indent > 0 || !text_is(key, "body"))
        return read_line_value(r);
    const YamlNode *body = open_node(r, YAML_KIND_SCALAR);
    r->is_at_body = text_consume(&r->rest, "|\n");
    return r->is_at_body ? body : NULL;
}

static const YamlNode *read_mapping(LayoutReader *r, size_t indent)
{
    YamlNode *mapping = open_node(r, YAML_KIND_MAPPING);
    mapping->offset += indent;
    while (!r->is_at_body && count_spaces(r) == indent) {
        take(r, indent);
        const YamlNode *key = read_word(r);
        if (!add_child(r, mapping, key) || !text_consume(&r->rest, ":") ||
            !add_child(r, mapping, read_entry(r, key->text, indent)))
            return NULL;
    }
    return mapping;
}

const YamlNode *layout_read(Arena *arena, const Source *source, Text *rest, RegisterRows *rows)
{
    LayoutReader r = {arena, source->text.data, *rest, rows};
    const YamlNode *header = read_mapping(&r, 0);
    *rest = r.rest;
    return r.is_at_body ? header : NULL;
}
