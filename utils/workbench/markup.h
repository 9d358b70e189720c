// Text in JSON, in HTML and on a terminal.
#pragma once

#include "mir/support/text.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML } Format;

// With its quotes.
void put_json_string(Buffer *out, Text text);
// Safe between tags and in a quoted attribute.
void put_html_text(Buffer *out, Text text);
// A page's start, up to and including its heading, and its end. The page has two filters: the
// elements of class `item` carry `data-name` and `data-differs` for them.
void put_page_start(Buffer *out, Text title, const char *filter_label);
void put_page_end(Buffer *out);

// Is this output path a terminal that may be coloured?
bool wants_colour(const char *path);
// Of the terminal, or a generous one for a file.
unsigned output_width(const char *path);
