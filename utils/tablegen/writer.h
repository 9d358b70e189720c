// Writes C: identifiers, enums, shared arrays and name indexes.
#pragma once

#include "mir/support/map.h"
#include "utils/tablegen/reader.h"

// The prefix, and the name in capitals with `_` for `-` and `.`.
void put_identifier(Buffer *out, const char *prefix, Text name);
// `enum { PREFIX_A, PREFIX_B, PREFIX_COUNT };`
void put_enum(Buffer *out, const char *prefix, Words names);
// Defines a NameIndex (mir/core/name_index.h) in which names[i] is row i + 1.
void put_name_index(Buffer *out, const char *variable, Words names);

// Constant arrays, of which equal ones are written once.
typedef struct {
    Arena *arena;
    Map names;
    Buffer definitions;
} ArrayPool;

// Puts the name of an array with these elements, or NULL if there are none. Empties `elements`.
void put_pooled_array(Buffer *out, ArrayPool *pool, const char *type, Buffer *elements);

// Writes STEM.SUFFIX and releases `contents`. A file that would not change is left alone, so that
// nothing is rebuilt for it.
void save_output(const char *stem, const char *suffix, Buffer *contents);
