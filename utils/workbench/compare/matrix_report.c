// Prints a comparison by rule, as text and as JSON.
#include "utils/workbench/compare/matrix.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/explain/describe.h"

enum { LINE_WIDTH = 100, LEAST_TYPES_WIDTH = 44 };

static void put_padded(Buffer *out, Text text, size_t width, const char *colour)
{
    if (colour)
        put_format(out, "\033[%sm%.*s\033[m", colour, TEXT_ARG(text));
    else
        put_text(out, text);
    put_repeated(out, ' ', width - text.size + 2);
}

static void put_wrapped(Buffer *out, Text entries, size_t indent)
{
    size_t room = MAX(LINE_WIDTH, indent + LEAST_TYPES_WIDTH) - indent;
    for (size_t used = 0; entries.size > 0;) {
        Text entry = text_split(&entries, '\n');
        if (used > 0 && used + 2 + entry.size > room) {
            put_char(out, '\n');
            put_repeated(out, ' ', indent);
            used = 0;
        }
        put_format(out, "%s%.*s", used > 0 ? "  " : "", TEXT_ARG(entry));
        used += entry.size + (used > 0 ? 2 : 0);
    }
    put_char(out, '\n');
}

// The last is that of the features.
static size_t *column_widths(const Comparison *comparison, Arena *arena, RowGroups groups)
{
    unsigned count = comparison->columns.count;
    size_t *widths = ARENA_ARRAY(arena, size_t, count + 1);
    for (unsigned i = 0; i <= count; i++) {
        widths[i] = strlen(i < count ? comparison->columns.items[i].label : "feature");
        for (unsigned g = 0; g < groups.count; g++) {
            const MatrixRow *row = groups.items[g]->first;
            Text text = i < count ? cell_text(comparison, arena, &row->cells[i].decision)
                                  : features_text(arena, row);
            widths[i] = MAX(widths[i], text.size);
        }
    }
    return widths;
}

static void put_actions(const Comparison *comparison, Arena *arena, RowGroups groups)
{
    static const char *const colours[] = {
        [ACTION_UNSUPPORTED] = "31", [ACTION_LEGAL] = "32", [ACTION_WIDEN] = "34",
        [ACTION_NARROW] = "35",      [ACTION_FEWER] = "33", [ACTION_MORE] = "36",
        [ACTION_BITCAST] = "2",      [ACTION_LOWER] = "93", [ACTION_CUSTOM] = "95"};
    Buffer *out = comparison->out;
    unsigned count = comparison->columns.count;
    bool is_coloured = wants_colour(comparison->call->output);
    size_t *widths = column_widths(comparison, arena, groups);

    put_string(out, "  ");
    size_t indent = 2;
    for (unsigned i = 0; i <= count; i++) {
        put_padded(out, text_of(i < count ? comparison->columns.items[i].label : "feature"),
                   widths[i], NULL);
        indent += widths[i] + 2;
    }
    put_string(out, "types\n");
    for (unsigned g = 0; g < groups.count; g++) {
        const MatrixRow *row = groups.items[g]->first;
        put_string(out, "  ");
        for (unsigned i = 0; i < count; i++)
            put_padded(out, cell_text(comparison, arena, &row->cells[i].decision), widths[i],
                       is_coloured ? colours[row->cells[i].decision.action] : NULL);
        put_padded(out, features_text(arena, row), widths[count], NULL);
        put_wrapped(out, types_text(arena, groups.items[g]), indent);
    }
}

static bool cells_agree(const Comparison *comparison, const Cell *a, const Cell *b)
{
    return text_equal(a->outcome, b->outcome) &&
           (comparison->is_past_legality ? text_equal(a->places, b->places)
                                         : a->decision.action == b->decision.action);
}

static void put_outcome(const Comparison *comparison, Arena *arena, const MatrixRow *row,
                        unsigned first)
{
    Buffer *out = comparison->out;
    const Cell *cell = &row->cells[first];
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        if (!cells_agree(comparison, cell, &row->cells[i]))
            continue;
        if (i < first)
            return;
        put_format(out, "%s%s", i > first ? " = " : "    ", comparison->columns.items[i].label);
    }
    Text how =
        comparison->is_past_legality ? cell->places : cell_text(comparison, arena, &cell->decision);
    put_string(out, ": ");
    put_wrapped(out, how.size > 0 ? how : TEXT("no rule"), 8);
    put_repeated(out, ' ', 6);
    put_wrapped(out, cell->outcome, 6);
}

