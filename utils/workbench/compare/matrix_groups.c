// Gathers the rows of a comparison by rule that have the same answers.
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/compare/matrix.h"
#include "utils/workbench/explain/describe.h"

Text cell_text(const Comparison *comparison, Arena *arena, const Decision *decision)
{
    if (!comparison->is_detailed)
        return text_of(action_name(decision->action));
    Buffer text = {0};
    put_decision(&text, decision);
    return buffer_keep(arena, &text);
}

Text features_text(Arena *arena, const MatrixRow *row)
{
    Buffer text = {0};
    for (unsigned i = 0; i < row->features.count; i++)
        put_format(&text, "%s%s", i > 0 ? ", " : "",
                   amdgpu_target.feature_names[row->features.items[i]]);
    return buffer_keep(arena, &text);
}

static Text answers_of(const Comparison *comparison, Arena *arena, const MatrixRow *row)
{
    Buffer key = {0};
    put_text(&key, features_text(arena, row));
    for (const Cell *cell = row->cells; cell < row->cells + comparison->columns.count; cell++) {
        if (!comparison->is_past_legality)
            put_text(&key, cell_text(comparison, arena, &cell->decision));
        put_text(&key, cell->rules);
        put_text(&key, cell->outcome);
    }
    return buffer_keep(arena, &key);
}

RowGroups group_rows(const Comparison *comparison, Arena *arena, MatrixRows rows)
{
    RowGroups groups = {0};
    Map by_answers = {0};
    for (unsigned i = 0; i < rows.count; i++) {
        const MatrixRow *row = &rows.items[i];
        Text answers = answers_of(comparison, arena, row);
        RowGroup *group = map_get(&by_answers, answers);
        if (!group) {
            group = ARENA_NEW(arena, RowGroup);
            group->first = row;
            map_put(arena, &by_answers, answers, group);
            VEC_PUSH(arena, &groups, group);
        }
        VEC_PUSH(arena, &group->rows, row);
    }
    return groups;
}

static bool differs_only_in_alignment(const MatrixRow *a, const MatrixRow *b)
{
    Query query = a->query;
    query.memory.align = b->query.memory.align;
    return a->sample.is_uniform == b->sample.is_uniform && query_equal(&query, &b->query);
}

Text types_text(Arena *arena, const RowGroup *group)
{
    Buffer text = {0};
    for (unsigned i = 0; i < group->rows.count; i++) {
        const MatrixRow *row = group->rows.items[i];
        if (i > 0 && differs_only_in_alignment(group->rows.items[i - 1], row)) {
            text.data[text.size - 1] = ',';
            put_unsigned(&text, row->query.memory.align);
        } else {
            put_sample_types(&text, &row->sample);
        }
        put_char(&text, '\n');
    }
    return buffer_keep(arena, &text);
}
