// Functions of one configuration share a file, so that another compiler starts once for them all.
#include "utils/workbench/hunt/hunt.h"

#include "mir/support/tasks.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/hunt/supply.h"

#include <stdlib.h>

enum { BATCHES_PER_ROUND = 6, BATCH_SIZE = 24 };

typedef struct {
    const Configuration *configuration;
    Recipe recipes[BATCH_SIZE];
    Text functions[BATCH_SIZE]; // empty where what came out is not valid
    Symptom symptoms[BATCH_SIZE];
    unsigned generated;
    unsigned judged;
    Arena arena;
} Batch;

typedef struct {
    Hunt *hunt;
    Batch batches[BATCHES_PER_ROUND];
} Round;

// Combiners rewrite the code that selection patterns look for, so only pipelines without them aim
// at those patterns.
static Recipe choose_recipe(Hunt *hunt, const Configuration *configuration)
{
    const Pipeline *pipeline = &configuration->examiner.pipeline;
    const Subtarget *subtarget = &configuration->steering->subtarget;
    bool combines = pipeline->kind == PIPELINE_LLC || VEC_LAST(&pipeline->passes)->is_optional;
    bool is_uniform = pipeline_bank_selector(pipeline, subtarget) == BANK_SELECTOR_UNIFORM;
    Recipe recipe = {GENERATE_OPERATIONS,         random_word(&hunt->random),
                     amdgpu_wave_size(subtarget), subtarget->release,
                     .is_executable = true,       .may_diverge = pipeline->kind == PIPELINE_LLC};
    unsigned draw = random_below(&hunt->random, 100);
    RuleKind banks = is_uniform ? RULES_UNIFORM_BANKS : RULES_BANKS;
    if (draw < 15)
        return recipe;
    if (combines && draw < 50)
        recipe.kind = GENERATE_IDIOMS;
    else if (combines)
        steer(configuration->steering, draw < 80 ? RULES_COMBINE : banks, &hunt->random, &recipe);
    else
        steer(configuration->steering,
              draw < 25   ? RULES_LEGALITY
              : draw < 40 ? RULES_LOWERING
              : draw < 60 ? banks
                          : RULES_SELECTION,
              &hunt->random, &recipe);
    return recipe;
}

static Text generate_batch(Batch *batch, Worker *worker)
{
    Buffer file = {0};
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        Text function =
            supply_function(worker, &batch->configuration->examiner, i, &batch->recipes[i]);
        batch->functions[i] = text_copy(&batch->arena, function);
        batch->generated += function.size > 0;
        put_text(&file, function);
        arena_reset(&worker->arena);
    }
    return buffer_keep(&batch->arena, &file);
}

static bool has_failed(const Auditor *llc)
{
    for (unsigned i = 0; i < llc->passes.count; i++)
        if (llc->stages[i].failure && !llc->stages[i].job)
            return true;
    return false;
}

// `llc` has run on the whole batch, or is NULL. One function may have spoilt that run for all.
static Symptom find_symptom(Batch *batch, const Specimen *specimen, const Auditor *llc,
                            Diagnostics *diagnostics)
{
    const Examiner *examiner = specimen->examiner;
    Trial trial = {specimen->worker, specimen->job, specimen->document, examiner->options};
    trial.skips_blame = true;
    bool is_alone = llc && has_failed(llc);
    Symptom symptom = is_alone ? examine(specimen, SYMPTOM_ANY_FAILURE, diagnostics) : (Symptom){0};
    if (symptom.kind)
        return symptom;
    if (llc) { // only so that the steering learns which rules it meets
        Diagnostics unwanted = {0};
        specimen->function->diagnostics = &unwanted;
        worker_run_passes(specimen->worker, &examiner->pipeline, specimen->function);
        specimen->function->diagnostics = NULL;
        buffer_release(&unwanted.text);
    }
    Auditor alone = {examiner->llc, examiner->limits};
    VerdictKind verdict = audit_function(&trial, is_alone ? &alone : llc, diagnostics).verdict.kind;
    batch->judged += verdict != VERDICT_SKIPPED;
    if (verdict_holds(verdict) || (verdict == VERDICT_SKIPPED && llc))
        return (Symptom){0};
    Specimen fresh = specimen_read(specimen->worker, examiner, specimen->mir);
    return examine(&fresh, verdict == VERDICT_WRONG ? SYMPTOM_WRONG : SYMPTOM_ANY_FAILURE,
                   diagnostics);
}

