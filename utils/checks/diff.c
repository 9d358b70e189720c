// Shows what an update would change.
#include "utils/checks/update.h"

typedef struct {
    Text rest;
    size_t line; // the number of the next
} Side;

static Text peek_line(const Side *side)
{
    Text rest = side->rest;
    text_split(&rest, '\n');
    return text_between(side->rest.data, side->rest.data + (side->rest.size - rest.size));
}

static void skip_line(Side *side)
{
    text_split(&side->rest, '\n');
    side->line++;
}

static bool is_comment(Text line)
{
    line = text_trim(line);
    return text_starts_with(line, ";") || text_starts_with(line, "#");
}

// Past the comment lines up to the next label of a check.
static Side skip_comments(Side side)
{
    for (size_t first = side.line; is_comment(peek_line(&side)); skip_line(&side))
        if (side.line > first && text_contains(peek_line(&side), "-LABEL:"))
            break;
    return side;
}

static Text line_before(const Side *start, const Side *end)
{
    const char *at = end->rest.data - 1;
    while (at > start->rest.data && at[-1] != '\n')
        at--;
    return text_between(at, end->rest.data);
}

static void take_back(Side *side, Text line)
{
    *side = (Side){{line.data, line.size + side->rest.size}, side->line - 1};
}

static void put_lines(Buffer *out, char sign, Side side, size_t end)
{
    for (; side.line < end; skip_line(&side)) {
        put_char(out, sign);
        put_text(out, peek_line(&side));
        if (!text_ends_with(peek_line(&side), "\n"))
            put_string(out, "\n\\ No newline at end of file\n");
    }
}

static void put_hunk(Buffer *out, Side *old, Side *new)
{
    Side old_end = skip_comments(*old);
    Side new_end = skip_comments(*new);
    if (old_end.line == old->line && new_end.line == new->line) {
        skip_line(&old_end);
        skip_line(&new_end);
    }
    while (old_end.line > old->line &&
           new_end.line >
               new->line &&text_equal(line_before(old, &old_end), line_before(new, &new_end))) {
        take_back(&old_end, line_before(old, &old_end));
        take_back(&new_end, line_before(new, &new_end));
    }
    size_t removed = old_end.line - old->line;
    size_t added = new_end.line - new->line;
    put_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", old->line - !removed, removed, new->line - !added,
               added);
    put_lines(out, '-', *old, old_end.line);
    put_lines(out, '+', *new, new_end.line);
    *old = old_end;
    *new = new_end;
}

// `patch` takes an unusual name only as a string of C.
static void put_file_heading(Buffer *out, const char *signs, const char *name)
{
    bool is_plain = name[strcspn(name, " \"\\\t\r\n")] == '\0';
    put_format(out, "%s %s", signs, is_plain ? name : "\"");
    for (const char *at = name; !is_plain && *at; at++) {
        if (strchr("\"\\\t\r\n", *at))
            put_format(out, "\\%03o", *at);
        else
            put_char(out, *at);
    }
    put_string(out, is_plain ? "\n" : "\"\n");
}

void put_diff(Buffer *out, const Source *source, Text new_text)
{
    Side old = {source->text, 1};
    Side new = {new_text, 1};
    put_file_heading(out, "---", source->name);
    put_file_heading(out, "+++", source->name);
    while (old.rest.size > 0 || new.rest.size > 0) {
        if (text_equal(peek_line(&old), peek_line(&new))) {
            skip_line(&old);
            skip_line(&new);
        } else {
            put_hunk(out, &old, &new);
        }
    }
}

static size_t end_line(Side side)
{
    while (side.rest.size > 0)
        skip_line(&side);
    return side.line;
}

void put_whole_diff(Buffer *out, const Source *source, Text new_text)
{
    Side old = {source->text, 1};
    Side new = {new_text, 1};
    put_file_heading(out, "---", source->name);
    put_file_heading(out, "+++", source->name);
    put_format(out, "@@ -1,%zu +1,%zu @@\n", end_line(old) - 1, end_line(new) - 1);
    put_lines(out, '-', old, end_line(old));
    put_lines(out, '+', new, end_line(new));
}
