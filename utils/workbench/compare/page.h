// The frame of an HTML page, which needs no other file. Its style and scripts are in page/.
//
// Filters work on the elements of class `item`, by their `data-name`, `data-words` and
// `data-differs`.
#pragma once

#include "utils/workbench/compare/comparison.h"

typedef enum { PAGE_OF_RULES, PAGE_OF_CODE } PageKind;

void put_page_start(const Comparison *comparison, PageKind kind);
void put_page_end(const Comparison *comparison, PageKind kind);
// NAME="TEXT", after a space.
void put_attribute(Buffer *out, const char *name, Text text);
