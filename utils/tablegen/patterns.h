// Selection patterns on their way to C. docs/selection.md describes their notation.
#pragma once

#include "utils/tablegen/writer.h"

// NAME:QUALIFIER.QUALIFIER(CHILD, ...), perhaps after `LABEL=`. Both sides of a pattern, and its
// conditions, are made of these.
typedef struct Term {
    Text label;
    Text name;
    Words qualifiers;
    bool has_parentheses;
    VEC(struct Term *) children;
} Term;

typedef VEC(Term *) Terms;

// One pattern, with its variables and braces expanded.
typedef struct {
    const Line *line;
    Term *source;
    Terms results;
    Text custom;
    Terms conditions; // the label is "not" for one that must fail
    Words wanted_features;
    Words unwanted_features;
    Words options;
} ParsedPattern;

typedef struct {
    Arena *arena;
    Map type_sets; // of Words
    ArrayPool pool;
    Map conditions;
    Buffer functions;
} PatternWriter;

ParsedPattern parse_pattern(Arena *arena, const Line *line, Text text);
// The constant that names the opcode or intrinsic of a term.
void put_operation(Buffer *out, Text name);
// The initializer of a Pattern.
void put_pattern(Buffer *out, PatternWriter *writer, const ParsedPattern *pattern);
