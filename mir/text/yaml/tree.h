// A YAML document as a tree, read with libyaml.
#pragma once

#include "mir/support/diagnostic.h"
#include "mir/support/vec.h"

typedef enum { YAML_KIND_SCALAR, YAML_KIND_SEQUENCE, YAML_KIND_MAPPING } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    size_t offset; // in the file
    Text text;     // a scalar's value: a piece of the file, unless escapes had to be resolved
    VEC(const struct YamlNode *) children; // in a mapping, keys and values take turns
} YamlNode;

// Reads `text`, a piece of the file, as if the `hole` within it were not there. NULL after an
// error.
const YamlNode *yaml_tree_read(Arena *arena, const Source *source, Text text, Text hole,
                               Diagnostics *diagnostics);
// NULL if the node is no mapping, or lacks the key.
const YamlNode *yaml_tree_find(const YamlNode *mapping, const char *key);
