// Compares by the code that the passes give.
#include "utils/workbench/compare/outputs.h"

#include "utils/checks/run_lines.h"
#include "utils/cli/commands/commands.h"
#include "utils/pipeline/encoding.h"
#include "utils/workbench/compare/page.h"
#include "utils/workbench/explain/describe.h"

typedef struct {
    const Comparison *comparison;
    Worker workers[2]; // by whether the rules are the edited ones
    Arena arena;       // for one function
    unsigned compared;
    unsigned differing;
    unsigned printed;
} Comparer;

// A function that cannot be encoded merely has no size.
static void measure(Worker *worker, const Job *job, Function *function, ColumnOutput *output)
{
    Diagnostics refusals = {0};
    MachineCode code = {0};
    function->diagnostics = &refusals;
    output->is_encoded = worker_encode_function(worker, job->pipeline, function, 0, &code);
    output->size = code.size;
    buffer_release(&refusals.text);
}

// `makers` has the description of the last step that made or changed each instruction, by its id.
static void keep_stage(Arena *arena, const Function *function, const char *name, History *history,
                       Map *makers, ColumnOutput *output)
{
    for (unsigned i = 0; i < history->count; i++) {
        const TracedStep *step = &history->items[i];
        Buffer maker = {0};
        put_format(&maker, "%s, %s\n", step->pass, step->description.data);
        put_rule_text(&maker, step->origin);
        char *kept = (char *)buffer_keep(arena, &maker).data;
        for (unsigned k = 0; k < step->made.count; k++)
            map_put_number(arena, makers, step->made.items[k] + 1, kept);
    }
    history->count = 0;
    CodeStage stage = {name, code_of(arena, function)};
    stage.makers = ARENA_ARRAY(arena, const char *, stage.code.lines.count);
    for (unsigned i = 0; i < stage.code.lines.count; i++)
        if (stage.code.lines.items[i].opcode)
            stage.makers[i] = map_get_number(makers, stage.code.lines.items[i].id + 1);
    VEC_PUSH(arena, &output->stages, stage);
}

static bool run_by_stages(Arena *arena, Worker *worker, const Pipeline *pipeline,
                          Function *function, ColumnOutput *output)
{
    History history = {0};
    Map makers = {0};
    PassList passes = pipeline_schedule(pipeline, function);
    bool is_done = true;
    worker->history = &history;
    keep_stage(arena, function, "input", &history, &makers, output);
    for (unsigned i = 0; i < passes.count && is_done && !function->properties.failed_isel; i++) {
        is_done = worker_run_pass(worker, pipeline, passes.items[i], function);
        keep_stage(arena, function, passes.items[i]->name, &history, &makers, output);
    }
    worker->history = NULL;
    return is_done;
}

static bool run_column(Comparer *comparer, const Column *column, const Job *job,
                       const Document *document, ColumnOutput *output)
{
    const Comparison *comparison = comparer->comparison;
    Worker *worker = &comparer->workers[column->has_edited_rules];
    Function *function = worker_read(worker, job, document, comparison->call->diagnostics);
    bool is_done =
        function && (comparison->format == FORMAT_HTML
                         ? run_by_stages(&comparer->arena, worker, job->pipeline, function, output)
                         : worker_run_passes(worker, job->pipeline, function));
    if (is_done) {
        output->code = code_of(&comparer->arena, function);
        output->gave_up = function->properties.failed_isel;
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTR(instr, block)
                output->instr_count++;
        measure(worker, job, function, output);
    }
    arena_reset(&worker->arena);
    return is_done;
}

static bool same_output(const ColumnOutput *a, const ColumnOutput *b)
{
    return a->gave_up == b->gave_up && text_equal(a->code.text, b->code.text);
}

// A program's MIR differs from column to column.
static const Document *read_document(Comparer *comparer, const Job *job, Text name, unsigned hint)
{
    Diagnostics *diagnostics = comparer->comparison->call->diagnostics;
    unsigned count = job->file->functions.count;
    for (unsigned i = 0; i < count; i++)
        if (text_equal(job->file->functions.items[(hint + i) % count].name, name))
            return document_read(&comparer->arena, job->file, (hint + i) % count, diagnostics);
    diagnose(diagnostics, SEVERITY_ERROR, "%s has no function '%.*s' on %s",
             job->file->source->name, TEXT_ARG(name), job->pipeline->gpu.label);
    return NULL;
}

static bool compare_function(Comparer *comparer, Columns columns, const Job **jobs, unsigned index)
{
    static void (*const printers[])(const Comparison *, const FunctionOutputs *,
                                    unsigned) = {[FORMAT_TEXT] = put_outputs_text,
                                                 [FORMAT_JSON] = put_outputs_json,
                                                 [FORMAT_HTML] = put_outputs_html};
    const Comparison *comparison = comparer->comparison;
    ColumnOutput *outputs = ARENA_ARRAY(&comparer->arena, ColumnOutput, columns.count);
    FunctionOutputs function = {jobs[0]->file->source, jobs[0]->file->functions.items[index].name,
                                columns, outputs};
    const Document *document = NULL;
    for (unsigned i = 0; i < columns.count; i++) {
        if (i == 0 || jobs[i]->file != jobs[i - 1]->file)
            document = read_document(comparer, jobs[i], function.name, index);
        if (!document || !run_column(comparer, &columns.items[i], jobs[i], document, &outputs[i]))
            return false;
        while (!same_output(&outputs[outputs[i].same_as], &outputs[i]))
            outputs[i].same_as++;
        if (column_has_baseline(comparison, &columns, i))
            function.differs |= outputs[i].same_as != outputs[i - 1].same_as;
    }
    comparer->compared++;
    comparer->differing += function.differs;
    if (function.differs || comparison->shows_all || !comparison->edited_rule_files)
        printers[comparison->format](comparison, &function, comparer->printed++);
    return true;
}

