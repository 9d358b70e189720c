// A function's code in a form that can be compared.
#pragma once

#include "mir/core/function.h"

typedef struct {
    Text text;
    const char *opcode; // or intrinsic; NULL for a line that is no instruction
    uint32_t id;        // of the instruction
} CodeLine;

// Registers are numbered in order of appearance, and nothing is indented.
typedef struct {
    Text text;
    VEC(CodeLine) lines;
} Code;

Code code_of(Arena *arena, const Function *function);
// What became of the line that `only` names, as a trace takes that: "2 G_LOAD s32", and so on, each
// with a line end. Copies do not count.
Text outcome_of_line(Arena *arena, const Function *function, const char *only);
