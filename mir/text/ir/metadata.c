// Reads metadata nodes, and finds things in them.
#include "mir/text/ir/metadata.h"

#include "mir/core/limits.h"

static MetadataLink read_link(Scanner *in, MetadataTable *table, unsigned depth);

static Metadata *create_node(Scanner *in, MetadataTable *table, uint32_t number)
{
    Metadata *node = ARENA_NEW(in->arena, Metadata);
    *node = (Metadata){.number = number, .slot = NO_METADATA_NUMBER, .first_use = in->at};
    VEC_PUSH(in->arena, &table->nodes, node);
    return node;
}

static MetadataLink read_number(Scanner *in, MetadataTable *table)
{
    Text digits = scan_span(in, in->at + 1, CHAR_DIGIT);
    MetadataLink link = {.spelling = {in->at, digits.size + 1}};
    in->at++;
    uint32_t number = (uint32_t)scan_unsigned(in, NO_METADATA_NUMBER - 1);
    for (const MetadataTable *known = table; known && !link.node; known = known->outer)
        link.node = map_get_number(&known->by_number, number);
    if (!link.node) {
        link.node = create_node(in, table, number);
        link.node->first_use = link.spelling.data;
        map_put_number(in->arena, &table->by_number, number, link.node);
    }
    VEC_PUSH(in->arena, &table->mentions, link);
    return link;
}

bool metadata_link_is_next(const Scanner *in)
{
    if (scan_char(in, 0) != '!')
        return false;
    Text word = scan_span(in, in->at + 1, CHAR_WORD);
    return char_is(scan_char(in, 1), CHAR_DIGIT) ||
           scan_char(in, 1 + word.size) == (word.size > 0 ? '(' : '{');
}

static void read_node(Scanner *in, MetadataTable *table, Metadata *node, unsigned depth)
{
    const char *start = in->at;
    if (depth > MAX_NESTING)
        scan_fail(in, start, "this is nested too deeply");
    node->is_distinct = scan_accept_word(in, "distinct");
    scan_expect(in, '!');
    node->kind = scan_word(in);
    char closer = node->kind.size > 0 ? ')' : '}';
    scan_expect(in, node->kind.size > 0 ? '(' : '{');

    Text field = {0};
    while (scan_char(in, 0) != closer) {
        if (metadata_link_is_next(in)) {
            MetadataLink link = read_link(in, table, depth + 1);
            link.field = field;
            VEC_PUSH(in->arena, &node->links, link);
            continue;
        }
        Text token = scan_skip(in);
        if (scan_accept(in, ':'))
            field = token;
    }
    node->text = text_between(start, in->at + 1);
    scan_expect(in, closer);
}

static MetadataLink read_link(Scanner *in, MetadataTable *table, unsigned depth)
{
    if (scan_char(in, 0) == '!' && char_is(scan_char(in, 1), CHAR_DIGIT))
        return read_number(in, table);
    Metadata *node = create_node(in, table, NO_METADATA_NUMBER);
    read_node(in, table, node, depth);
    return (MetadataLink){.spelling = node->text, .node = node};
}

MetadataLink metadata_read_link(Scanner *in, MetadataTable *table)
{
    return read_link(in, table, 0);
}

Metadata *metadata_read_definition(Scanner *in, MetadataTable *table)
{
    if (scan_char(in, 0) != '!')
        scan_expected(in, "a metadata node");
    MetadataLink link = read_number(in, table);
    if (link.node->text.size > 0)
        scan_fail(in, link.spelling.data, "redefinition of metadata '%.*s'",
                  TEXT_ARG(link.spelling));
    scan_expect(in, '=');
    read_node(in, table, link.node, 0);
    return link.node;
}

static void unite(Arena *arena, MetadataTable *table, Metadata *node)
{
    if (node->is_distinct)
        return;
    bool by_location = metadata_is_location(node);
    Text key =
        by_location ? (Text){(const char *)&node->location, sizeof node->location} : node->text;
    for (const MetadataTable *known = table; known && !node->twin; known = known->outer)
        node->twin = map_get(by_location ? &known->by_location : &known->by_text, key);
    if (!node->twin)
        map_put(arena, by_location ? &table->by_location : &table->by_text, key, node);
}

