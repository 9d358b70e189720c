// Writes YAML with llc's padding, quoting and line breaks, which libyaml's emitter cannot imitate.
#pragma once

#include "mir/support/text.h"

typedef enum { NEST_MAPPING, NEST_LIST, NEST_FLOW_MAPPING, NEST_FLOW_LIST } NestKind;

typedef struct {
    NestKind kind;
    unsigned indent;
    unsigned count;  // of entries so far
    size_t start;    // in the output, of the key that opened it
    size_t key_size; // likewise
} Nest;

// With `out` set and the rest zeroed, it is inside the document's mapping.
typedef struct {
    Buffer *out;
    Nest nests[8];
    unsigned depth;
    size_t line_start; // in the output
} YamlWriter;

// Begins an entry, whose value the caller then puts. A list's entries have the key "".
void yaml_begin_entry(YamlWriter *writer, Text key);
void yaml_end_entry(YamlWriter *writer);
// Quotes what was put since the output had `start` bytes, if YAML needs that.
void yaml_quote_since(YamlWriter *writer, size_t start);

// Begins an entry that holds other entries.
void yaml_open(YamlWriter *writer, Text key, NestKind kind);
// If it stayed empty and `keep_empty` is false, it is taken back, key and all.
void yaml_close(YamlWriter *writer, bool keep_empty);

void yaml_write_text(YamlWriter *writer, Text key, Text value);
void yaml_write_unsigned(YamlWriter *writer, Text key, uint64_t value);
