// Debug locations: reading one, and merging two.
#include "mir/core/limits.h"
#include "mir/text/ir/ir.h"

bool metadata_is_location(const Metadata *node)
{
    return text_is(node->kind, "DILocation");
}

static uint64_t read_number_field(const Scanner *in, const Metadata *node, const char *field,
                                  uint64_t limit)
{
    Text text = metadata_field_text(node, field);
    if (text.size == 0)
        return 0;
    Scanner value = scan_within(in, text);
    uint64_t number = scan_unsigned(&value, limit);
    scan_expect_end(&value);
    return number;
}

void location_read(Scanner *in, Metadata *node)
{
    DebugLocation *location = &node->location;
    location->scope = metadata_field(node, "scope");
    location->inlined_at = metadata_field(node, "inlinedAt");
    location->line = (uint32_t)read_number_field(in, node, "line", UINT32_MAX);
    location->column = (uint32_t)read_number_field(in, node, "column", UINT32_MAX);
    location->is_implicit = text_is(metadata_field_text(node, "isImplicitCode"), "true");
    location->atom_group = read_number_field(in, node, "atomGroup", UINT64_MAX);
    location->atom_rank = (uint32_t)read_number_field(in, node, "atomRank", UINT8_MAX);
    if (location->column > UINT16_MAX) // llc has 16 bits for it
        location->column = 0;
    if (!location->scope)
        scan_fail(in, node->text.data, "DILocation requires a scope");
}

Text location_file(const Metadata *location)
{
    const Metadata *file = metadata_field(location->location.scope, "file");
    Text name = file ? metadata_field_text(file, "filename") : (Text){0};
    return name.size >= 2 ? (Text){name.data + 1, name.size - 2} : name;
}

static const Metadata *location_node(Function *function, DebugLocation location)
{
    Text key = {(const char *)&location, sizeof location};
    Metadata *node = map_get(&function->module->metadata.by_location, key);
    if (node)
        return node;
    node = ARENA_NEW(function->arena, Metadata);
    *node = (Metadata){.kind = TEXT("DILocation"),
                       .number = NO_METADATA_NUMBER,
                       .slot = NO_METADATA_NUMBER,
                       .location = location};
    return node;
}

// A chain of scopes or of calls. One that is longer than this, or that loops, is cut off.
typedef struct {
    const Metadata *nodes[MAX_NESTING];
    unsigned count;
} Chain;

// From the scope out to its function.
static void collect_scopes(Chain *chain, const Metadata *scope)
{
    for (chain->count = 0; scope && chain->count < MAX_NESTING;) {
        chain->nodes[chain->count++] = scope;
        scope = text_is(scope->kind, "DISubprogram") ? NULL : metadata_field(scope, "scope");
    }
}

static void collect_calls(Chain *chain, const Metadata *location)
{
    for (chain->count = 0; location && chain->count < MAX_NESTING;) {
        chain->nodes[chain->count++] = location;
        location = location->location.inlined_at;
    }
}

// The innermost scope around both; NULL if they are in different functions.
static const Metadata *common_scope(const Metadata *a, const Metadata *b)
{
    Chain left;
    Chain right;
    collect_scopes(&left, a);
    collect_scopes(&right, b);
    const Metadata *common = NULL;
    while (left.count > 0 && right.count > 0 &&
           left.nodes[--left.count] == right.nodes[--right.count])
        common = left.nodes[left.count];
    return common;
}

// Keeps what the two have in common, working inwards from the outermost call.
const Metadata *merge_debug_locations(Function *function, const Metadata *a, const Metadata *b)
{
    if (!a || !b)
        return NULL;
    if (a == b || memcmp(&a->location, &b->location, sizeof a->location) == 0)
        return a;

    Chain left;
    Chain right;
    collect_calls(&left, a);
    collect_calls(&right, b);
    const Metadata *merged = NULL;
    while (left.count > 0 && right.count > 0) {
        const Metadata *x = left.nodes[--left.count];
        const Metadata *y = right.nodes[--right.count];
        if (x == y) {
            merged = x;
            continue;
        }
        DebugLocation both = {common_scope(x->location.scope, y->location.scope), merged};
        if (!both.scope)
            break;
        if (x->location.line == y->location.line) {
            both.line = x->location.line;
            both.column = x->location.column == y->location.column ? x->location.column : 0;
        }
        merged = location_node(function, both);
    }
    return merged ? merged : location_node(function, (DebugLocation){a->location.scope});
}

unsigned debug_location_line(const Metadata *location)
{
    return location ? location->location.line : 0;
}