static void run_batch(void *context, unsigned thread, size_t task, TaskOutput *output)
{
    Round *round = context;
    Batch *batch = &round->batches[task];
    Worker *worker = &round->hunt->workers[thread];
    const Examiner *examiner = &batch->configuration->examiner;
    Source source = {"<batch>", generate_batch(batch, worker)};
    Auditor llc = {examiner->llc, examiner->limits};
    if (examiner->llc) {
        Diagnostics *diagnostics = &output->diagnostics;
        const MirFile *file = mir_file_read(&batch->arena, &source, &amdgpu_target, diagnostics);
        const Job *job =
            file ? job_create(&batch->arena, &examiner->pipeline, file, diagnostics) : NULL;
        if (!job || !auditor_prepare(&llc, &batch->arena, job, diagnostics))
            return;
    }
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        if (batch->functions[i].size == 0)
            continue;
        Specimen specimen = specimen_read(worker, examiner, batch->functions[i]);
        batch->symptoms[i] =
            symptom_copy(&batch->arena, find_symptom(batch, &specimen, examiner->llc ? &llc : NULL,
                                                     &output->diagnostics));
        arena_reset(&worker->arena);
    }
}

static void count_batch(void *context, size_t task, TaskOutput *output)
{
    Round *round = context;
    round->hunt->generated += round->batches[task].generated;
    round->hunt->judged += round->batches[task].judged;
    diagnostics_append(round->hunt->diagnostics, &output->diagnostics);
    output->is_last = output->diagnostics.error_count > 0;
}

// Empty where the symptom does not tell its fault from others.
static Text identity_of(Arena *arena, const Symptom *symptom)
{
    if (symptom->known.size > 0 || symptom->cause.size == 0)
        return text_copy(arena, symptom->known);
    return text_format(arena, "%s %s %s", symptom_names[symptom->kind], symptom->pass.data,
                       symptom->cause.data);
}

// Where nothing else does, the last operation that is left tells faults apart.
static Text identity_after_reducing(Hunt *hunt, Reducer *reducer)
{
    const Symptom *symptom = &reducer->symptom;
    Text identity = identity_of(hunt->arena, symptom);
    if (identity.size > 0)
        return identity;
    const char *last = "";
    Specimen specimen = specimen_read(reducer->workers, reducer->examiner, reducer->mir);
    FOR_EACH_BLOCK(block, specimen.function)
        FOR_EACH_INSTR(instr, block)
            if (instr_is(instr, OPCODE_GENERIC) && !opcode_is_extension(instr->opcode))
                last = rule_root_name(&amdgpu_target, instr->opcode, instr_intrinsic(instr)).data;
    return text_format(hunt->arena, "%s %s %s", symptom_names[symptom->kind], symptom->pass.data,
                       last);
}

static bool is_seen(Hunt *hunt, Text identity)
{
    if (identity.size == 0 || map_get(&hunt->seen, identity))
        return identity.size > 0;
    map_put(hunt->arena, &hunt->seen, text_copy(hunt->arena, identity), hunt);
    return false;
}

static bool follow_up(Hunt *hunt, Batch *batch, unsigned index)
{
    const Symptom *symptom = &batch->symptoms[index];
    Text identity = identity_of(&batch->arena, symptom);
    if (!symptom->kind || is_seen(hunt, identity))
        return true;
    Reducer reducer = {&batch->configuration->examiner, hunt->workers + hunt->threads,
                       hunt->threads, hunt->diagnostics};
    reduce(&reducer, batch->functions[index], *symptom);
    Text reduced = identity_after_reducing(hunt, &reducer);
    bool goes_on = hunt->diagnostics->error_count == 0 &&
                   ((!text_equal(reduced, identity) && is_seen(hunt, reduced)) ||
                    hunt->report(hunt, &reducer));
    arena_release(&reducer.arena);
    return goes_on;
}

bool hunt_round(Hunt *hunt)
{
    Round *round = heap_resize(NULL, sizeof *round);
    *round = (Round){hunt};
    for (Batch *batch = round->batches; batch < round->batches + BATCHES_PER_ROUND; batch++) {
        batch->configuration =
            &hunt->configurations.items[hunt->batches++ % hunt->configurations.count];
        for (unsigned i = 0; i < BATCH_SIZE; i++)
            batch->recipes[i] = choose_recipe(hunt, batch->configuration);
    }
    tasks_run(&(Tasks){BATCHES_PER_ROUND, hunt->threads, round, run_batch, count_batch});

    bool goes_on = hunt->diagnostics->error_count == 0;
    for (Batch *batch = round->batches; batch < round->batches + BATCHES_PER_ROUND; batch++) {
        steering_update(batch->configuration->steering, hunt->workers, hunt->threads);
        for (unsigned i = 0; i < BATCH_SIZE && goes_on; i++)
            goes_on = follow_up(hunt, batch, i);
        arena_release(&batch->arena);
    }
    free(round);
    return goes_on;
}
