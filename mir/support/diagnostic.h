// Messages for the user. Libraries collect them here; only the commands print.
#pragma once

#include "mir/support/text.h"

// A file as the user saved it.
typedef struct {
    const char *name;
    Text text;
    bool is_mapped;  // the text is a mapping of the file, whose pages can be read again
    bool is_derived; // the text is MIR that was made from the file, so its lines are not the file's
    const uint32_t
        *line_numbers; // in the file, for each line of the text; NULL if they are the same
} Source;

// Counts text that has been worked through, and now and then gives a mapped file's pages back, so
// that the file is never in memory as a whole. `count` starts at 0.
void source_pass_over(const Source *source, size_t *count, size_t bytes);

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    Buffer text;
    unsigned error_count;
} Diagnostics;

typedef struct {
    unsigned line; // both count from 1
    unsigned column;
    Text line_text;
} SourcePosition;

SourcePosition source_position(const Source *source, size_t offset);

// "error: message"
void diagnose(Diagnostics *sink, Severity severity, const char *format, ...) PRINTF_LIKE(3);
// "error: file:line:column: message", then the line and a caret under the byte at `offset`.
void diagnose_at(Diagnostics *sink, Severity severity, const Source *source, size_t offset,
                 const char *format, ...) PRINTF_LIKE(5);
void diagnose_at_list(Diagnostics *sink, Severity severity, const Source *source, size_t offset,
                      const char *format, va_list arguments);
void diagnostics_append(Diagnostics *sink, const Diagnostics *more);
