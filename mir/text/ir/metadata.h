// Metadata nodes. A node keeps its text as written, and links to the nodes that the text names.
#pragma once

#include "mir/core/module.h"
#include "mir/support/map.h"
#include "mir/text/scanner.h"

#define NO_METADATA_NUMBER UINT32_MAX

typedef struct {
    Text field;    // the field or attachment that holds it; empty in a tuple
    Text spelling; // "!7", or a whole node written in place
    Metadata *node;
} MetadataLink;

typedef VEC(MetadataLink) MetadataLinks;

// Compared as bytes, so it has no padding.
typedef struct {
    const Metadata *scope;
    const Metadata *inlined_at;
    uint32_t line;
    uint32_t column;
    uint32_t is_implicit;
    uint32_t atom_rank;
    uint64_t atom_group;
} DebugLocation;

struct Metadata {
    Text text; // empty while it is only referred to
    Text kind; // such as "DIFile"; empty for a tuple
    bool is_distinct;
    MetadataLinks links;
    uint32_t number; // as written
    uint32_t slot;   // the number that llc gives it, if the IR reaches it
    Metadata *twin;  // an equal node that stands for this one, or NULL
    const char *first_use;
    DebugLocation location; // of a DILocation
};

// The nodes that the IR, or one function, defines.
typedef struct MetadataTable {
    const struct MetadataTable *outer;
    Map by_number;
    Map by_text;
    Map by_location;
    VEC(Metadata *) nodes;
    MetadataLinks mentions; // every "!7" that was read
} MetadataTable;

static inline const Metadata *metadata_unique(const Metadata *node)
{
    return node && node->twin ? node->twin : node;
}

// Reads "!7", which may be defined later, or a node written in place.
MetadataLink metadata_read_link(Scanner *in, MetadataTable *table);
// Reads "!7 = ...".
Metadata *metadata_read_definition(Scanner *in, MetadataTable *table);
// Is the cursor on what metadata_read_link reads, rather than on a string or an attachment's name?
bool metadata_link_is_next(const Scanner *in);
// Once the nodes from `first` on are read: checks that all are defined, and unites equal ones.
void metadata_resolve(Scanner *in, MetadataTable *table, uint32_t first);

// The node in a field, or NULL.
const Metadata *metadata_field(const Metadata *node, const char *field);
// The value of a field, or an element of a tuple, as written; empty if there is none.
Text metadata_field_text(const Metadata *node, const char *field);

// Calls `claim` on a node and, wherever that gives true, on what the node refers to, in the order
// in which llc numbers them.
void metadata_walk(Arena *arena, const Metadata *root, bool (*claim)(void *, const Metadata *),
                   void *context);

bool metadata_is_location(const Metadata *node);
// Fills in a DILocation's `location` from its text.
void location_read(Scanner *in, Metadata *node);
// The file's name as the location's scope gives it; empty if it gives none.
Text location_file(const Metadata *location);