// Outcomes are too long for a table.
static void put_outcomes(const Comparison *comparison, Arena *arena, RowGroups groups)
{
    for (unsigned g = 0; g < groups.count; g++) {
        put_string(comparison->out, "  ");
        put_wrapped(comparison->out, types_text(arena, groups.items[g]), 2);
        for (unsigned i = 0; i < comparison->columns.count; i++)
            put_outcome(comparison, arena, groups.items[g]->first, i);
    }
}

void put_matrix_text(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed)
{
    put_format(comparison->out, "%s%s\n", printed > 0 ? "\n" : "",
               sample_name(&rows.items[0].sample).data);
    (comparison->shows_outcomes ? put_outcomes : put_actions)(comparison, arena,
                                                              group_rows(comparison, arena, rows));
}

static void put_action(Buffer *out, const Decision *decision)
{
    put_string(out, action_name(decision->action));
}

static void put_place(Buffer *out, const Decision *decision)
{
    put_rule_place(out, decision->origin);
}

static void put_json_cells(const Comparison *comparison, Arena *arena, const MatrixRow *row,
                           const char *key, void (*put_cell)(Buffer *, const Decision *))
{
    Buffer *out = comparison->out;
    put_format(out, ", \"%s\": {", key);
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        Buffer cell = {0};
        put_cell(&cell, &row->cells[i].decision);
        put_string(out, i > 0 ? ", " : "");
        put_json_string(out, text_of(comparison->columns.items[i].label));
        put_string(out, ": ");
        put_json_string(out, buffer_keep(arena, &cell));
    }
    put_char(out, '}');
}

// The key maps each column to a list.
static void put_json_lists(const Comparison *comparison, const MatrixRow *row, bool of_places)
{
    Buffer *out = comparison->out;
    put_format(out, ", \"%s\": {", of_places ? "applied" : "becomes");
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        put_string(out, i > 0 ? ", " : "");
        put_json_string(out, text_of(comparison->columns.items[i].label));
        put_string(out, ": [");
        for (Text rest = of_places ? row->cells[i].places : row->cells[i].outcome; rest.size > 0;) {
            put_json_string(out, text_split(&rest, '\n'));
            put_string(out, rest.size > 0 ? ", " : "");
        }
        put_char(out, ']');
    }
    put_char(out, '}');
}

static void put_json_row(const Comparison *comparison, Arena *arena, const MatrixRow *row)
{
    Buffer *out = comparison->out;
    const Query *query = &row->query;
    put_format(out, "{\"opcode\": \"%s\", \"types\": [", sample_name(&row->sample).data);
    for (unsigned i = 0; i < MAX_TYPE_INDICES && type_is_valid(query->types[i]); i++) {
        put_string(out, i > 0 ? ", \"" : "\"");
        put_type(out, query->types[i]);
        put_char(out, '"');
    }
    put_char(out, ']');
    put_json_cells(comparison, arena, row, "actions", put_action);
    if (type_is_valid(query->memory.type)) {
        put_string(out, ", \"mem\": \"");
        put_type(out, query->memory.type);
        put_format(out, "\", \"align\": %u", (unsigned)query->memory.align);
    }
    put_json_cells(comparison, arena, row, "details", put_decision);
    put_json_cells(comparison, arena, row, "rules", put_place);
    put_string(out, ", \"features\": [");
    for (unsigned i = 0; i < row->features.count; i++)
        put_format(out, "%s\"%s\"", i > 0 ? ", " : "",
                   amdgpu_target.feature_names[row->features.items[i]]);
    put_char(out, ']');
    put_string(out, row->sample.is_uniform ? ", \"uniform\": true" : "");
    if (comparison->shows_outcomes)
        put_json_lists(comparison, row, false);
    if (comparison->is_past_legality)
        put_json_lists(comparison, row, true);
    put_char(out, '}');
}

void put_matrix_json(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed)
{
    for (unsigned i = 0; i < rows.count; i++) {
        put_string(comparison->out, printed + i > 0 ? ",\n  " : "\n  ");
        put_json_row(comparison, arena, &rows.items[i]);
    }
}
