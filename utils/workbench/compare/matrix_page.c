// Prints a comparison by rule as HTML.
#include "utils/workbench/compare/matrix.h"
#include "utils/workbench/compare/page.h"

static void put_entries(Buffer *out, Text entries, const char *separator)
{
    while (entries.size > 0) {
        put_html_text(out, text_split(&entries, '\n'));
        put_string(out, entries.size > 0 ? separator : "");
    }
}

static void put_cell(const Comparison *comparison, Arena *arena, const Cell *cell)
{
    Buffer *out = comparison->out;
    const char *look = !comparison->is_past_legality ? action_name(cell->decision.action)
                       : cell->gave_up               ? "unsupported"
                                                     : "bitcast";
    put_format(out, "<td class=\"cell\"><button class=\"%s\"", look);
    put_attribute(out, "title", text_trim(cell->rules));
    put_char(out, '>');
    if (!comparison->is_past_legality)
        put_html_text(out, cell_text(comparison, arena, &cell->decision));
    if (comparison->is_past_legality || cell->decision.action != ACTION_LEGAL) {
        put_string(out, "<small>");
        put_entries(out, cell->outcome, ", ");
        put_string(out, "</small>");
    }
    put_string(out, "</button></td>");
}

static void put_row(const Comparison *comparison, Arena *arena, const RowGroup *group)
{
    Buffer *out = comparison->out;
    const MatrixRow *row = group->first;
    put_format(out, "<tr class=\"item\" data-name=\"%s\" data-differs=\"%d\"><td class=\"types\">",
               sample_name(&row->sample).data, row->differs);
    put_entries(out, types_text(arena, group), " &middot; ");
    put_string(out, "</td>");
    for (unsigned i = 0; i < comparison->columns.count; i++)
        put_cell(comparison, arena, &row->cells[i]);
    put_format(out, "<td class=\"features\">%s</td></tr>\n", features_text(arena, row).data);
}

void put_matrix_html(const Comparison *comparison, Arena *arena, MatrixRows rows, unsigned printed)
{
    (void)printed;
    Buffer *out = comparison->out;
    RowGroups groups = group_rows(comparison, arena, rows);
    const char *name = sample_name(&rows.items[0].sample).data;
    put_format(out,
               "<section class=\"group\"><h2>%s</h2><table>\n"
               "<thead><tr><th class=\"types\">types of %s</th>",
               name, name);
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        put_string(out, "<th>");
        put_html_text(out, text_of(comparison->columns.items[i].label));
        put_string(out, "</th>");
    }
    put_string(out, "<th class=\"features\">feature</th></tr></thead>\n");
    for (unsigned g = 0; g < groups.count; g++)
        put_row(comparison, arena, groups.items[g]);
    put_string(out, "</table></section>\n");
}
