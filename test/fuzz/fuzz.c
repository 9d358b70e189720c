// Sets a trial up, and releases it.
#include "test/fuzz/fuzz.h"

#include "targets/amdgpu/language/language.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

const Job *trial_job(Trial *trial, const Source *source)
{
    const MirFile *file = mir_file_read(&trial->arena, source, &amdgpu_target, &trial->diagnostics);
    return file ? job_create(&trial->arena, &trial->pipeline, file, &trial->diagnostics) : NULL;
}

Function *trial_process(Trial *trial, const Job *job, size_t index, const char *passes)
{
    Pipeline pipeline = trial->pipeline;
    for (Text rest = text_of(passes); rest.size > 0;)
        pipeline_add_pass(&trial->arena, &pipeline,
                          text_copy(&trial->arena, text_split(&rest, ',')).data,
                          &trial->diagnostics);
    Job with_passes = *job;
    with_passes.pipeline = &pipeline;
    Function *function = worker_process(&trial->worker, &with_passes, index, &trial->diagnostics);
    if (function)
        put_function(&trial->out, function, pipeline.print);
    return function;
}

void trial_reprint(Trial *trial, const Source *source)
{
    const Job *job = trial_job(trial, source);
    if (!job)
        return;
    PrintOptions brief = {.brief = true};
    put_ir_document(&trial->out, &trial->arena, job->file, job->subtarget.triple, brief);
    put_ir_document(&trial->out, &trial->arena, job->file, job->subtarget.triple,
                    trial->pipeline.print);
    for (size_t i = 0; i < job->file->functions.count; i++) {
        const Function *function = trial_process(trial, job, i, "none");
        if (function)
            put_function(&trial->out, function, brief);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *processor = amdgpu_processors[size % amdgpu_processor_count].name;
    Trial trial = {
        .source = {"input", {(const char *)data, size}},
        .worker = {amdgpu_rule_files},
        .pipeline = {.gpu = {processor, text_of(processor)},
                     .options = DEFAULT_CODEGEN_OPTIONS,
                     .on_failure = ON_FAILURE_EXPLAIN},
    };
    fuzz(&trial);
    worker_release(&trial.worker);
    buffer_release(&trial.diagnostics.text);
    buffer_release(&trial.out);
    arena_release(&trial.arena);
    return 0;
}
