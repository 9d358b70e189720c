#include "utils/workbench/judge/known_faults.h"

#include "utils/cli/options.h"
#include "utils/workbench/judge/audit.h"

static bool has_same_stage(const Trial *trial, const FunctionProperties *done)
{
    Diagnostics unwanted = {0};
    const Function *before = worker_read(trial->worker, trial->job, trial->document, &unwanted);
    buffer_release(&unwanted.text);
    return before && before->properties.legalized == done->legalized &&
           before->properties.reg_bank_selected == done->reg_bank_selected && !done->selected;
}

// Guesses the passes behind another compiler's output from its properties. If those have not
// changed, the pass was a combiner.
static Pipeline own_pipeline(const Trial *trial, const Function *after)
{
    Pipeline pipeline = *trial->job->pipeline;
    pipeline.on_failure = ON_FAILURE_MARK;
    pipeline.trace = (TraceOptions){0};
    if (pipeline.passes.count > 0)
        return pipeline;
    const FunctionProperties *done = &after->properties;
    const char *last = done->selected            ? "instruction-select"
                       : done->reg_bank_selected ? "regbankselect"
                                                 : "legalizer";
    pipeline.skips_past_stages = !has_same_stage(trial, done);
    if (!pipeline.skips_past_stages)
        last = done->reg_bank_selected ? "amdgpu-regbank-combiner"
               : done->legalized       ? "amdgpu-postlegalizer-combiner"
                                       : "amdgpu-prelegalizer-combiner";
    pipeline_add_until(&trial->worker->arena, &pipeline, pass_named(last, NULL), PIPELINE_PLAIN);
    return pipeline;
}

typedef struct {
    bool is_wrong;
    Strings faults; // that the passes met
} Attempt;

static Trial with_pipeline(const Trial *trial, Pipeline pipeline, const char *fixes)
{
    Arena *arena = &trial->worker->arena;
    if (fixes)
        pipeline.options.fixes =
            text_format(arena, "%s,%s", fixes, pipeline.options.fixes ? pipeline.options.fixes : "")
                .data;
    Job job = *trial->job;
    job.pipeline = arena_copy(arena, &pipeline, sizeof pipeline);
    job.module = module_with_options(arena, job.module, pipeline.options);
    Trial other = *trial;
    other.job = arena_copy(arena, &job, sizeof job);
    return other;
}

Trial trial_with_all_fixed(const Trial *trial)
{
    return with_pipeline(trial, *trial->job->pipeline, "all");
}

static Attempt attempt_with(const Trial *given, const Function *after, const char *fixes)
{
    Trial trial = with_pipeline(given, own_pipeline(given, after), fixes);
    trial.skips_blame = true;
    Diagnostics unwanted = {0};
    Attempt attempt = {0};
    Function *function = worker_read(trial.worker, trial.job, trial.document, &unwanted);
    if (function && worker_run_passes(trial.worker, trial.job->pipeline, function)) {
        for (unsigned i = 0; i < function->faults.count; i++)
            VEC_PUSH(&trial.worker->arena, &attempt.faults, function->faults.items[i].name);
        attempt.is_wrong = (fixes || attempt.faults.count > 0) &&
                           (after ? trial_judge(&trial, function, &unwanted)
                                  : audit_function(&trial, NULL, &unwanted).verdict)
                                   .kind == VERDICT_WRONG;
    }
    buffer_release(&unwanted.text);
    return attempt;
}

const char *faults_behind(const Trial *trial, const Function *after)
{
    Attempt plain = attempt_with(trial, after, NULL);
    if (!plain.is_wrong || attempt_with(trial, after, "all").is_wrong)
        return NULL;
    for (unsigned i = 0; plain.faults.count > 1 && i < plain.faults.count; i++)
        if (!attempt_with(trial, after, plain.faults.items[i]).is_wrong)
            return plain.faults.items[i];
    return strings_join(&trial->worker->arena, plain.faults, ',');
}

void put_faults_behind(Buffer *out, const char *faults)
{
    if (faults)
        put_format(out, "  a known fault of LLVM, which goes with --fix=%s\n", faults);
    else
        put_string(out, "  no known fault of LLVM explains it\n");
}
