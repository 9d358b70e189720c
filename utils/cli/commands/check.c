// mirlab check and mirlab audit: do the passes keep the meaning, and which is the first that does
// not?
#include "mir/support/tasks.h"
#include "utils/cli/commands/commands.h"
#include "utils/cli/progress.h"
#include "utils/pipeline/encoding.h"
#include "utils/workbench/judge/audit_log.h"
#include "utils/workbench/judge/known_faults.h"
#include "utils/workbench/judge/solver.h"

enum { COMPILER_SECONDS = 600 };

typedef struct {
    Trial model;
    Worker *workers;
    const Job *after_job; // NULL where our own passes are checked
    Map after_entries;    // by name
    VerdictKind *verdicts;
    unsigned counts[VERDICT_COUNT];
    Prover prover;
    bool audits;
    DumpLog log; // if it has dumps, each is checked against the one before
    Auditor llc; // without a program for our own passes
    Output output;
    Progress progress;
    unsigned error_count;
} Checker;

// Where a pass fails, for whatever reason, the function is merely skipped.
static Function *process_quietly(const Trial *trial, Diagnostics *diagnostics)
{
    Function *function = worker_read(trial->worker, trial->job, trial->document, diagnostics);
    Diagnostics of_passes = {0};
    if (!function)
        return NULL;
    function->diagnostics = &of_passes;
    function->properties.failed_isel |=
        !worker_run_passes(trial->worker, trial->job->pipeline, function);
    function->diagnostics = diagnostics;
    buffer_release(&of_passes.text);
    return function;
}

static Verdict judge(const Checker *checker, const Trial *trial, const Function **judged,
                     Diagnostics *diagnostics)
{
    const Function *after = NULL;
    if (checker->after_job) {
        const FunctionEntry *entry = map_get(&checker->after_entries, trial->document->name);
        if (!entry)
            return (Verdict){VERDICT_SKIPPED,
                             .reason = "the second file has no function of this name"};
        after = worker_process(trial->worker, checker->after_job,
                               (size_t)(entry - checker->after_job->file->functions.items),
                               diagnostics);
    } else {
        after = process_quietly(trial, diagnostics);
    }
    *judged = after;
    return after ? trial_judge(trial, after, diagnostics)
                 : (Verdict){VERDICT_SKIPPED, .reason = "it cannot be read"};
}

static VerdictKind check_whole(const Checker *checker, const Trial *trial, TaskOutput *output)
{
    const Function *after = NULL;
    Verdict verdict = judge(checker, trial, &after, &output->diagnostics);
    put_verdict(&output->text, trial, &verdict);
    if (verdict.kind == VERDICT_WRONG)
        put_faults_behind(&output->text, faults_behind(trial, after));
    return verdict.kind;
}

static VerdictKind check_each_pass(const Checker *checker, const Trial *trial, TaskOutput *output)
{
    bool has_log = checker->log.dumps.count > 0;
    Audit audit = has_log ? audit_log(trial, &checker->log)
                          : audit_function(trial, checker->llc.program ? &checker->llc : NULL,
                                           &output->diagnostics);
    put_audit(&output->text, trial, &audit);
    if (audit.verdict.kind == VERDICT_WRONG && !has_log)
        put_faults_behind(&output->text, faults_behind(trial, NULL));
    return audit.verdict.kind;
}

static void check_function(void *context, unsigned thread, size_t index, TaskOutput *output)
{
    const Checker *checker = context;
    Trial trial = checker->model;
    trial.worker = &checker->workers[thread];
    if (trial.job->file->functions.items[index].text.size > 0 &&
        (trial.document =
             document_read(&trial.worker->arena, trial.job->file, index, &output->diagnostics)))
        checker->verdicts[index] =
            (checker->audits ? check_each_pass : check_whole)(checker, &trial, output);
    arena_reset(&trial.worker->arena);
}

static void write_verdict(void *context, size_t index, TaskOutput *output)
{
    Checker *checker = context;
    checker->counts[checker->verdicts[index]] += output->text.size > 0;
    checker->error_count += output->diagnostics.error_count;
    progress_advance(&checker->progress);
    if (output->diagnostics.text.size > 0)
        progress_end(&checker->progress);
    diagnostics_flush(&output->diagnostics);
    put_text(&checker->output.pending, buffer_text(&output->text));
}

static bool read_files(Call *call, const Pipeline *pipeline, Checker *checker)
{
    Trial *model = &checker->model;
    model->path = call->operands.items[0];
    model->after_path = call->operands.count == 2 ? call->operands.items[1] : NULL;
    model->rules_folder = call->rules_folder;
    const Source *source = call_read_source(call, pipeline, model->path);
    if (source && checker->audits && !checker->llc.program) {
        DumpLog log = dump_log_read(call->arena, source);
        if (dump_log_has_repeats(&log)) {
            checker->log = log;
            source = first_dumps_as_mir(call->arena, &log);
        }
    }
    if (!(model->job = call_job_of(call, pipeline, source)) ||
        (model->after_path &&
         !(checker->after_job = call_read_job(call, pipeline, model->after_path))))
        return false;
    if (checker->after_job)
        checker->after_entries = functions_by_name(call->arena, checker->after_job->file);
    return !checker->llc.program ||
           auditor_prepare(&checker->llc, call->arena, model->job, call->diagnostics);
}

