#include "utils/workbench/sweep.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/options.h"
#include "utils/workbench/describe.h"
#include "utils/workbench/verdict.h"

typedef struct {
    LegalizeListener listener;
    Arena *arena;
    Map *fired;
} Recorder;

static void record_rule(LegalizeListener *listener, Instr *instr, const Decision *decision)
{
    (void)instr;
    Recorder *recorder = CONTAINER_OF(listener, Recorder, listener);
    uint64_t key = decision ? (uintptr_t)decision->origin.text.data : 0;
    if (key && !map_get_number(recorder->fired, key))
        map_put_number(recorder->arena, recorder->fired, key, recorder->fired);
}

static Finding judge(const Trial *trial, const Function *after, Buffer *details,
                     Diagnostics *diagnostics)
{
    if (after->properties.failed_isel)
        return FINDING_GAP;
    Verdict verdict = trial_judge(trial, after, diagnostics);
    if (verdict.kind == VERDICT_WRONG)
        put_verdict(details, trial, &verdict);
    return verdict.kind == VERDICT_WRONG ? FINDING_WRONG
           : verdict.kind == VERDICT_OK  ? FINDING_OK
                                         : FINDING_SKIPPED;
}

static Finding try_own(const Trial *trial, Map *fired, Buffer *details, Diagnostics *diagnostics)
{
    Worker *worker = trial->worker;
    Function *function = worker_read(worker, trial->job, trial->document, diagnostics);
    if (!function)
        return FINDING_SKIPPED;
    Recorder recorder = {{record_rule}, &worker->lasting, fired};
    LegalizeResult result = legalize_function(function, worker_rules(worker), &recorder.listener);
    if (result.failure == FAILURE_NONE)
        return is_valid_output(function, details) ? judge(trial, function, details, diagnostics)
                                                  : FINDING_INVALID;
    put_failure_chain(details, &result);
    return result.failure == FAILURE_UNABLE ? FINDING_GAP : FINDING_CYCLE;
}

static void add_option(Arena *arena, Strings *words, const char *option, Text value)
{
    Strings parts = {(const char *[]){option, text_copy(arena, value).data}, 2};
    if (value.size > 0)
        VEC_PUSH(arena, words, strings_join(arena, parts, '='));
}

Strings legalizer_arguments(Arena *arena, const Pipeline *pipeline, const char *program)
{
    static const char *const levels[] = {"-O0", "-O1", "-O2", "-O3"};
    const char *const rest[] = {levels[pipeline->options.opt_level],
                                "-run-pass=legalizer",
                                "-global-isel-abort=0",
                                "-x",
                                "mir",
                                "-o",
                                "-"};
    const Gpu *gpu = &pipeline->gpu;
    Strings words = {0};
    VEC_PUSH(arena, &words, program);
    add_option(arena, &words, "-mtriple", gpu->triple.size > 0 ? gpu->triple : TEXT("amdgcn"));
    add_option(arena, &words, "-mcpu", gpu->processor);
    add_option(arena, &words, "-mattr", gpu->features);
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        VEC_PUSH(arena, &words, rest[i]);
    return words;
}

static Finding try_program(Trial *trial, const SweepOptions *options, Buffer *details,
                           Diagnostics *diagnostics)
{
    Arena *arena = &trial->worker->arena;
    const Pipeline *pipeline = trial->job->pipeline;
    ProcessResult result =
        process_run_limited(arena, legalizer_arguments(arena, pipeline, options->program),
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
    const Document *document = job ? document_read(arena, file, 0, &faults) : NULL;
    const Function *after = document ? worker_read(trial->worker, job, document, &faults) : NULL;
    put_text(details, after ? TEXT("") : buffer_text(&faults.text));
    buffer_release(&faults.text);
    trial->after_path = output.name;
    if (after)
        return judge(trial, after, details, diagnostics);
    // What a pass leaves behind when it gives up need not be valid.
    return text_contains(result.output, "failedISel:      true") ? FINDING_GAP : FINDING_INVALID;
}

Finding sweep_sample(Worker *worker, const Pipeline *pipeline, const SweepOptions *options,
                     const Sample *sample, Map *fired, Buffer *details, Diagnostics *diagnostics)
{
    Trial trial = {worker, sample_job(&worker->arena, pipeline, sample, diagnostics),
                   .options = options->options};
    if (!trial.job ||
        !(trial.document = document_read(&worker->arena, trial.job->file, 0, diagnostics)))
        return FINDING_SKIPPED;
    return options->program ? try_program(&trial, options, details, diagnostics)
                            : try_own(&trial, fired, details, diagnostics);
}
