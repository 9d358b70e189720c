// Prints a comparison by code as HTML. The code of each column after each pass is there as JSON,
// from which page/code.js draws the two that the reader chooses.
#include "mir/support/map.h"
#include "utils/workbench/compare/outputs.h"
#include "utils/workbench/compare/page.h"

// Lines and rules recur from pass to pass, so each text is listed once.
typedef struct {
    Arena arena;
    Map numbers;
    Buffer list;
} TextTable;

static unsigned number_of(TextTable *table, Text text)
{
    const unsigned *known = map_get(&table->numbers, text);
    if (known)
        return *known;
    unsigned number = table->numbers.count;
    map_put(&table->arena, &table->numbers, text,
            arena_copy(&table->arena, &number, sizeof number));
    put_string(&table->list, number > 0 ? "," : "");
    put_json_string(&table->list, text);
    return number;
}

static void put_stage(Buffer *out, TextTable *table, const CodeStage *stage)
{
    put_format(out, "{\"pass\":\"%s\",\"lines\":[", stage->pass);
    for (unsigned i = 0; i < stage->code.lines.count; i++) {
        unsigned line = number_of(table, stage->code.lines.items[i].text);
        put_format(out, "%s[%u", i > 0 ? "," : "", line);
        if (stage->makers[i])
            put_format(out, ",%u", number_of(table, text_of(stage->makers[i])));
        put_char(out, ']');
    }
    put_string(out, "]}");
}

static void put_data(Buffer *out, const FunctionOutputs *function)
{
    TextTable table = {0};
    put_string(out, "{\"columns\":[");
    for (unsigned i = 0; i < function->columns.count; i++) {
        const ColumnOutput *output = &function->outputs[i];
        put_string(out, i > 0 ? ",{\"label\":" : "{\"label\":");
        put_json_string(out, text_of(function->columns.items[i].label));
        put_format(out, ",\"same_as\":%u,\"gave_up\":%d,\"stages\":[", output->same_as,
                   output->gave_up);
        for (unsigned k = 0; k < output->stages.count; k++) {
            put_string(out, k > 0 ? "," : "");
            put_stage(out, &table, &output->stages.items[k]);
        }
        put_string(out, "]}");
    }
    put_format(out, "],\"texts\":[%.*s]}", TEXT_ARG(buffer_text(&table.list)));
    buffer_release(&table.list);
    arena_release(&table.arena);
}

// A '<' stands only within a string, where it could end the script.
static void put_script_data(Buffer *out, const FunctionOutputs *function)
{
    Buffer data = {0};
    put_data(&data, function);
    put_string(out, "<script type=\"application/json\">");
    for (Text rest = buffer_text(&data); rest.size > 0;) {
        put_text(out, text_split(&rest, '<'));
        put_string(out, rest.size > 0 ? "\\u003c" : "</script>\n");
    }
    buffer_release(&data);
}

static void put_column_facts(Buffer *out, const FunctionOutputs *function, unsigned first)
{
    const ColumnOutput *output = &function->outputs[first];
    Buffer sharers = {0};
    put_sharers(&sharers, function, first);
    put_string(out, output->gave_up ? "<li class=\"failure\"><b>" : "<li><b>");
    put_html_text(out, buffer_text(&sharers));
    put_string(out, "</b>: ");
    put_facts(out, output);
    if (output->gave_up)
        put_format(out, " (%s)", VEC_LAST(&output->stages).pass);
    put_string(out, "</li>\n");
    buffer_release(&sharers);
}

void put_outputs_html(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed)
{
    (void)printed;
    Buffer *out = comparison->out;
    bool gave_up = false;
    for (unsigned i = 0; i < function->columns.count; i++)
        gave_up |= function->outputs[i].gave_up;
    put_format(out, "<section class=\"item%s\" data-differs=\"%d\"", gave_up ? " gave-up" : "",
               function->differs || gave_up);
    put_attribute(out, "data-name", function->name);
    put_attribute(out, "data-words", text_of(function->source->name));
    put_string(out, "><h2>");
    put_html_text(out, text_of(function->source->name));
    put_string(out, ": ");
    put_html_text(out, function->name);
    put_string(out, "</h2><ul>\n");
    for (unsigned i = 0; i < function->columns.count; i++)
        if (function->outputs[i].same_as == i)
            put_column_facts(out, function, i);
    put_string(out, "</ul><table class=\"diff\"></table>\n");
    put_script_data(out, function);
    put_string(out, "</section>\n");
}

void put_failed_file(Buffer *out, const char *path, Text errors)
{
    put_string(out, "<section class=\"unread\"><h2 class=\"failure\">");
    put_html_text(out, text_of(path));
    put_string(out, " could not be compared</h2><pre>");
    put_html_text(out, errors);
    put_string(out, "</pre></section>\n");
}