static Status check_all(Call *call, Checker *checker, const Source *rule_files)
{
    size_t count = checker->model.job->file->functions.count;
    unsigned threads = call_threads(call, count < 2 ? 0 : SIZE_MAX);
    if (!prover_start(&checker->prover, call_threads(call, SIZE_MAX),
                      &checker->model.options.solver, call->diagnostics))
        return STATUS_FAILED;
    checker->workers = workers_create(call->arena, rule_files, threads);
    checker->verdicts = ARENA_ARRAY(call->arena, VerdictKind, count);
    checker->output = output_to(call->output);
    diagnostics_flush(call->diagnostics);
    checker->progress = progress_start("checked", count);
    tasks_run(&(Tasks){count, threads, checker, check_function, write_verdict});
    progress_end(&checker->progress);
    workers_release(checker->workers, threads);

    const unsigned *counts = checker->counts;
    prover_finish(&checker->prover, call->diagnostics);
    put_char(&checker->output.pending, '\n');
    if (checker->model.options.solver)
        put_format(&checker->output.pending, "%u proved, ", counts[VERDICT_PROVED]);
    put_format(&checker->output.pending,
               "%u passed, %u failed, %u not judged; 'ok' means tested, not proved.\n",
               counts[VERDICT_OK], counts[VERDICT_WRONG], counts[VERDICT_SKIPPED]);
    bool is_written = output_commit(&checker->output, call->diagnostics);
    return is_written && counts[VERDICT_WRONG] + checker->error_count == 0 ? STATUS_OK
                                                                           : STATUS_FAILED;
}

// `own` is the command's one further option.
static Status run_checker(Call *call, Checker *checker, Option own)
{
    const char *last_pass = NULL;
    unsigned seed = 0;
    const Option options[] = {
        {"trials", "N", "how many random inputs to try on each function",
         .number = &checker->model.options.trials},
        {"seed", "N", "for those inputs", .number = &seed},
        {"stop-after", "PASS", "with one file: the last pass to run, or encode",
         .string = &last_pass},
        PROOF_OPTIONS(&checker->prover),
        {"time-limit", "SECONDS", "with --prove: for each function",
         .number = &checker->prover.seconds},
        PIPELINE_OPTION(call),
        own,
        {0},
    };
    Pipeline pipeline = {0};
    if (!call_parse(call, options) || !call_gpu(call, &pipeline.gpu))
        return call->status;
    if (call->operands.count != 1 && (call->operands.count != 2 || checker->audits))
        return call_refuse(
            call, checker->audits
                      ? "name one MIR file"
                      : "name a MIR file, or one from before a compiler and one from after");
    if (checker->llc.program && last_pass && strcmp(last_pass, encoding_pass.name) == 0)
        return call_refuse(call, "--stop-after=encode is for mirlab's own code, not that of --llc");
    if (call->operands.count == 1 && !call_passes_or_encoding_until(call, last_pass, &pipeline))
        return call->status;

    pipeline.options = call->options;
    checker->model.options.seed = seed;
    const Source *rule_files = call_rule_files(call);
    return rule_files && read_files(call, &pipeline, checker) ? check_all(call, checker, rule_files)
                                                              : STATUS_FAILED;
}

static Status run_check(Call *call)
{
    return run_checker(call, &(Checker){0}, (Option){0});
}

static Status run_audit(Call *call)
{
    Checker checker = {.audits = true, .llc.limits = {COMPILER_SECONDS}};
    call->pipeline = "llc";
    return run_checker(call, &checker,
                       (Option){"llc", "PROGRAM", "audit this compiler's passes in place of ours",
                                .string = &checker.llc.program});
}

const Command check_command = {
    .name = "check",
    .usage = "-mcpu=GPU [OPTION...] FILE [AFTER]",
    .summary =
        "Tests or proves that passes, ours or another compiler's, keep each function's meaning",
    .example = "mirlab check -mcpu=si test.mir",
    .run = run_check,
    .is_tolerant = true,
};

const Command audit_command = {
    .name = "audit",
    .usage = "-mcpu=GPU [OPTION...] FILE",
    .summary = "Checks each pass in turn, and names the first that changes a function's meaning",
    .example = "mirlab audit -mcpu=gfx1030 --llc=llc-22 test.mir",
    .run = run_audit,
    .is_tolerant = true,
};
