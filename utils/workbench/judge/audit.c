#include "utils/workbench/judge/audit.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/compiler.h"
#include "utils/workbench/judge/blame.h"

// The uniform bank selector is two passes, and only their joint result need make sense.
static bool is_half_done(PassList passes, unsigned index)
{
    return index + 1 < passes.count &&
           passes.items[index]->bank_selector == BANK_SELECTOR_UNIFORM &&
           passes.items[index + 1]->bank_selector == BANK_SELECTOR_UNIFORM;
}

static Pipeline first_passes(const Pipeline *whole, PassList passes, unsigned count)
{
    Pipeline pipeline = *whole;
    pipeline.passes = (PassList){passes.items, count};
    pipeline.picks_bank_selector = pipeline.skips_past_stages = false;
    return pipeline;
}

static void read_stage(CompilerStage *stage, Arena *arena, const Job *first, Text output)
{
    Diagnostics unwanted = {0};
    const Source *source = arena_copy(arena, &(Source){"<output>", output}, sizeof(Source));
    const MirFile *file = mir_file_read(arena, source, &amdgpu_target, &unwanted);
    stage->job = file ? job_create(arena, first->pipeline, file, &unwanted) : NULL;
    stage->failure = "the compiler's output cannot be read";
    buffer_release(&unwanted.text);
    if (stage->job)
        stage->entries = functions_by_name(arena, file);
}

// Each run starts from the file again, since llc cannot read all that it writes.
bool auditor_prepare(Auditor *llc, Arena *arena, const Job *job, Diagnostics *diagnostics)
{
    Worker reader = {0};
    Diagnostics unwanted = {0};
    const Document *document =
        job->file->functions.count ? document_read(&reader.arena, job->file, 0, &unwanted) : NULL;
    const Function *first = document ? worker_read(&reader, job, document, &unwanted) : NULL;
    llc->passes = pipeline_schedule(
        job->pipeline,
        &(Function){.arena = arena,
                    .subtarget = &job->subtarget,
                    .properties = first ? first->properties : (FunctionProperties){0}});
    llc->stages = ARENA_ARRAY(arena, CompilerStage, llc->passes.count);
    worker_release(&reader);
    buffer_release(&unwanted.text);
    for (unsigned i = 0; document && i < llc->passes.count; i++) {
        Pipeline pipeline = first_passes(job->pipeline, llc->passes, i + 1);
        if (is_half_done(llc->passes, i))
            continue;
        if (pipeline.gpu.triple.size == 0)
            pipeline.gpu.triple = job->subtarget.triple;
        ProcessResult result =
            process_run_limited(arena, compiler_arguments(arena, &pipeline, llc->program),
                                job->file->source->text, llc->limits, diagnostics);
        if (result.end != PROCESS_SUCCEEDED) {
            llc->stages[i].failure =
                result.end == PROCESS_TIMED_OUT
                    ? "the compiler does not finish"
                    : text_format(arena, "the compiler fails: %.*s",
                                  TEXT_ARG(text_split(
                                      &(Text){result.errors.data, result.errors.size}, '\n')))
                          .data;
            return result.end != PROCESS_NOT_STARTED;
        }
        read_stage(&llc->stages[i], arena, job, result.output);
    }
    return true;
}

bool audit_note(Audit *audit, const char *pass, Verdict verdict)
{
    static const unsigned ranks[] = {
        [VERDICT_PROVED] = 0, [VERDICT_OK] = 1, [VERDICT_SKIPPED] = 2, [VERDICT_WRONG] = 3};
    if (ranks[verdict.kind] > ranks[audit->verdict.kind])
        *audit = (Audit){verdict.kind == VERDICT_OK && !verdict.reason ? NULL : pass,
                         .verdict = verdict};
    return verdict.kind != VERDICT_WRONG;
}

static Verdict skipped(const char *reason)
{
    return (Verdict){VERDICT_SKIPPED, .reason = reason};
}

