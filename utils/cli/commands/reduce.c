// mirlab reduce: shrinks MIR for as long as something goes wrong with it.
#include "utils/cli/commands/commands.h"
#include "utils/cli/progress.h"
#include "utils/pipeline/compiler.h"
#include "utils/pipeline/temporaries.h"
#include "utils/workbench/reduce/reducer.h"

enum { DEFAULT_SECONDS = 5, TEST_SECONDS = 60, DEFAULT_MEGABYTES = 4096 };

typedef struct {
    Reducer reducer;
    Call *call;
    Examiner examiner;
    SymptomKind kind;
    const char *last_pass;
    const Source *source;
    Progress progress;
} Reduction;

static bool write_test(Reduction *r)
{
    Buffer text = {0};
    put_reduced_test(&text, &r->reducer);
    bool is_written = file_write(r->call->output, buffer_text(&text), r->call->diagnostics);
    buffer_release(&text);
    return is_written;
}

static bool goes_on(Reducer *reducer, bool has_shrunk)
{
    Reduction *r = CONTAINER_OF(reducer, Reduction, reducer);
    const char *output = r->call->output;
    progress_show(&r->progress, "%u instructions left after %u tries", reducer->instr_count,
                  reducer->tried);
    // So that even a kill leaves the best so far.
    bool saves = has_shrunk && !is_standard_stream(output) && !is_special_file(output);
    return (!saves || write_test(r)) && !is_interrupted();
}

// Gives false if none has the symptom.
static bool reduce_first_that_fails(Reduction *r)
{
    Call *call = r->call;
    Worker *worker = r->reducer.workers;
    const Job *job = call_job_of(call, &r->examiner.pipeline, r->source);
    for (unsigned i = 0; job && i < job->file->functions.count; i++) {
        if (job->file->functions.items[i].text.size == 0 || call->diagnostics->error_count > 0)
            continue;
        arena_reset(&worker->arena);
        Text mir = function_alone(&worker->arena, worker, job, i, call->diagnostics);
        Specimen specimen = specimen_read(worker, &r->examiner, mir);
        Symptom symptom =
            specimen.function ? examine(&specimen, r->kind, call->diagnostics) : (Symptom){0};
        if (symptom.kind) {
            diagnostics_flush(call->diagnostics);
            catch_interrupts();
            reduce(&r->reducer, mir, symptom);
            return true;
        }
    }
    return false;
}

static bool choose_passes(Reduction *r, const char *last_pass)
{
    r->examiner.pipeline.passes = (PassList){0};
    return call_passes_until(r->call, last_pass, &r->examiner.pipeline);
}

// Unless the user chooses the passes, more are tried until something goes wrong.
static bool search_and_reduce(Reduction *r)
{
    Call *call = r->call;
    if (reduce_first_that_fails(r))
        return true;
    if (r->last_pass || call->pipeline || r->kind == SYMPTOM_TEST || call->diagnostics->error_count)
        return false;
    if (choose_passes(r, "instruction-select") && reduce_first_that_fails(r))
        return true;
    call->pipeline = "llc";
    return choose_passes(r, NULL) && reduce_first_that_fails(r);
}

static bool choose_symptom(Reduction *r, const char *condition)
{
    Examiner *examiner = &r->examiner;
    r->kind = examiner->test ? SYMPTOM_TEST : SYMPTOM_NONE;
    for (SymptomKind kind = SYMPTOM_WRONG; condition && kind < SYMPTOM_TEST; kind++)
        if (strcmp(condition, symptom_names[kind]) == 0)
            r->kind = kind;
    if (!r->kind || (condition && examiner->test))
        call_refuse(r->call, "give --while=wrong, stuck, crash, hang, invalid or differs, or else "
                             "--test=PROGRAM");
    else if ((r->kind == SYMPTOM_CRASH || r->kind == SYMPTOM_DIFFERS) && !examiner->llc)
        call_refuse(r->call, "--while=%s needs --llc=PROGRAM", condition);
    if (!examiner->limits.seconds)
        examiner->limits.seconds = examiner->test ? TEST_SECONDS : DEFAULT_SECONDS;
    return r->call->status == STATUS_OK;
}

static Status run_reduce(Call *call)
{
    Reduction r = {.call = call, .examiner.limits.megabytes = DEFAULT_MEGABYTES};
    Examiner *examiner = &r.examiner;
    const char *condition = NULL;
    const Option options[] = {
        {"while", "CONDITION", "wrong, stuck, crash, hang, invalid or differs",
         .string = &condition},
        {"test", "PROGRAM", "or while this exits with 0, given the file's name",
         .string = &examiner->test},
        {"llc", "PROGRAM", "the compiler that goes wrong, or differs from ours",
         .string = &examiner->llc},
        {"time-limit", "SECONDS", "for each of its runs; 5 by default, 60 for a test",
         .number = &examiner->limits.seconds},
        {"stop-after", "PASS", "the last pass to run; by default as many as it takes",
         .string = &r.last_pass},
        PIPELINE_OPTION(call),
        {0},
    };
    if (!call_parse(call, options) || !call_gpu(call, &examiner->pipeline.gpu) ||
        !choose_symptom(&r, condition) || !choose_passes(&r, r.last_pass))
        return call->status;
    if (call->operands.count != 1)
        return call_refuse(call, "name one file, or - for standard input");
    examiner->pipeline.options = call->options;
    examiner->rules_folder = call->rules_folder;
    const Source *rule_files = call_rule_files(call);
    if (!rule_files ||
        !(r.source = call_read_source(call, &examiner->pipeline, call->operands.items[0])))
        return STATUS_FAILED;

    disable_symbolization();
    unsigned threads = call_threads(call, SIZE_MAX);
    r.reducer = (Reducer){examiner, workers_create(call->arena, rule_files, threads), threads,
                          call->diagnostics, goes_on};
    r.progress = progress_start("", 0);
    bool is_found = search_and_reduce(&r);
    progress_end(&r.progress);
    bool is_written = is_found && write_test(&r);
    if (is_written)
        diagnose(call->diagnostics, SEVERITY_NOTE, "%s%u instruction%s left, besides copies",
                 is_interrupted() ? "interrupted with " : "", r.reducer.instr_count,
                 r.reducer.instr_count == 1 ? "" : "s");
    else if (call->diagnostics->error_count == 0)
        diagnose(call->diagnostics, SEVERITY_ERROR, "the condition holds for no function of %s",
                 r.source->name);
    arena_release(&r.reducer.arena);
    workers_release(r.reducer.workers, threads);
    return is_written && !is_interrupted() ? STATUS_OK : STATUS_FAILED;
}

const Command reduce_command = {
    .name = "reduce",
    .usage = "-mcpu=GPU --while=CONDITION [OPTION...] FILE",
    .summary = "Shrinks MIR for as long as it keeps its fault, and writes a lit test",
    .example = "mirlab reduce -mcpu=gfx9 --while=wrong big.mir -o small.mir",
    .run = run_reduce,
    .is_tolerant = true,
};
