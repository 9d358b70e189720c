// Chooses passes from llc's pipeline: by name, as a stretch of it, or as a function needs them.
#include "utils/cli/options.h"
#include "utils/pipeline/pipeline.h"

const Pass *pass_named(const char *name, Diagnostics *diagnostics)
{
    for (const Pass *pass = llc_passes; pass->name; pass++)
        if (strcmp(name, pass->name) == 0)
            return pass;
    Suggestion suggestion = {text_of(name)};
    Buffer names = {0};
    for (const Pass *pass = llc_passes; pass->name; pass++) {
        suggestion_offer(&suggestion, text_of(pass->name));
        put_format(&names, " %s", pass->name);
    }
    report_unknown(diagnostics, "pass", &suggestion);
    diagnose(diagnostics, SEVERITY_NOTE, "mirlab has these passes:%.*s",
             TEXT_ARG(buffer_text(&names)));
    buffer_release(&names);
    return NULL;
}

bool pipeline_add_pass(Arena *arena, Pipeline *pipeline, const char *name, Diagnostics *diagnostics)
{
    if (strcmp(name, "none") == 0)
        return true;
    const Pass *pass = pass_named(name, diagnostics);
    if (pass)
        VEC_PUSH(arena, &pipeline->passes, pass);
    return pass != NULL;
}

void pipeline_add_stretch(Arena *arena, Pipeline *pipeline, const Pass *first, const Pass *end)
{
    pipeline->picks_bank_selector = true;
    for (const Pass *pass = first; pass != end && pass->name; pass++)
        VEC_PUSH(arena, &pipeline->passes, pass);
}

void pipeline_add_until(Arena *arena, Pipeline *pipeline, const Pass *last, PipelineKind kind)
{
    if (last->bank_selector)
        pipeline->bank_selector = last->bank_selector;
    pipeline->kind = kind;
    bool is_alone = kind == PIPELINE_PLAIN && last->is_optional;
    pipeline_add_stretch(arena, pipeline, is_alone ? last : llc_passes, last + 1);
}

BankSelector pipeline_bank_selector(const Pipeline *pipeline, const Subtarget *subtarget)
{
    if (pipeline->bank_selector)
        return pipeline->bank_selector;
    return subtarget->release >= 23 ? BANK_SELECTOR_UNIFORM : BANK_SELECTOR_CLASSIC;
}

static bool is_past(const FunctionProperties *done, Stage stage)
{
    return (stage <= STAGE_SELECT && done->selected) ||
           (stage <= STAGE_BANKS && done->reg_bank_selected) ||
           (stage == STAGE_LEGALIZE && done->legalized);
}

static bool is_left_out(const Pipeline *pipeline, const Pass *pass, const Function *function)
{
    BankSelector selector = pipeline_bank_selector(pipeline, function->subtarget);
    if (pipeline->picks_bank_selector && pass->bank_selector && pass->bank_selector != selector)
        return true;
    if (pipeline->skips_past_stages && is_past(&function->properties, pass->stage))
        return true;
    if (pipeline->kind != PIPELINE_PLAIN || pass == VEC_LAST(&pipeline->passes))
        return false;
    return pass->is_optional || (pass->makes_lane_masks && selector == BANK_SELECTOR_CLASSIC &&
                                 !pipeline->needs_lane_masks);
}

PassList pipeline_schedule(const Pipeline *pipeline, const Function *function)
{
    PassList passes = {0};
    for (uint32_t i = 0; i < pipeline->passes.count; i++)
        if (!is_left_out(pipeline, pipeline->passes.items[i], function))
            VEC_PUSH(function->arena, &passes, pipeline->passes.items[i]);
    return passes;
}

bool pipeline_only_legalizes(const Pipeline *pipeline)
{
    return pipeline->kind == PIPELINE_PLAIN &&
           strcmp(VEC_LAST(&pipeline->passes)->name, "legalizer") == 0;
}

const char *pipeline_pass_names(Arena *arena, const Pipeline *pipeline)
{
    Diagnostics unwanted = {0};
    Subtarget subtarget = {0};
    gpu_subtarget(&pipeline->gpu, &subtarget, &unwanted);
    buffer_release(&unwanted.text);
    PassList passes =
        pipeline_schedule(pipeline, &(Function){.arena = arena, .subtarget = &subtarget});
    Strings names = {0};
    for (unsigned i = 0; i < passes.count; i++)
        VEC_PUSH(arena, &names, passes.items[i]->name);
    return strings_join(arena, names, ',');
}
