// Compares by rule.
#include "utils/workbench/compare/matrix.h"

#include "utils/workbench/compare/code.h"
#include "utils/workbench/compare/page.h"
#include "utils/workbench/explain/describe.h"

typedef struct {
    Subtarget subtarget;
    RuleContext context;
    Pipeline pipeline;
    Worker worker;
} ColumnState;

static ColumnState *create_states(const Comparison *comparison)
{
    Call *call = comparison->call;
    ColumnState *states = ARENA_ARRAY(call->arena, ColumnState, comparison->columns.count);
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        const Column *column = &comparison->columns.items[i];
        states[i].context = (RuleContext){&states[i].subtarget, &column->pipeline.options};
        states[i].pipeline = column->pipeline;
        states[i].worker.rule_files =
            column->has_edited_rules ? comparison->edited_rule_files : comparison->rule_files;
        if (!gpu_subtarget(&column->pipeline.gpu, &states[i].subtarget, call->diagnostics))
            return NULL;
    }
    return states;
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

static void put_rule_line(Buffer *out, RuleOrigin origin, unsigned depth)
{
    put_repeated(out, ' ', 2 * depth);
    put_rule_place(out, origin);
    put_string(out, origin.file ? ": " : " matches");
    put_rule_text(out, origin);
    put_char(out, '\n');
}

// The line of the opcode's block, and then those within shorthands, down to the one that decided.
static Text deciding_lines(Arena *arena, ColumnState *state, const Query *query)
{
    RuleTrials trials =
        rulebook_trials(arena, worker_rules(&state->worker), &state->context, query);
    Buffer lines = {0};
    for (unsigned i = 0; i < trials.count; i++)
        if (trials.items[i].fired)
            put_rule_line(&lines, trials.items[i].rule->origin, trials.items[i].depth);
    if (lines.size == 0)
        put_rule_line(&lines, (RuleOrigin){0}, 0);
    return buffer_keep(arena, &lines);
}

static void list_applied_rules(Arena *arena, History history, const char *pass, Cell *cell)
{
    Buffer places = {0};
    Buffer lines = {0};
    for (unsigned i = 0; i < history.count; i++) {
        RuleOrigin origin = history.items[i].origin;
        bool is_new = origin.file && history.items[i].pass == pass;
        for (unsigned k = 0; k < i && is_new; k++)
            is_new = !rule_origin_equal(history.items[k].origin, origin);
        if (!is_new)
            continue;
        put_rule_place(&places, origin);
        put_char(&places, '\n');
        put_rule_line(&lines, origin, 0);
    }
    cell->places = buffer_keep(arena, &places);
    cell->rules = buffer_keep(arena, &lines);
}

static void find_outcome(const Comparison *comparison, Arena *arena, ColumnState *state,
                         const Sample *sample, Cell *cell)
{
    Worker *worker = &state->worker;
    Diagnostics unwanted = {0};
    History history = {0};
    const char *only = state->pipeline.trace.only = sample_name(sample).data;
    worker->history = comparison->is_past_legality ? &history : NULL;
    const Job *job = sample_job(&worker->arena, &state->pipeline, sample, &unwanted);
    const Function *function = job ? worker_process(worker, job, 0, &unwanted) : NULL;
    cell->gave_up = !function || function->properties.failed_isel;
    cell->outcome = cell->gave_up ? TEXT("gives up") : outcome_of_line(arena, function, only);
    if (!cell->gave_up && comparison->edited_rule_files)
        cell->code = code_of(arena, function).text;
    if (comparison->is_past_legality)
        list_applied_rules(arena, history, VEC_LAST(&state->pipeline.passes)->name, cell);
    worker->history = NULL;
    buffer_release(&unwanted.text);
    arena_reset(&worker->arena);
}

static bool decisions_differ(const Comparison *comparison, const Decision *a, const Decision *b)
{
    return comparison->is_detailed ? !decisions_agree(a, b) : a->action != b->action;
}

static MatrixRow decide_row(const Comparison *comparison, Arena *arena, ColumnState *states,
                            const Sample *sample)
{
    Cell *cells = ARENA_ARRAY(arena, Cell, comparison->columns.count);
    MatrixRow row = {*sample, sample_query(sample), cells};
    for (unsigned i = 0; i < comparison->columns.count; i++) {
        Rulebook *book = worker_rules(&states[i].worker);
        cells[i].decision = rulebook_decide(book, &states[i].context, &row.query);
        if (comparison->format == FORMAT_HTML)
            cells[i].rules = deciding_lines(arena, &states[i], &row.query);
        if (comparison->shows_outcomes && sample_can_be_written(sample))
            find_outcome(comparison, arena, &states[i], sample, &cells[i]);
        if (!column_has_baseline(comparison, &comparison->columns, i))
            continue;
        row.differs |= !text_equal(cells[i - 1].outcome, cells[i].outcome) ||
                       !text_equal(cells[i - 1].code, cells[i].code);
        if (comparison->is_past_legality ||
            !decisions_differ(comparison, &cells[i - 1].decision, &cells[i].decision))
            continue;
        row.differs = true;
        add_features(arena, &row.features,
                     rulebook_features_between(arena, book, &states[i - 1].context,
                                               &states[i].context, &row.query));
    }
    return row;
}

static MatrixRows decide_rows(const Comparison *comparison, Arena *arena, ColumnState *states,
                              Sample operation)
{
    Samples samples = grid_samples(arena, operation, comparison->is_past_legality);
    MatrixRows rows = {0};
    for (unsigned i = 0; i < samples.count; i++) {
        MatrixRow row = decide_row(comparison, arena, states, &samples.items[i]);
        if (row.differs || comparison->shows_all)
            VEC_PUSH(arena, &rows, row);
    }
    return rows;
}

bool compare_rules(const Comparison *comparison, Samples operations)
{
    static void (*const printers[])(const Comparison *, Arena *, MatrixRows,
                                    unsigned) = {[FORMAT_TEXT] = put_matrix_text,
                                                 [FORMAT_JSON] = put_matrix_json,
                                                 [FORMAT_HTML] = put_matrix_html};
    ColumnState *states = create_states(comparison);
    if (!states)
        return false;

    if (comparison->format == FORMAT_HTML)
        put_page_start(comparison, PAGE_OF_RULES);
    put_string(comparison->out, comparison->format == FORMAT_JSON ? "[" : "");
    Arena arena = {0};
    unsigned printed = 0;
    for (unsigned i = 0; i < operations.count; i++) {
        MatrixRows rows = decide_rows(comparison, &arena, states, operations.items[i]);
        if (rows.count > 0)
            printers[comparison->format](comparison, &arena, rows, printed);
        printed += rows.count;
        arena_reset(&arena);
    }
    arena_release(&arena);
    for (unsigned i = 0; i < comparison->columns.count; i++)
        worker_release(&states[i].worker);

    if (comparison->format == FORMAT_HTML)
        put_page_end(comparison, PAGE_OF_RULES);
    else if (comparison->format == FORMAT_JSON)
        put_string(comparison->out, "\n]\n");
    else if (printed == 0)
        put_string(comparison->out, "The rules decide alike on the whole grid; --all shows how.\n");
    return true;
}
