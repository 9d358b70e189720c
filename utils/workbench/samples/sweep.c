#include "utils/workbench/samples/sweep.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/compiler.h"
#include "utils/workbench/explain/describe.h"
#include "utils/workbench/judge/known_faults.h"

static Finding judge(const Trial *trial, const Function *after, Buffer *details,
                     Diagnostics *diagnostics)
{
    if (after->properties.failed_isel)
        return FINDING_GAP;
    Verdict verdict = trial_judge(trial, after, diagnostics);
    const char *known = verdict.kind == VERDICT_WRONG ? faults_behind(trial, after) : NULL;
    if (known) {
        put_faults_behind(details, known);
        return FINDING_KNOWN;
    }
    if (verdict.kind == VERDICT_WRONG)
        put_verdict(details, trial, &verdict);
    return verdict.kind == VERDICT_WRONG    ? FINDING_WRONG
           : verdict.kind == VERDICT_PROVED ? FINDING_PROVED
           : verdict.kind == VERDICT_OK     ? FINDING_OK
                                            : FINDING_SKIPPED;
}

// FINDING_OK where it succeeds.
static Finding try_pass(const Trial *trial, const Pass *pass, Function *function, Buffer *details)
{
    Worker *worker = trial->worker;
    if (strcmp(pass->name, "legalizer") == 0) {
        LegalizeResult result = legalize_function(function, worker_rules(worker), NULL);
        pass->set_properties(&function->properties);
        if (result.failure != FAILURE_NONE) {
            put_failure_chain(details, &result);
            return result.failure == FAILURE_UNABLE ? FINDING_GAP : FINDING_CYCLE;
        }
    } else if (!worker_run_pass(worker, trial->job->pipeline, pass, function)) {
        return FINDING_INVALID;
    }
    if (function->properties.failed_isel)
        return FINDING_GAP;
    return is_valid_output(function, details) ? FINDING_OK : FINDING_INVALID;
}

static Finding try_own(const Trial *trial, Buffer *details, Diagnostics *diagnostics)
{
    Function *function = worker_read(trial->worker, trial->job, trial->document, diagnostics);
    if (!function)
        return FINDING_SKIPPED;
    PassList passes = pipeline_schedule(trial->job->pipeline, function);
    Finding finding = FINDING_OK;
    for (unsigned i = 0; i < passes.count && finding == FINDING_OK; i++)
        finding = try_pass(trial, passes.items[i], function, details);
    return finding == FINDING_OK ? judge(trial, function, details, diagnostics) : finding;
}

static Finding try_program(Trial *trial, const SweepOptions *options, Buffer *details,
                           Diagnostics *diagnostics)
{
    Arena *arena = &trial->worker->arena;
    const Pipeline *pipeline = trial->job->pipeline;
    ProcessResult result =
        process_run_limited(arena, compiler_arguments(arena, pipeline, options->program),
                            trial->document->source->text, options->limits, diagnostics);
    if (result.end != PROCESS_SUCCEEDED) {
        put_text(details, text_split(&result.errors, '\n'));
        return result.end == PROCESS_TIMED_OUT ? FINDING_HANG : FINDING_CRASH;
    }

    Diagnostics faults = {0};
    Source output = {"<output>", result.output};
    const MirFile *file = mir_file_read(arena, &output, &amdgpu_target, &faults);
    const Job *job =
        file && file->functions.count == 1 ? job_create(arena, pipeline, file, &faults) : NULL;
    const Function *after = job ? worker_read_at(trial->worker, job, 0, &faults) : NULL;
    put_text(details, after ? TEXT("") : buffer_text(&faults.text));
    buffer_release(&faults.text);
    trial->after_path = output.name;
    if (after)
        return judge(trial, after, details, diagnostics);
    // What a pass leaves behind when it gives up need not be valid.
    return output_has_failed_isel(result.output) ? FINDING_GAP : FINDING_INVALID;
}

Finding sweep_sample(Worker *worker, const Pipeline *pipeline, const SweepOptions *options,
                     const Sample *sample, Buffer *details, Diagnostics *diagnostics)
{
    Trial trial = {worker, sample_job(&worker->arena, pipeline, sample, diagnostics),
                   .options = options->options};
    if (!trial.job ||
        !(trial.document = document_read(&worker->arena, trial.job->file, 0, diagnostics)))
        return FINDING_SKIPPED;
    return options->program ? try_program(&trial, options, details, diagnostics)
                            : try_own(&trial, details, diagnostics);
}
