// What `compare` sets side by side.
#pragma once

#include "utils/workbench/compare/markup.h"
#include "utils/workbench/samples/grid.h"

typedef struct {
    const char *label;
    Pipeline pipeline;
    bool has_edited_rules; // then the column before it is the same with the built-in rules
} Column;

typedef VEC(Column) Columns;

typedef enum { VIEW_SUMMARY, VIEW_DIFF, VIEW_CODE } View;

typedef struct {
    Call *call;
    Columns columns;
    const Source *rule_files;
    const Source *edited_rule_files; // NULL unless edited rules are compared
    Format format;
    View view;
    bool shows_all;
    bool shows_outcomes;   // of each query: the code that it finally becomes
    bool is_past_legality; // the rules in question are those of another pass
    bool is_detailed;      // decisions also differ by their new type or their lowering
    Buffer *out;
} Comparison;

// Where edited rules are compared, it adds a second column that uses them.
void comparison_add_column(const Comparison *comparison, Columns *columns, const char *label,
                           const Pipeline *pipeline);

// Is the column compared with the one before it?
static inline bool column_has_baseline(const Comparison *comparison, const Columns *columns,
                                       unsigned index)
{
    return comparison->edited_rule_files ? columns->items[index].has_edited_rules : index > 0;
}

// Both are false after an error.
bool compare_rules(const Comparison *comparison, Samples operations);
bool compare_code(const Comparison *comparison, Strings paths);
