// Copies a test, leaving out its old check lines and making room for new ones.
#pragma once

#include "mir/text/reader.h"
#include "utils/checks/note.h"
#include "utils/checks/run_lines.h"

typedef struct {
    Buffer *out;
    Text rest; // of the test: not copied yet
    const RunLines *runs;
    Text line_end;
    Text last_prefix;       // of a check line
    unsigned dropped_count; // of check lines
} Editor;

// Where a function's checks go.
typedef struct {
    const char *position; // the start of a line
    size_t margin;
    bool is_inside_block; // the function has one block, and they follow its label
} CheckSite;

// With its functions in the order of the text, which need not be that of the IR.
MirFile file_in_written_order(Arena *arena, const MirFile *file);

// The document's body is a block of lines in the file, and not empty.
CheckSite check_site(const Document *document);

// Begins with the note.
Editor editor_start(Buffer *out, const Source *source, const RunLines *runs, const Note *note);
// Copies through the part of the test, with the checks that are in it.
void editor_keep(Editor *editor, Text part);
// Copies up to the site.
void editor_move_to(Editor *editor, const CheckSite *site);
// Writes the checks of one prefix, from put_patterns.
void editor_put_checks(Editor *editor, const CheckSite *site, const char *prefix,
                       Text function_name, Text patterns, bool is_first);
void editor_finish(Editor *editor);
