// The counts of the opcodes in which a function's columns differ.
#include "mir/support/bits.h"
#include "mir/support/map.h"
#include "utils/workbench/compare/outputs.h"

#include <stdlib.h>

enum { LINE_WIDTH = 100, INDENT = 4, LEAST_COLUMN_WIDTH = 5, MAX_ROWS = 16 };

typedef struct {
    const char *opcode;
    unsigned *counts; // by column
    unsigned spread;
} CountRow;

typedef VEC(CountRow *) CountRows;

static CountRows count_opcodes(Arena *arena, const FunctionOutputs *function)
{
    CountRows rows = {0};
    Map by_opcode = {0};
    for (unsigned column = 0; column < function->columns.count; column++) {
        const Code *code = &function->outputs[column].code;
        for (const CodeLine *line = code->lines.items; line < code->lines.items + code->lines.count;
             line++) {
            if (!line->opcode)
                continue;
            CountRow *row = map_get(&by_opcode, text_of(line->opcode));
            if (!row) {
                row = ARENA_NEW(arena, CountRow);
                *row =
                    (CountRow){line->opcode, ARENA_ARRAY(arena, unsigned, function->columns.count)};
                map_put(arena, &by_opcode, text_of(line->opcode), row);
                VEC_PUSH(arena, &rows, row);
            }
            row->counts[column]++;
        }
    }
    return rows;
}

static int compare_rows(const void *a, const void *b)
{
    const CountRow *left = *(const CountRow *const *)a;
    const CountRow *right = *(const CountRow *const *)b;
    return left->spread != right->spread ? (left->spread < right->spread ? 1 : -1)
                                         : strcmp(left->opcode, right->opcode);
}

// Those that differ most come first.
static CountRows differing_rows(Arena *arena, const FunctionOutputs *function)
{
    CountRows all = count_opcodes(arena, function);
    CountRows rows = {0};
    for (unsigned i = 0; i < all.count; i++) {
        CountRow *row = all.items[i];
        unsigned least = UINT32_MAX;
        unsigned most = 0;
        for (unsigned column = 0; column < function->columns.count; column++) {
            least = MIN(least, row->counts[column]);
            most = MAX(most, row->counts[column]);
        }
        if ((row->spread = most - least) > 0)
            VEC_PUSH(arena, &rows, row);
    }
    if (rows.count > 0)
        qsort((void *)rows.items, rows.count, sizeof(CountRow *), compare_rows);
    return rows;
}

// 0 for a column that is shown by an earlier one.
static int column_width(const FunctionOutputs *function, unsigned column)
{
    size_t label = strlen(function->columns.items[column].label);
    return function->outputs[column].same_as == column ? (int)MAX(label, LEAST_COLUMN_WIDTH) + 2
                                                       : 0;
}

// As many columns from `first` on as fit the line. Gives the next.
static unsigned put_table(Buffer *out, const FunctionOutputs *function, CountRows rows,
                          unsigned first)
{
    int name_width = 0;
    for (unsigned i = 0; i < rows.count; i++)
        name_width = MAX(name_width, (int)strlen(rows.items[i]->opcode));
    unsigned end = first + 1;
    int used = INDENT + name_width + column_width(function, first);
    while (end < function->columns.count && (used += column_width(function, end)) <= LINE_WIDTH)
        end++;

    for (unsigned i = 0; i <= rows.count; i++) {
        const CountRow *row = i > 0 ? rows.items[i - 1] : NULL;
        put_format(out, "%*s%-*s", INDENT, "", name_width, row ? row->opcode : "");
        for (unsigned column = first; column < end; column++) {
            int width = column_width(function, column);
            if (width > 0 && row)
                put_format(out, "%*u", width, row->counts[column]);
            else if (width > 0)
                put_format(out, "%*s", width, function->columns.items[column].label);
        }
        put_char(out, '\n');
    }
    return end;
}

void put_opcode_counts(Buffer *out, const FunctionOutputs *function)
{
    Arena arena = {0};
    CountRows rows = differing_rows(&arena, function);
    unsigned left_out = rows.count - MIN(rows.count, MAX_ROWS);
    rows.count -= left_out;
    for (unsigned column = 0; rows.count > 0 && column < function->columns.count;)
        column = put_table(out, function, rows, column);
    if (left_out > 0)
        put_format(out, "%*sand %u that differ less\n", INDENT, "", left_out);
    if (rows.count == 0 && function->differs)
        put_format(out, "%*sthe same opcodes, with other operands or in another order\n", INDENT,
                   "");
    arena_release(&arena);
}
