// Compares by rule.
#include "utils/workbench/matrix.h"

#include "targets/amdgpu/language/language.h"

typedef struct {
    Subtarget subtarget;
    RuleContext context;
    Rulebook *book;
} Judge;

static Judge *create_judges(const Comparison *comparison)
{
    Call *call = comparison->call;
    Judge *judges = ARENA_ARRAY(call->arena, Judge, comparison->columns.count);
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        const Column *column = &comparison->columns.items[i];
        judges[i].context = (RuleContext){&judges[i].subtarget, &column->pipeline.options};
        judges[i].book = rulebook_open(call->arena, &amdgpu_language,
                                       column->has_edited_rules ? comparison->edited_rule_files
                                                                : comparison->rule_files,
                                       call->diagnostics);
        if (!gpu_subtarget(&column->pipeline.gpu, &judges[i].subtarget, call->diagnostics))
            return NULL;
    }
    return judges;
}

static void add_features(Arena *arena, FeatureList *list, FeatureList more)
{
    for (unsigned i = 0; i < more.count; i++) {
        bool is_new = true;
        for (unsigned j = 0; j < list->count; j++)
            is_new &= list->items[j] != more.items[i];
        if (is_new)
            VEC_PUSH(arena, list, more.items[i]);
    }
}

static MatrixRow decide_row(const Comparison *comparison, Arena *arena, Judge *judges, Query query)
{
    Decision *decisions = ARENA_ARRAY(arena, Decision, comparison->columns.count);
    MatrixRow row = {query, decisions};
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        decisions[i] = rulebook_decide(judges[i].book, &judges[i].context, &query);
        if (!column_has_rival(comparison, &comparison->columns, i) ||
            (comparison->is_detailed ? decisions_agree(&decisions[i - 1], &decisions[i])
                                     : decisions[i - 1].action == decisions[i].action))
            continue;
        row.differs = true;
        add_features(arena, &row.features,
                     rulebook_features_between(arena, judges[i].book, &judges[i - 1].context,
                                               &judges[i].context, &query));
    }
    return row;
}

static MatrixRows decide_rows(const Comparison *comparison, Arena *arena, Judge *judges,
                              Opcode opcode)
{
    Samples samples = grid_samples(arena, opcode);
    MatrixRows rows = {0};
    for (unsigned i = 0; i < samples.count; i++) {
        MatrixRow row = decide_row(comparison, arena, judges, sample_query(&samples.items[i]));
        if (row.differs || comparison->shows_all)
            VEC_PUSH(arena, &rows, row);
    }
    return rows;
}

bool compare_rules(const Comparison *comparison, Opcodes opcodes)
{
    static void (*const printers[])(const Comparison *, Arena *, MatrixRows,
                                    unsigned) = {[FORMAT_TEXT] = put_matrix_text,
                                                 [FORMAT_JSON] = put_matrix_json,
                                                 [FORMAT_HTML] = put_matrix_html};
    Judge *judges = create_judges(comparison);
    if (!judges)
        return false;

    if (comparison->format == FORMAT_HTML)
        put_page_start(comparison->out, TEXT("Legality rules, compared"), "Opcode");
    put_string(comparison->out, comparison->format == FORMAT_JSON ? "[" : "");
    Arena arena = {0};
    unsigned printed = 0;
    for (unsigned i = 0; i < opcodes.count; i++) {
        MatrixRows rows = decide_rows(comparison, &arena, judges, opcodes.items[i]);
        if (rows.count > 0)
            printers[comparison->format](comparison, &arena, rows, printed);
        printed += rows.count;
        arena_reset(&arena);
    }
    arena_release(&arena);

    if (comparison->format == FORMAT_HTML)
        put_page_end(comparison->out);
    else if (comparison->format == FORMAT_JSON)
        put_string(comparison->out, "\n]\n");
    else if (printed == 0)
        put_string(comparison->out, "The rules decide alike on the whole grid; --all shows how.\n");
    return true;
}
