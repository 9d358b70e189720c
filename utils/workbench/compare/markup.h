// Text in JSON, in HTML and on a terminal.
#pragma once

#include "mir/support/text.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML } Format;

// With its quotes.
void put_json_string(Buffer *out, Text text);
// Safe between tags and in a quoted attribute.
void put_html_text(Buffer *out, Text text);

// NULL and "-" are standard output.
bool is_terminal(const char *path);
// Is this output path a terminal that may be coloured?
bool wants_colour(const char *path);
// Of the terminal, or a generous one for a file.
unsigned output_width(const char *path);