void metadata_resolve(Scanner *in, MetadataTable *table, uint32_t first)
{
    // Numbered nodes go first, so that the one that stands for its twins has a definition.
    for (int numbered = 1; numbered >= 0; numbered--) {
        for (uint32_t i = first; i < table->nodes.count; i++) {
            Metadata *node = table->nodes.items[i];
            if ((node->number != NO_METADATA_NUMBER) != numbered)
                continue;
            if (node->text.size == 0)
                scan_fail(in, node->first_use, "use of undefined metadata '!%u'", node->number);
            if (metadata_is_location(node))
                location_read(in, node);
            unite(in->arena, table, node);
        }
    }
}

const Metadata *metadata_field(const Metadata *node, const char *field)
{
    for (uint32_t i = 0; i < node->links.count; i++)
        if (text_is(node->links.items[i].field, field))
            return metadata_unique(node->links.items[i].node);
    return NULL;
}

// What stands between the node's brackets.
static Text contents(const Metadata *node)
{
    if (node->text.size == 0)
        return node->text;
    const char *opener = memchr(node->text.data, node->kind.size > 0 ? '(' : '{', node->text.size);
    return opener ? text_between(opener + 1, node->text.data + node->text.size - 1) : (Text){0};
}

// Takes what stands before the next comma outside brackets and strings.
static Text next_item(Text *rest)
{
    size_t size = 0;
    int depth = 0;
    for (bool in_string = false; size < rest->size; size++) {
        char c = rest->data[size];
        if (c == '"')
            in_string = !in_string;
        else if (!in_string && c == ',' && depth == 0)
            break;
        else if (!in_string && char_is(c, CHAR_NESTS))
            depth += strchr("([{<", c) ? 1 : -1;
    }
    Text item = {rest->data, size};
    size += size < rest->size;
    *rest = (Text){rest->data + size, rest->size - size};
    return text_trim(item);
}

Text metadata_field_text(const Metadata *node, const char *field)
{
    for (Text rest = contents(node); rest.size > 0;) {
        Text item = next_item(&rest);
        if (text_is(text_trim(text_split(&item, ':')), field))
            return text_trim(item);
    }
    return (Text){0};
}

static Text metadata_element(const Metadata *tuple, unsigned index)
{
    for (Text rest = contents(tuple); rest.size > 0; index--) {
        Text item = next_item(&rest);
        if (index == 0)
            return item;
    }
    return (Text){0};
}

bool metadata_string(const Metadata *tuple, unsigned index, Text *value)
{
    Text element = metadata_element(tuple, index);
    if (!text_consume(&element, "!\""))
        return false;
    *value = text_split(&element, '"');
    return true;
}

bool metadata_integer(const Metadata *tuple, unsigned index, WideInt *value)
{
    Text digits = metadata_element(tuple, index);
    uint64_t bits = 0;
    if (!text_consume(&digits, "i") || !text_to_unsigned(text_split(&digits, ' '), &bits) ||
        bits == 0 || bits > 64)
        return false;
    digits = text_trim(digits);
    bool is_negative = text_consume(&digits, "-");
    uint64_t magnitude = text_is(digits, "true");
    if (!magnitude && !text_is(digits, "false") && !text_to_unsigned(digits, &magnitude))
        return false;
    *value = wide_unsigned(NULL, (unsigned)bits, is_negative ? 0 - magnitude : magnitude);
    return true;
}

// llc visits these fields first, in this order, and then the others as they are written. Only the
// nodes of types and scopes begin with their file.
static const char *const early_fields[] = {
    "file", "scope", "entity", "file", "type", "unit", "declaration", "retainedNodes", "baseType",
};

static unsigned visiting_rank(const Metadata *node, Text field)
{
    bool file_is_first = !text_contains(node->kind, "Variable") &&
                         !text_is(node->kind, "DILabel") &&
                         !text_is(node->kind, "DIImportedEntity");
    unsigned rank = file_is_first ? 0 : 1;
    while (rank < COUNT_OF(early_fields) && !text_is(field, early_fields[rank]))
        rank++;
    return rank;
}

void metadata_walk(Arena *arena, const Metadata *root, bool (*claim)(void *, const Metadata *),
                   void *context)
{
    VEC(const Metadata *) pending = {0};
    for (const Metadata *node = root; node; node = pending.count ? VEC_POP(&pending) : NULL) {
        node = metadata_unique(node);
        if (text_is(node->kind, "DIExpression") || !claim(context, node))
            continue;
        bool is_tuple = node->kind.size == 0;
        for (unsigned rank = is_tuple ? 1 : COUNT_OF(early_fields) + 1; rank-- > 0;)
            for (uint32_t i = node->links.count; i-- > 0;)
                if (is_tuple || visiting_rank(node, node->links.items[i].field) == rank)
                    VEC_PUSH(arena, &pending, node->links.items[i].node);
    }
}
