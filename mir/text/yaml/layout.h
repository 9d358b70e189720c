// Reads a function's header that is laid out as llc prints it, in a tenth of libyaml's time.
#pragma once

#include "mir/text/yaml/tree.h"

// A row of `registers` with an id and a class, and nothing else to say.
typedef struct RegisterRow {
    Text id;
    Text constraint;
} RegisterRow;

typedef VEC(RegisterRow) RegisterRows;

// Takes the lines up to and including "body: |" off `rest`. The plain rows at the start of
// `registers` go to `rows`, not into the tree. NULL for any other layout, which is left to libyaml.
const YamlNode *layout_read(Arena *arena, const Source *source, Text *rest, RegisterRows *rows);
