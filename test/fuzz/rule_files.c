// The input is a rule file of the user's own, with rules of any kind. If it is sound, samples of
// the first operations that it names go through both of llc's pipelines with it.
#include "targets/amdgpu/language/language.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "test/fuzz/fuzz.h"
#include "utils/workbench/samples/grid.h"

#include <ctype.h>

enum { MAX_OPERATIONS = 2, SAMPLES_PER_OPERATION = 10 };

static void process_samples(Trial *trial, Sample model)
{
    Samples samples = grid_samples(&trial->arena, model, true);
    uint64_t choice = hash_text(trial->source.text);
    for (unsigned i = 0; samples.count > 0 && i < SAMPLES_PER_OPERATION; i++) {
        choice = hash_mix(choice, i);
        const Sample *sample = &samples.items[choice % samples.count];
        Pipeline pipeline = trial->pipeline;
        pipeline.bank_selector =
            text_contains(trial->source.text, "uniform_banks") ? BANK_SELECTOR_UNIFORM : 0;
        pipeline.trace = (TraceOptions){.prints = i == 0, .explains = true};
        pipeline_add_until(&trial->arena, &pipeline, pass_named("instruction-select", NULL),
                           PIPELINE_LLC);
        const Job *job = sample_can_be_written(sample)
                             ? sample_job(&trial->arena, &pipeline, sample, &trial->diagnostics)
                             : NULL;
        const Function *function =
            job ? worker_process(&trial->worker, job, 0, &trial->diagnostics) : NULL;
        if (function)
            put_function(&trial->out, function, pipeline.print);
        arena_reset(&trial->worker.arena);
    }
}

static Text take_name(Text *rest)
{
    size_t size = 0;
    while (size < rest->size && (isalnum((unsigned char)rest->data[size]) ||
                                 rest->data[size] == '_' || rest->data[size] == '.'))
        size++;
    Text name = {rest->data, size};
    size += size < rest->size;
    *rest = (Text){rest->data + size, rest->size - size};
    return name;
}

static const Source *files_with(Trial *trial)
{
    VEC(Source) files = {0};
    for (const Source *file = amdgpu_rule_files; file->name; file++)
        VEC_PUSH(&trial->arena, &files, *file);
    VEC_PUSH(&trial->arena, &files, trial->source);
    VEC_PUSH(&trial->arena, &files, (Source){0});
    return files.items;
}

void fuzz(Trial *trial)
{
    Rulebook *book =
        rulebook_open(&trial->arena, &amdgpu_language, files_with(trial), &trial->diagnostics);
    if (!book || !rulebook_check_edited(book))
        return;
    trial->worker.rules = book;
    unsigned count = 0;
    for (Text rest = trial->source.text; rest.size > 0 && count < MAX_OPERATIONS;) {
        Text name = take_name(&rest);
        Opcode opcode = shared_opcode_named(name);
        IntrinsicId intrinsic = amdgpu_target.intrinsic_named(name);
        if (!intrinsic && !opcode_needs_legalizing(opcode))
            continue;
        process_samples(trial, intrinsic ? sample_of_intrinsic(intrinsic) : (Sample){opcode});
        count++;
    }
}