static const Function *function_at(const Trial *trial, const CompilerStage *stage,
                                   Diagnostics *diagnostics)
{
    const FunctionEntry *entry =
        stage->job ? map_get(&stage->entries, trial->document->name) : NULL;
    if (!entry)
        return NULL;
    size_t index = (size_t)(entry - stage->job->file->functions.items);
    return worker_read_at(trial->worker, stage->job, index, diagnostics);
}

static void audit_compiler(const Trial *trial, const Auditor *llc, const Function *before,
                           Audit *audit, Diagnostics *unwanted)
{
    for (unsigned i = 0; i < llc->passes.count; i++) {
        if (is_half_done(llc->passes, i))
            continue;
        const Function *after = function_at(trial, &llc->stages[i], unwanted);
        Verdict verdict =
            after ? judge_pair(trial, before, after) : skipped(llc->stages[i].failure);
        if (!audit_note(audit, llc->passes.items[i]->name, verdict) || !llc->stages[i].job ||
            (after && after->properties.failed_isel))
            return;
        before = after ? after : before;
    }
}

static bool run_stretch(const Trial *trial, PassList passes, unsigned first, unsigned end,
                        Function *function)
{
    for (unsigned i = first; i < end && !function->properties.failed_isel; i++)
        function->properties.failed_isel |=
            !worker_run_pass(trial->worker, trial->job->pipeline, passes.items[i], function);
    return !function->properties.failed_isel;
}

// One copy of the function stays a pass behind the other.
static void audit_own(const Trial *trial, Function *before, Audit *audit, Diagnostics *unwanted)
{
    Function *after = worker_read(trial->worker, trial->job, trial->document, unwanted);
    PassList passes = pipeline_schedule(trial->job->pipeline, after);
    for (unsigned first = 0, end = 0; first < passes.count && !after->properties.failed_isel;
         first = end) {
        end = first + 1 + is_half_done(passes, first);
        run_stretch(trial, passes, first, end, after);
        if (audit_note(audit, passes.items[end - 1]->name, judge_pair(trial, before, after))) {
            run_stretch(trial, passes, first, end, before);
            continue;
        }
        if (trial->skips_blame)
            return;
        Function *again = worker_read(trial->worker, trial->job, trial->document, unwanted);
        run_stretch(trial, passes, 0, end - 1, again);
        Blame blame = end == first + 1
                          ? blame_step(trial, passes.items[first], before, again, &audit->verdict)
                          : (Blame){0};
        audit->rule = blame.rule;
        audit->step = blame.step;
        return;
    }
}

Audit audit_function(const Trial *trial, const Auditor *llc, Diagnostics *diagnostics)
{
    Function *function = worker_read(trial->worker, trial->job, trial->document, diagnostics);
    Auditor prepared = llc ? *llc : (Auditor){0};
    if (!function)
        return (Audit){.verdict = skipped("it cannot be read")};
    if (llc && !llc->stages &&
        !auditor_prepare(&prepared, &trial->worker->arena, trial->job, diagnostics))
        return (Audit){.verdict = skipped("the compiler cannot be run")};
    if ((llc ? prepared.passes : pipeline_schedule(trial->job->pipeline, function)).count == 0)
        return (Audit){.verdict = skipped("it has been through all the passes")};

    Diagnostics unwanted = {0};
    Audit audit = {.verdict = {VERDICT_PROVED}};
    function->diagnostics = &unwanted;
    if (llc)
        audit_compiler(trial, &prepared, function, &audit, &unwanted);
    else
        audit_own(trial, function, &audit, &unwanted);
    buffer_release(&unwanted.text);
    return audit;
}

void put_audit(Buffer *out, const Trial *trial, const Audit *audit)
{
    bool is_wrong = audit->verdict.kind == VERDICT_WRONG;
    put_verdict_word(out, trial, &audit->verdict);
    if (audit->pass)
        put_format(out, is_wrong ? "  first wrong pass: %s\n" : "  in %s:\n", audit->pass);
    if (audit->rule.size > 0)
        put_format(out, "  rule: %.*s\n", TEXT_ARG(audit->rule));
    put_verdict_details(out, &audit->verdict);
    if (audit->step.size > 0)
        put_format(out, "  first wrong step: %.*s\n", TEXT_ARG(audit->step));
}