// A RUN line that mirlab cannot follow is passed over, with a note.
static Columns columns_of_run_lines(const Comparison *comparison, const Source *source)
{
    Arena *arena = comparison->call->arena;
    Diagnostics faults = {0};
    RunLines runs = {0};
    Columns columns = {0};
    run_lines_read(arena, source, &runs, &faults);
    for (unsigned i = 0; i < runs.count; i++) {
        Call call = {&llc_command, runs.items[i].arguments, arena, &faults};
        Pipeline pipeline = {0};
        if (!llc_parse(&call, &pipeline, NULL) || !check_gpu(&pipeline.gpu, &faults))
            continue;
        pipeline.on_failure = ON_FAILURE_MARK;
        Text label = text_format(
            arena, "%.*s (line %u)",
            TEXT_ARG(pipeline.gpu.processor.size > 0 ? pipeline.gpu.processor : TEXT("default")),
            source_position(source, runs.items[i].offset).line);
        comparison_add_column(comparison, &columns, label.data, &pipeline);
    }
    if (faults.text.size > 0 || columns.count == 0)
        diagnose(comparison->call->diagnostics, SEVERITY_NOTE, "%s has %s that mirlab can%s follow",
                 source->name, columns.count > 0 ? "RUN lines" : "no RUN line",
                 columns.count > 0 ? "not" : "");
    buffer_release(&faults.text);
    return columns;
}

// NULL after an error.
static const Job **create_jobs(Call *call, Columns columns, const char *path, const Source *source)
{
    const Job **jobs = ARENA_ARRAY(call->arena, const Job *, columns.count);
    for (unsigned i = 0; i < columns.count; i++) {
        const Pipeline *pipeline = &columns.items[i].pipeline;
        if (i > 0 && (source || columns.items[i].has_edited_rules))
            jobs[i] = job_create(call->arena, pipeline, jobs[i - 1]->file, call->diagnostics);
        else
            jobs[i] =
                source ? call_job_of(call, pipeline, source) : call_read_job(call, pipeline, path);
        if (!jobs[i])
            return NULL;
    }
    return jobs;
}

static bool compare_file(Comparer *comparer, const char *path)
{
    Call *call = comparer->comparison->call;
    Columns columns = comparer->comparison->columns;
    const Source *source = NULL;
    if (!is_program_file(path) && !(source = call_read_source(call, NULL, path)))
        return false;
    if (columns.count == 0 && source)
        columns = columns_of_run_lines(comparer->comparison, source);
    if (columns.count == 0)
        return true;
    const Job **jobs = create_jobs(call, columns, path, source);
    for (unsigned i = 0; jobs && i < jobs[0]->file->functions.count; i++) {
        arena_reset(&comparer->arena);
        if (jobs[0]->file->functions.items[i].text.size > 0 &&
            !compare_function(comparer, columns, jobs, i))
            return false;
    }
    return jobs != NULL;
}

bool compare_code(const Comparison *comparison, Strings paths)
{
    Buffer *out = comparison->out;
    Comparer comparer = {comparison, {{comparison->rule_files}, {comparison->edited_rule_files}}};
    if (comparison->format == FORMAT_HTML)
        put_page_start(comparison, PAGE_OF_CODE);
    put_string(out, comparison->format == FORMAT_JSON ? "[" : "");
    unsigned read = 0;
    for (unsigned i = 0; i < paths.count; i++) {
        const Buffer *messages = &comparison->call->diagnostics->text;
        size_t start = messages->size;
        if (compare_file(&comparer, paths.items[i]))
            read++;
        else if (comparison->format == FORMAT_HTML)
            put_failed_file(out, paths.items[i],
                            (Text){messages->data + start, messages->size - start});
    }

    if (comparison->format == FORMAT_HTML)
        put_page_end(comparison, PAGE_OF_CODE);
    else if (comparison->format == FORMAT_JSON)
        put_string(out, "\n]\n");
    else
        put_format(out, "%s%u of %u functions differ.\n", comparer.printed > 0 ? "\n" : "",
                   comparer.differing, comparer.compared);
    if (comparison->format == FORMAT_TEXT && comparison->view == VIEW_SUMMARY && comparer.differing)
        put_string(out, "--view=diff and --view=code show the code.\n");
    worker_release(&comparer.workers[0]);
    worker_release(&comparer.workers[1]);
    arena_release(&comparer.arena);
    return read > 0;
}
