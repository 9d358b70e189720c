// The input is a MIR file. Each function that the verifier accepts goes through the passes, singly
// and in their usual orders, through the refinement check, and through the encoder.
#include "mir/meaning/check/check.h"
#include "targets/amdgpu/meaning/instructions/semantics.h"
#include "test/fuzz/fuzz.h"
#include "utils/pipeline/encoding.h"

// A function that the legalizer makes longer would take minutes and gigabytes under the sanitizers.
enum { MOST_INSTRS = 20000 };

static const char *const pipelines[] = {
    "amdgpu-prelegalizer-combiner",
    "amdgpu-postlegalizer-combiner",
    "amdgpu-regbank-combiner",
    "localizer",
    "amdgpu-global-isel-divergence-lowering",
    "regbankselect",
    "instruction-select",
    "amdgpu-regbanklegalize",
    "amdgpu-regbankselect,amdgpu-regbanklegalize",
    "legalizer,amdgpu-regbankselect,amdgpu-regbanklegalize,instruction-select",
};

static void encode(Trial *trial, const Job *job, size_t index)
{
    MachineCode code;
    if (!worker_encode(&trial->worker, job, index, 0, &code, &trial->diagnostics))
        return;
    put_listing(&trial->out, &code);
    put_assembly(&trial->out, &code);
    ObjectFile object = amdgpu_object(&trial->arena, code.function->subtarget, 6);
    amdgpu_add_to_object(&object, &code);
    put_object(&trial->out, &object);
    buffer_release(&object.code);
}

static void encode_after_all_passes(Trial *trial, const Job *job, size_t index)
{
    Pipeline pipeline = trial->pipeline;
    pipeline.skips_past_stages = true;
    Job with_passes = *job;
    with_passes.pipeline = &pipeline;
    arena_reset(&trial->worker.arena);
    encode(trial, &with_passes, index);
}

static void fuzz_function(Trial *trial, const Job *job, size_t index)
{
    const Function *before = trial_process(trial, job, index, "none");
    if (!before)
        return;
    const Function *after = trial_process(trial, job, index, "legalizer");
    if (after && after->instr_id_count > MOST_INSTRS)
        return;
    if (after && !after->properties.failed_isel)
        check_refinement(&trial->worker.arena, before, after, &amdgpu_semantics,
                         (CheckOptions){.trials = 1});
    for (size_t i = 0; i < COUNT_OF(pipelines); i++) {
        arena_reset(&trial->worker.arena);
        trial_process(trial, job, index, pipelines[i]);
    }
    encode(trial, job, index);
    encode_after_all_passes(trial, job, index);
}

void fuzz(Trial *trial)
{
    const Job *job = trial_job(trial, &trial->source);
    for (size_t i = 0; job && i < job->file->functions.count; i++)
        fuzz_function(trial, job, i);
}
