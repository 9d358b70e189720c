// The rows of `registers` as llc prints them. They are half of a header, and all alike but for two
// words, so they are read where they stand, as bodies are.
#pragma once

#include "mir/text/yaml/tree.h"

typedef struct {
    Text text;
    const YamlNode *rows;
} RegisterTable;

// Takes the lines after the key off the front. False, and takes nothing, unless all are such rows.
bool register_table_take(Arena *arena, const Source *source, Text *rest, RegisterTable *table);
// Gives the rows, if any were taken, to the header that was read without them.
void register_table_put_back(const RegisterTable *table, const YamlNode *header);
