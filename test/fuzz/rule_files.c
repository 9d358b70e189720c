// The input takes the place of all rule files but common.rules. If it is sound, samples of the
// opcodes that it names are legalized with it.
#include "targets/amdgpu/language/language.h"
#include "test/fuzz/fuzz.h"
#include "utils/workbench/samples/sample.h"

static void legalize_samples(Trial *trial, Opcode opcode)
{
    const Type types[] = {scalar_type(8), scalar_type(32), scalar_type(96),
                          vector_type(3, scalar_type(16))};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        Sample sample = {opcode, {types[i]}};
        if (!sample_complete(&sample, 1))
            continue;
        const Job *job = sample_job(&trial->arena, &trial->pipeline, &sample, &trial->diagnostics);
        if (job)
            trial_process(trial, job, 0, "legalizer");
        arena_reset(&trial->worker.arena);
    }
}

void fuzz(Trial *trial)
{
    const Source *common = amdgpu_rule_files;
    while (strcmp(common->name, "common.rules") != 0)
        common++;
    const Source files[] = {*common, trial->source, {0}};
    trial->worker.rule_files = files;
    Rulebook *book = rulebook_open(&trial->arena, &amdgpu_language, files, &trial->diagnostics);
    if (!book || !rulebook_check(book))
        return;
    trial->worker.rules = book;
    for (unsigned opcode = 1; opcode < FIRST_TARGET_OPCODE; opcode++)
        if (opcode_needs_legalizing(opcode) && opcode_has_sample(opcode) &&
            text_contains(trial->source.text, shared_opcodes[opcode].name))
            legalize_samples(trial, opcode);
}
