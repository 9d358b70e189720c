// Typed access to a header's YAML.
#include "mir/text/parse/mapping.h"

#include "mir/support/bits.h"

enum { MAX_KEYS = 64 };

void node_fail(const Parser *parser, const YamlNode *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_at_list(parser->in.diagnostics, SEVERITY_ERROR, parser->in.source, node->offset,
                     format, arguments);
    va_end(arguments);
    longjmp(*parser->in.escape, 1);
}

static bool is_empty_scalar(const YamlNode *node)
{
    return node->kind == YAML_KIND_SCALAR && node->text.size == 0;
}

// llc takes these for an empty list, but not for an empty mapping.
static bool is_null(const YamlNode *node)
{
    return text_is(node->text, "~") || text_is(node->text, "null") || text_is(node->text, "Null") ||
           text_is(node->text, "NULL");
}

Scanner node_scan(const Parser *parser, const YamlNode *node)
{
    if (node->kind != YAML_KIND_SCALAR)
        node_fail(parser, node, "expected a single value, not a list or a mapping");
    Scanner in = parser->in;
    in.origin = node->offset;
    scan_start(&in, node->text);
    return in;
}

static uint64_t node_unsigned(const Parser *parser, const YamlNode *node, uint64_t limit)
{
    Scanner in = node_scan(parser, node);
    uint64_t value = scan_unsigned_or_hex(&in, limit);
    scan_expect_end(&in);
    return value;
}

Reg node_physical_reg(Parser *parser, const YamlNode *node)
{
    Scanner in = node_scan(parser, node);
    Reg reg = parse_physical_reg(parser, &in);
    scan_expect_end(&in);
    return reg;
}

Block *node_block(Parser *parser, const YamlNode *node)
{
    Scanner in = node_scan(parser, node);
    Block *block = parse_block_reference(parser, &in);
    scan_expect_end(&in);
    return block;
}

// The node may be NULL.
static NodeList node_items(const Parser *parser, const YamlNode *node)
{
    if (!node || is_empty_scalar(node) || is_null(node))
        return (NodeList){0};
    if (node->kind != YAML_KIND_SEQUENCE)
        node_fail(parser, node, "expected a list");
    return (NodeList){node->children.items, node->children.count};
}

Mapping mapping_open(Parser *parser, const YamlNode *node)
{
    if (!node || is_empty_scalar(node))
        return (Mapping){parser};
    if (node->kind != YAML_KIND_MAPPING)
        node_fail(parser, node, "expected a mapping");
    if (node->children.count > 2 * MAX_KEYS)
        node_fail(parser, node, "this mapping has too many keys");
    return (Mapping){parser, node};
}

static uint32_t entry_count(const Mapping *mapping)
{
    return mapping->node ? mapping->node->children.count / 2 : 0;
}

void mapping_close(const Mapping *mapping)
{
    if (mapping->taken == low_bits_mask(entry_count(mapping)))
        return;
    const YamlNode *const *entries = mapping->node->children.items;
    size_t stray = (size_t)__builtin_ctzll(~mapping->taken);
    const YamlNode *key = entries[2 * stray];
    bool is_repeated = false;
    for (size_t i = 0; i < entry_count(mapping); i++)
        is_repeated |= i != stray && text_equal(entries[2 * i]->text, key->text);
    const Parser *parser = mapping->parser;
    if (is_repeated || !parser->module->options.is_tolerant)
        node_fail(parser, key, "%s key '%.*s'", is_repeated ? "duplicated mapping" : "unknown",
                  TEXT_ARG(key->text));
    if (!atomic_exchange(parser->module->has_noted_unknown_key, true))
        diagnose_at(parser->in.diagnostics, SEVERITY_NOTE, parser->in.source, key->offset,
                    "passing over '%.*s', and any other header field that mirlab does not know",
                    TEXT_ARG(key->text));
}

// Keys are mostly asked for in the order in which they are written.
static const YamlNode *take(Mapping *mapping, Text key)
{
    uint32_t count = entry_count(mapping);
    if (mapping->taken == low_bits_mask(count))
        return NULL;
    for (size_t tried = 0, i = mapping->next; tried < count; tried++, i++) {
        i = i == count ? 0 : i;
        if (!(mapping->taken >> i & 1) &&
            text_equal(mapping->node->children.items[2 * i]->text, key)) {
            mapping->taken |= UINT64_C(1) << i;
            mapping->next = (uint32_t)i + 1;
            return mapping->node->children.items[2 * i + 1];
        }
    }
    return NULL;
}

const YamlNode *mapping_take(Mapping *mapping, const char *key)
{
    return take(mapping, text_of(key));
}

const YamlNode *mapping_take_filled(Mapping *mapping, const char *key)
{
    const YamlNode *node = mapping_take(mapping, key);
    return node && !is_empty_scalar(node) ? node : NULL;
}

