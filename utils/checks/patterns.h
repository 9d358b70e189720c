// Turns a function's printed body into FileCheck patterns, with variables for its registers.
#pragma once

#include "utils/checks/filters.h"

// What one run printed for a function.
typedef struct {
    Text body;
    Text fixed_stack; // the entries under that key
} Printed;

typedef struct {
    bool without_label; // of the first block
    bool with_fixed_stack;
    const Filters *filters;
} PatternOptions;

// Gives a line for each check after the label. Each begins where the prefix ends: ": ..." or
// "-NEXT: ...".
void put_patterns(Buffer *out, Arena *arena, Printed printed, PatternOptions options);
