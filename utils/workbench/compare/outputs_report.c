// Prints a comparison by code, as text and as JSON. Columns with the same code are shown once.
#include "utils/workbench/compare/outputs.h"

#include "mir/support/bits.h"

enum { LEAST_COLUMN_WIDTH = 24, GUTTER = 3 };

void put_facts(Buffer *out, const ColumnOutput *output)
{
    put_format(out, "%u instruction%s", output->instr_count, output->instr_count == 1 ? "" : "s");
    if (output->gave_up)
        put_string(out, ", where the pass gave up");
    if (output->is_encoded)
        put_format(out, "; %u bytes, %u SGPRs, %u VGPRs", output->size.bytes, output->size.sgprs,
                   output->size.vgprs);
    if (output->is_encoded && output->size.agprs > 0)
        put_format(out, ", %u AGPRs", output->size.agprs);
}

void put_sharers(Buffer *out, const FunctionOutputs *function, unsigned first)
{
    for (unsigned i = first; i < function->columns.count; i++)
        if (function->outputs[i].same_as == first)
            put_format(out, "%s%s", i > first ? " = " : "", function->columns.items[i].label);
}

static void put_summary(Buffer *out, const FunctionOutputs *function)
{
    size_t width = 0;
    for (unsigned i = 0; i < function->columns.count; i++)
        width = MAX(width, strlen(function->columns.items[i].label));
    for (unsigned i = 0; i < function->columns.count; i++) {
        const ColumnOutput *output = &function->outputs[i];
        put_format(out, "  %-*s  ", (int)width, function->columns.items[i].label);
        put_facts(out, output);
        if (output->same_as != i)
            put_format(out, "; identical to %s", function->columns.items[output->same_as].label);
        put_char(out, '\n');
    }
}

typedef struct {
    Buffer text;
    Text rest;
    size_t width;
} Pane;

static size_t longest_line(Text rest)
{
    size_t longest = 0;
    while (rest.size > 0) {
        size_t size = text_split(&rest, '\n').size;
        longest = MAX(longest, size);
    }
    return longest;
}

// A line that is too long goes on in the next, from a space if it has one.
static Text take_line(Pane *pane)
{
    Text rest = pane->rest;
    Text line = text_split(&rest, '\n');
    if (line.size > pane->width) {
        line.size = pane->width;
        while (line.size > pane->width / 2 && line.data[line.size] != ' ')
            line.size--;
        rest = (Text){line.data + line.size, pane->rest.size - line.size};
    }
    pane->rest = rest;
    return line;
}

static void put_panes(Buffer *out, Pane *panes, unsigned count)
{
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (unsigned i = 0; i < count; i++) {
            Text line = take_line(&panes[i]);
            put_string(out, i > 0 ? " | " : "  ");
            put_text(out, line);
            put_repeated(out, ' ', panes[i].width - line.size);
            has_more |= panes[i].rest.size > 0;
        }
        while (out->data[out->size - 1] == ' ')
            out->size--;
        put_char(out, '\n');
    }
}

static void put_side_by_side(Buffer *out, const FunctionOutputs *function, unsigned total_width)
{
    Arena arena = {0};
    Pane *panes = ARENA_ARRAY(&arena, Pane, function->columns.count);
    unsigned count = 0;
    for (unsigned i = 0; i < function->columns.count; i++) {
        if (function->outputs[i].same_as != i)
            continue;
        put_sharers(&panes[count].text, function, i);
        put_format(&panes[count++].text, ":\n%s", function->outputs[i].code.text.data);
    }
    for (unsigned i = 0; i < count; i++) {
        panes[i].rest = buffer_text(&panes[i].text);
        size_t longest = longest_line(panes[i].rest);
        panes[i].width = MIN(longest, MAX(total_width / count, LEAST_COLUMN_WIDTH) - GUTTER);
    }
    put_panes(out, panes, count);
    for (unsigned i = 0; i < count; i++)
        buffer_release(&panes[i].text);
    arena_release(&arena);
}

void put_outputs_text(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed)
{
    Buffer *out = comparison->out;
    put_format(out, "%s%s: %.*s\n", printed > 0 ? "\n" : "", function->source->name,
               TEXT_ARG(function->name));
    put_summary(out, function);
    if (comparison->view == VIEW_SUMMARY) {
        put_opcode_counts(out, function);
    } else if (comparison->view == VIEW_DIFF) {
        put_diffs(comparison, function);
    } else {
        put_char(out, '\n');
        put_side_by_side(out, function, output_width(comparison->call->output));
    }
}

void put_outputs_json(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed)
{
    Buffer *out = comparison->out;
    put_string(out, printed > 0 ? ",\n  {\"file\": " : "\n  {\"file\": ");
    put_json_string(out, text_of(function->source->name));
    put_string(out, ", \"function\": ");
    put_json_string(out, function->name);
    put_format(out, ", \"differs\": %s, \"outputs\": {", function->differs ? "true" : "false");
    for (unsigned i = 0; i < function->columns.count; i++) {
        const ColumnOutput *output = &function->outputs[i];
        put_string(out, i > 0 ? ", " : "");
        put_json_string(out, text_of(function->columns.items[i].label));
        put_format(out,
                   ": {\"instructions\": %u, \"gave_up\": %s, \"same_as\": ", output->instr_count,
                   output->gave_up ? "true" : "false");
        put_json_string(out, text_of(function->columns.items[output->same_as].label));
        if (output->is_encoded)
            put_format(out, ", \"bytes\": %u, \"sgprs\": %u, \"vgprs\": %u, \"agprs\": %u",
                       output->size.bytes, output->size.sgprs, output->size.vgprs,
                       output->size.agprs);
        put_string(out, ", \"code\": ");
        put_json_string(out, output->code.text);
        put_char(out, '}');
    }
    put_string(out, "}}");
}