const YamlNode *mapping_require(Mapping *mapping, const char *key)
{
    const YamlNode *node = mapping_take(mapping, key);
    if (!node && !mapping->node)
        scan_fail(&mapping->parser->in, NULL, "an empty entry lacks the required key '%s'", key);
    if (!node)
        node_fail(mapping->parser, mapping->node, "missing required key '%s'", key);
    return node;
}

Mapping mapping_child(Mapping *mapping, const char *key)
{
    return mapping_open(mapping->parser, mapping_take(mapping, key));
}

NodeList mapping_list(Mapping *mapping, const char *key)
{
    return node_items(mapping->parser, mapping_take(mapping, key));
}

void mapping_read_each(Mapping *owner, const char *key, void (*read)(Mapping *))
{
    NodeList list = mapping_list(owner, key);
    for (uint32_t i = 0; i < list.count; i++) {
        Mapping mapping = mapping_open(owner->parser, list.items[i]);
        read(&mapping);
        mapping_close(&mapping);
    }
}

RegList node_regs(Parser *parser, const YamlNode *node)
{
    RegList regs = {0};
    NodeList list = node_items(parser, node);
    for (uint32_t i = 0; i < list.count; i++)
        VEC_PUSH(parser->in.arena, &regs, node_physical_reg(parser, list.items[i]));
    return regs;
}

uint8_t mapping_choice(Mapping *mapping, const char *key, const char *const *names)
{
    const YamlNode *node = mapping_take(mapping, key);
    for (uint8_t i = 0; names[i]; i++)
        if (!node || text_is(node->text, names[i]))
            return i;
    node_fail(mapping->parser, node, "unknown value '%.*s' for '%s'", TEXT_ARG(node->text), key);
}

static bool scan_truth(Scanner *in)
{
    static const char *const words[] = {
        "false", "true", "False", "True", "FALSE", "TRUE", "no", "yes", "No", "Yes", "NO", "YES",
        "off",   "on",   "Off",   "On",   "OFF",   "ON",   "n",  "y",   "N",  "Y",   NULL};
    int index = scan_choice(in, words);
    if (index < 0)
        scan_expected(in, "'true' or 'false'");
    return index % 2;
}

static uint64_t scan_number_field(Parser *parser, Scanner *in, const Field *field)
{
    const char *start = in->at;
    if (field->kind == FIELD_BOOL)
        return scan_truth(in);
    if (field->kind == FIELD_SIGNED)
        return (uint64_t)scan_signed(in);
    if (field->kind == FIELD_CHOICE) {
        int index = scan_choice(in, field->names);
        if (index < 0)
            scan_fail(in, start, "unknown value for '%s'", field->key.data);
        return (uint64_t)index;
    }
    if (field->kind == FIELD_REG)
        return scan_is_done(in) ? field->fallback : parse_physical_reg(parser, in).id;
    uint64_t value = scan_unsigned_or_hex(in, low_bits_mask(8U * field->size));
    if (field->kind == FIELD_ALIGN && value != 0 && !is_pow2(value))
        scan_fail(in, start, "an alignment must be a power of two");
    return field->kind == FIELD_ALIGN ? MAX(value, 1) : value;
}

static void read_field(Parser *parser, const YamlNode *node, const Field *field, void *record)
{
    Scanner in = node_scan(parser, node);
    if (field_is_number(field))
        field_set(field, record, scan_number_field(parser, &in, field));
    else if (scan_is_done(&in))
        return;
    else if (field->kind == FIELD_METADATA)
        *(const Metadata **)field_member(field, record) = parse_metadata(parser, &in);
    else
        *(FrameReference *)field_member(field, record) =
            (FrameReference){true, parse_frame_reference(parser, &in)};
    scan_expect_end(&in);
}

static const YamlNode *take_field(Mapping *mapping, const Field *field)
{
    const Parser *parser = mapping->parser;
    if (field->flags & FIELD_REQUIRED)
        return mapping_require(mapping, field->key.data);
    bool is_known = field_is_in_release(field, parser->function->subtarget->release);
    return is_known || parser->module->options.is_tolerant ? take(mapping, field->key) : NULL;
}

void mapping_read_fields(Mapping *mapping, const Field *fields, void *record)
{
    for (const Field *field = fields; field->key.size > 0; field++) {
        void *owner = field->flags & FIELD_IN_FUNCTION ? mapping->parser->function : record;
        const YamlNode *node = take_field(mapping, field);
        if (node)
            read_field(mapping->parser, node, field, owner);
        else if (field->fallback)
            field_set(field, owner, field->fallback);
    }
}

int *mapping_claim_id(Mapping *mapping, Map *ids, const char *what)
{
    Parser *parser = mapping->parser;
    const YamlNode *node = mapping_require(mapping, "id");
    unsigned id = (unsigned)node_unsigned(parser, node, UINT32_MAX);
    if (map_get_number(ids, id))
        node_fail(parser, node, "redefinition of %s %u", what, id);
    int *index = ARENA_NEW(parser->in.arena, int);
    map_put_number(parser->in.arena, ids, id, index);
    return index;
}
