// Prints a comparison by rule. For people, queries with the same answers share a line.
#include "utils/workbench/matrix.h"

#include "mir/support/bits.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/describe.h"

enum { LINE_WIDTH = 100, LEAST_TYPES_WIDTH = 44 };

// Rows with the same answers.
typedef struct {
    const MatrixRow *first;
    VEC(const Query *) queries;
} RowGroup;

typedef VEC(RowGroup *) RowGroups;

static Text cell_text(const Comparison *comparison, Arena *arena, const Decision *decision)
{
    if (!comparison->is_detailed)
        return text_of(action_name(decision->action));
    Buffer text = {0};
    put_decision(&text, decision);
    return buffer_keep(arena, &text);
}

static Text features_text(Arena *arena, const MatrixRow *row)
{
    Buffer text = {0};
    for (unsigned i = 0; i < row->features.count; i++)
        put_format(&text, "%s%s", i > 0 ? ", " : "",
                   amdgpu_target.feature_names[row->features.items[i]]);
    return buffer_keep(arena, &text);
}

static Text rule_text(Arena *arena, RuleOrigin origin)
{
    Buffer text = {0};
    put_rule_place(&text, origin);
    put_string(&text, origin.file ? ": " : " matches");
    put_rule_text(&text, origin);
    return buffer_keep(arena, &text);
}

static RowGroups group_rows(const Comparison *comparison, Arena *arena, MatrixRows rows)
{
    RowGroups groups = {0};
    Map by_answers = {0};
    for (const MatrixRow *row = rows.items; row < rows.items + rows.count; row++) {
        Buffer key = {0};
        put_text(&key, features_text(arena, row));
        for (unsigned i = 0; i < comparison->columns.count; i++) {
            put_text(&key, cell_text(comparison, arena, &row->decisions[i]));
            // A cell of the page stands for one rule.
            if (comparison->format == FORMAT_HTML)
                put_unsigned(&key, (uintptr_t)row->decisions[i].origin.text.data);
        }
        Text answers = buffer_keep(arena, &key);
        RowGroup *group = map_get(&by_answers, answers);
        if (!group) {
            group = ARENA_NEW(arena, RowGroup);
            group->first = row;
            map_put(arena, &by_answers, answers, group);
            VEC_PUSH(arena, &groups, group);
        }
        VEC_PUSH(arena, &group->queries, &row->query);
    }
    return groups;
}

static bool differs_only_in_alignment(Query a, const Query *b)
{
    a.memory.align = b->memory.align;
    return query_equal(&a, b);
}

// Entries end in a line end, and one holds all alignments of an access: "s32,p3 align=1,2".
static Text types_text(Arena *arena, const RowGroup *group)
{
    Buffer text = {0};
    for (unsigned i = 0; i < group->queries.count; i++) {
        const Query *query = group->queries.items[i];
        if (i > 0 && differs_only_in_alignment(*group->queries.items[i - 1], query)) {
            text.data[text.size - 1] = ',';
            put_unsigned(&text, query->memory.align);
        } else {
            put_query_types(&text, query);
        }
        put_char(&text, '\n');
    }
    return buffer_keep(arena, &text);
}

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
            Text text = i < count ? cell_text(comparison, arena, &row->decisions[i])
                                  : features_text(arena, row);
            widths[i] = MAX(widths[i], text.size);
        }
    }
    return widths;
}

void put_matrix_text(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed)
{
    static const char *const colours[] = {
        [ACTION_UNSUPPORTED] = "31", [ACTION_LEGAL] = "32", [ACTION_WIDEN] = "34",
        [ACTION_NARROW] = "35",      [ACTION_FEWER] = "33", [ACTION_MORE] = "36",
        [ACTION_BITCAST] = "2",      [ACTION_LOWER] = "93", [ACTION_CUSTOM] = "95"};
    Buffer *out = comparison->out;
    unsigned count = comparison->columns.count;
    bool is_coloured = wants_colour(comparison->call->output);
    RowGroups groups = group_rows(comparison, arena, rows);
    size_t *widths = column_widths(comparison, arena, groups);

    put_format(out, "%s%s\n  ", printed > 0 ? "\n" : "",
               shared_opcodes[rows.items[0].query.opcode].name);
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
            put_padded(out, cell_text(comparison, arena, &row->decisions[i]), widths[i],
                       is_coloured ? colours[row->decisions[i].action] : NULL);
        put_padded(out, features_text(arena, row), widths[count], NULL);
        put_wrapped(out, types_text(arena, groups.items[g]), indent);
    }
}

static void put_html_row(const Comparison *comparison, Arena *arena, const RowGroup *group)
{
    Buffer *out = comparison->out;
    const MatrixRow *row = group->first;
    put_format(out, "<tr class=\"item\" data-name=\"%s\" data-differs=\"%d\"><td class=\"types\">",
               shared_opcodes[row->query.opcode].name, row->differs);
    for (Text rest = types_text(arena, group); rest.size > 0;) {
        put_html_text(out, text_split(&rest, '\n'));
        put_string(out, rest.size > 0 ? " &middot; " : "</td>");
    }
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        const Decision *decision = &row->decisions[i];
        put_format(out, "<td class=\"cell\"><button class=\"%s\" title=\"",
                   action_name(decision->action));
        put_html_text(out, rule_text(arena, decision->origin));
        put_string(out, "\">");
        put_html_text(out, cell_text(comparison, arena, decision));
        put_string(out, "</button></td>");
    }
    put_format(out, "<td class=\"features\">%s</td></tr>\n", features_text(arena, row).data);
}

void put_matrix_html(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed)
{
    Buffer *out = comparison->out;
    RowGroups groups = group_rows(comparison, arena, rows);
    put_string(out, printed == 0 ? "<p>Click a cell to see its rule.</p>\n" : "");
    put_format(out, "<section class=\"group\"><h2>%s</h2><table>\n<tr><th>types</th>",
               shared_opcodes[rows.items[0].query.opcode].name);
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        put_string(out, "<th>");
        put_html_text(out, text_of(comparison->columns.items[i].label));
        put_string(out, "</th>");
    }
    put_string(out, "<th>feature</th></tr>\n");
    for (unsigned g = 0; g < groups.count; g++)
        put_html_row(comparison, arena, groups.items[g]);
    put_string(out, "</table></section>\n");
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
        put_cell(&cell, &row->decisions[i]);
        put_string(out, i > 0 ? ", " : "");
        put_json_string(out, text_of(comparison->columns.items[i].label));
        put_string(out, ": ");
        put_json_string(out, buffer_keep(arena, &cell));
    }
    put_char(out, '}');
}

static void put_json_row(const Comparison *comparison, Arena *arena, const MatrixRow *row)
{
    Buffer *out = comparison->out;
    const Query *query = &row->query;
    put_format(out, "{\"opcode\": \"%s\", \"types\": [", shared_opcodes[query->opcode].name);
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
    put_string(out, "]}");
}

void put_matrix_json(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed)
{
    for (unsigned i = 0; i < rows.count; i++) {
        put_string(comparison->out, printed + i > 0 ? ",\n  " : "\n  ");
        put_json_row(comparison, arena, &rows.items[i]);
    }
}
