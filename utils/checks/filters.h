// Regular expressions that choose which lines of a function get checks.
#pragma once

#include "utils/pipeline/files.h"

#include <regex.h>

typedef struct {
    enum { FILTER_IN, FILTER_OUT, FILTER_OUT_AFTER } kind;
    regex_t expression;
} Filter;

typedef VEC(Filter) Filters;

// `words` are as in NoteOptions. Release the filters even if this fails.
bool filters_compile(Arena *arena, Strings words, Filters *filters, Diagnostics *diagnostics);
void filters_release(Filters *filters);
// The lines that pass, but for blank ones.
Text filter_lines(Arena *arena, const Filters *filters, Text lines);
