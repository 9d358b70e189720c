// Edits a test's text. All that is neither a check of a run's prefix nor a separator between such
// checks is copied byte for byte.
#include "utils/checks/editor.h"

#include <stdlib.h>

#include "mir/support/bits.h"
#include "mir/text/scanner.h"
#include "mir/text/writer.h"

static const char *line_start(const Document *document, const char *at)
{
    while (at > document->source->text.data && at[-1] != '\n')
        at--;
    return at;
}

static bool is_block_heading(Text line)
{
    return text_starts_with(line, "bb.") || text_starts_with(line, "liveins:") ||
           text_starts_with(line, "successors:");
}

CheckSite check_site(const Document *document)
{
    const char *key = line_start(document, document->body.data - 1);
    size_t key_margin = text_indentation(text_between(key, document->body.data));
    const Text *lines = document->lines.items;
    for (uint32_t i = 1; i < document->lines.count; i++)
        if (text_starts_with(lines[i], "bb."))
            return (CheckSite){document->body.data, key_margin + 2};

    size_t label_margin = (size_t)(lines[0].data - line_start(document, lines[0].data));
    CheckSite site = {document->body.data + document->body.size, MAX(key_margin + 4, label_margin),
                      true};
    for (uint32_t i = document->lines.count; i-- > 0 && !is_block_heading(lines[i]);)
        site.position = line_start(document, lines[i].data);
    return site;
}

Editor editor_start(Buffer *out, const Source *source, const RunLines *runs, const Note *note)
{
    Editor editor = {out, source->text, runs};
    if (text_consume(&editor.rest, BYTE_ORDER_MARK))
        put_string(out, BYTE_ORDER_MARK);
    Text after_first = editor.rest;
    editor.line_end =
        text_ends_with(text_split(&after_first, '\n'), "\r") ? TEXT("\r\n") : TEXT("\n");
    if (note->line.size > 0)
        editor.rest = after_first;
    put_note(out, note);
    put_text(out, editor.line_end);
    return editor;
}

// Checks come in long stretches under one prefix.
static bool is_run_prefix(Editor *editor, Text word)
{
    if (editor->last_prefix.size > 0 && text_equal(word, editor->last_prefix))
        return true;
    const RunLines *runs = editor->runs;
    for (uint32_t i = 0; i < runs->count; i++)
        for (uint32_t k = 0; k < runs->items[i].prefixes.count; k++)
            if (text_is(word, runs->items[i].prefixes.items[k]))
                editor->last_prefix = word;
    return word.size > 0 && text_equal(word, editor->last_prefix);
}

// `comment` is a line without its indentation.
static bool is_check(Editor *editor, Text comment)
{
    static const char *const suffixes[] = {"-NEXT", "-LABEL", "-NOT", "-DAG", "-SAME", "-EMPTY"};
    if (!text_consume(&comment, ";") && !text_consume(&comment, "#"))
        return false;
    Scanner in = {comment.data + text_indentation(comment), comment.data + comment.size};
    Text word = scan_peek_word(&in);
    if (scan_char(&in, word.size) != ':')
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_ends_with(word, suffixes[i]))
            return is_run_prefix(editor, (Text){word.data, word.size - strlen(suffixes[i])});
    return is_run_prefix(editor, word);
}

// Takes the check lines and lone semicolons at the front. Gives how many were checks.
static unsigned take_checks(Editor *editor, Text *text)
{
    unsigned count = 0;
    for (Text rest = *text; rest.size > 0; *text = rest) {
        Text line = text_trim(text_split(&rest, '\n'));
        if (is_check(editor, line))
            count++;
        else if (!text_is(line, ";"))
            break;
    }
    return count;
}

// Lone semicolons are separators if they are among checks, or next to where checks go.
static void copy_until(Editor *editor, const char *end, bool is_site)
{
    Text text = text_between(editor->rest.data, MAX(end, editor->rest.data));
    editor->rest = text_between(text.data + text.size, editor->rest.data + editor->rest.size);
    while (text.size > 0) {
        const char *start = text.data;
        unsigned count = take_checks(editor, &text);
        editor->dropped_count += count;
        if (count > 0 || (is_site && text.size == 0))
            start = text.data;
        text_split(&text, '\n');
        put_text(editor->out, text_between(start, text.data));
    }
}

void editor_keep(Editor *editor, Text part)
{
    copy_until(editor, part.data, false);
    Text kept = text_between(editor->rest.data, MAX(part.data + part.size, editor->rest.data));
    put_text(editor->out, kept);
    editor->rest = text_between(kept.data + kept.size, editor->rest.data + editor->rest.size);
}

void editor_move_to(Editor *editor, const CheckSite *site)
{
    copy_until(editor, site->position, site->is_inside_block);
    editor->dropped_count += take_checks(editor, &editor->rest);
    if (editor->out->data[editor->out->size - 1] != '\n')
        put_text(editor->out, editor->line_end);
}

void editor_put_checks(Editor *editor, const CheckSite *site, const char *prefix,
                       Text function_name, Text patterns, bool is_first)
{
    Buffer *out = editor->out;
    Buffer lead = {0};
    put_repeated(&lead, ' ', site->margin);
    put_char(&lead, ';');
    if (!is_first) {
        put_text(out, buffer_text(&lead));
        put_text(out, editor->line_end);
    }
    put_char(&lead, ' ');
    put_string(&lead, prefix);
    put_text(out, buffer_text(&lead));
    put_string(out, "-LABEL: name: ");
    put_function_name(out, function_name);
    put_text(out, editor->line_end);
    while (patterns.size > 0) {
        put_text(out, buffer_text(&lead));
        put_text(out, text_split(&patterns, '\n'));
        put_text(out, editor->line_end);
    }
    buffer_release(&lead);
}

void editor_finish(Editor *editor)
{
    copy_until(editor, editor->rest.data + editor->rest.size, false);
}

static int compare_positions(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const FunctionEntry *)a)->text.data;
    uintptr_t right = (uintptr_t)((const FunctionEntry *)b)->text.data;
    return (left > right) - (left < right);
}

MirFile file_in_written_order(Arena *arena, const MirFile *file)
{
    MirFile ordered = *file;
    size_t count = file->functions.count;
    ordered.functions.items =
        arena_copy(arena, file->functions.items, count * sizeof(FunctionEntry));
    qsort(ordered.functions.items, count, sizeof(FunctionEntry), compare_positions);
    return ordered;
}
