// mirlab hunt: looks for faults in random functions.
#include "utils/workbench/hunt/hunt.h"
#include "mir/support/tasks.h"

#include "utils/cli/commands/commands.h"
#include "utils/cli/progress.h"
#include "utils/pipeline/compiler.h"
#include "utils/pipeline/temporaries.h"

#include <ctype.h>

enum { DEFAULT_SECONDS = 60, COMPILER_SECONDS = 5, COMPILER_MEGABYTES = 4096, TRIALS = 100 };

typedef struct {
    Hunt hunt;
    Call *call;
    Examiner model;
    VEC(Steering *) steerings;
    unsigned seconds;
    unsigned count;
    unsigned most_faults;
    unsigned new_count;
    unsigned known_count;
    Progress progress;
} Hunter;

static void put_file_name(Buffer *out, const Symptom *symptom)
{
    size_t start = out->size;
    if (symptom->known.size > 0)
        put_text(out, symptom->known);
    else
        put_format(out, "%s-%s-%.40s", symptom_names[symptom->kind], symptom->pass.data,
                   symptom->cause.data);
    for (size_t i = start; i < out->size; i++)
        if (!isalnum((unsigned char)out->data[i]) && out->data[i] != '_')
            out->data[i] = '-';
}

// The name ends in a digest of the test, so that no earlier find is overwritten.
static bool report(Hunt *hunt, Reducer *reducer)
{
    Hunter *h = CONTAINER_OF(hunt, Hunter, hunt);
    Call *call = h->call;
    bool is_known = reducer->symptom.known.size > 0;
    const char *folder =
        is_known ? text_format(call->arena, "%s/known", call->output).data : call->output;
    Buffer test = {0};
    Buffer name = {0};
    put_reduced_test(&test, reducer);
    put_format(&name, "%s/", folder);
    put_file_name(&name, &reducer->symptom);
    put_format(&name, "-%04x.mir", (unsigned)(hash_text(buffer_text(&test)) & 0xffff));
    const char *path = buffer_keep(call->arena, &name).data;
    progress_end(&h->progress);
    bool is_saved =
        folder_create(folder, call->diagnostics) &&
        file_write(path, buffer_text(&test), call->diagnostics) &&
        file_write(NULL,
                   text_format(call->arena, "%s on %s: %s\n", is_known ? "known" : "new",
                               reducer->examiner->pipeline.gpu.label, path),
                   call->diagnostics);
    buffer_release(&test);
    ++*(is_known ? &h->known_count : &h->new_count);
    return is_saved && !is_interrupted() && (!h->most_faults || h->new_count < h->most_faults);
}

static bool add_configuration(Hunter *h, Gpu gpu, const char *last_pass)
{
    Configuration configuration = {h->model, VEC_LAST(&h->steerings)};
    configuration.examiner.pipeline.gpu = gpu;
    if (!call_passes_until(h->call, last_pass ? last_pass : "instruction-select",
                           &configuration.examiner.pipeline))
        return false;
    VEC_PUSH(h->call->arena, &h->hunt.configurations, configuration);
    return true;
}

// What the user leaves open is tried each way.
static bool add_configurations(Hunter *h, Gpu gpu, const char *last_pass)
{
    static const struct {
        const char *pipeline;
        BankSelector selector;
    } ways[] = {{"plain"}, {"llc"}, {"plain"}, {"llc"}, {"plain", BANK_SELECTOR_UNIFORM}};
    Call *call = h->call;
    Steering *steering = ARENA_NEW(call->arena, Steering);
    if (!gpu_subtarget(&gpu, &steering->subtarget, call->diagnostics))
        return false;
    steering_start(steering, call->arena, h->hunt.workers);
    VEC_PUSH(call->arena, &h->steerings, steering);
    const char *pipeline = call->pipeline;
    BankSelector selector = call->bank_selector;
    bool is_added = true;
    for (size_t i = 0; i < COUNT_OF(ways) && is_added; i++) {
        call->pipeline = pipeline ? pipeline : ways[i].pipeline;
        call->bank_selector = selector ? selector : ways[i].selector;
        is_added = add_configuration(h, gpu, last_pass);
    }
    call->pipeline = pipeline;
    call->bank_selector = selector;
    return is_added;
}

static bool report_totals(const Hunter *h)
{
    unsigned rules = 0;
    unsigned fired = 0;
    for (unsigned i = 0; i < h->steerings.count; i++) {
        for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
            const RuleCoverages *coverages = &h->steerings.items[i]->by_kind[kind];
            rules += coverages->count;
            for (unsigned k = 0; k < coverages->count; k++)
                fired += coverages->items[k].has_fired;
        }
    }
    return file_write(
        NULL,
        text_format(h->call->arena,
                    "%u functions, %u judged in every pass; %u of the %u rules aimed at "
                    "fired. Faults: %u new, %u known.\n",
                    h->hunt.generated, h->hunt.judged, fired, rules, h->new_count, h->known_count),
        h->call->diagnostics);
}

static Status run_rounds(Hunter *h)
{
    disable_symbolization();
    catch_interrupts();
    double end = seconds_now() + h->seconds;
    h->progress = progress_start("", 0);
    while (hunt_round(&h->hunt) && !is_interrupted() && (!h->seconds || seconds_now() < end) &&
           (!h->count || h->hunt.generated < h->count))
        progress_show(&h->progress, "%u functions, %u new faults", h->hunt.generated, h->new_count);
    progress_end(&h->progress);
    return h->call->diagnostics->error_count == 0 && report_totals(h) && h->new_count == 0
               ? STATUS_OK
               : STATUS_FAILED;
}

static Status run_hunt(Call *call)
{
    Hunter h = {
        .call = call,
        .model = {.limits = {COMPILER_SECONDS, COMPILER_MEGABYTES}, .options.trials = TRIALS}};
    const char *last_pass = NULL;
    unsigned seed = 0;
    const Option options[] = {
        {"llc", "PROGRAM", "audit this compiler in place of our passes", .string = &h.model.llc},
        {"seconds", "N", "how long to go on; 60 by default", .number = &h.seconds},
        {"count", "N", "or for about this many functions", .number = &h.count},
        {"faults", "N", "stop at this many new faults", .number = &h.most_faults},
        {"seed", "N", "of the functions", .number = &seed},
        {"stop-after", "PASS", "the last pass to run", .string = &last_pass},
        PIPELINE_OPTION(call),
        {0},
    };
    GpuList gpus = {0};
    if (!call_parse(call, options) || !call_gpus(call, &gpus))
        return call->status;
    if (!call->output || call->operands.count > 0)
        return call_refuse(call, "name a folder for the tests with -o, and no file");
    const Source *rule_files = call_rule_files(call);
    if (!rule_files || !folder_create(call->output, call->diagnostics))
        return STATUS_FAILED;

    h.seconds = h.seconds || h.count ? h.seconds : DEFAULT_SECONDS;
    h.model.pipeline.options = call->options;
    h.model.rules_folder = call->rules_folder;
    unsigned threads = call_threads(call, SIZE_MAX);
    h.hunt = (Hunt){call->arena,       .random = {seed},
                    threads,           workers_create(call->arena, rule_files, 2 * threads),
                    call->diagnostics, report};
    bool is_ready = true;
    for (unsigned i = 0; i < gpus.count && is_ready; i++)
        is_ready = add_configurations(&h, gpus.items[i], last_pass);
    Status status = is_ready ? run_rounds(&h) : call->status ? call->status : STATUS_FAILED;
    workers_release(h.hunt.workers, 2 * threads);
    return status;
}

const Command hunt_command = {
    .name = "hunt",
    .usage = "-mcpu=A,B,... [OPTION...] -o FOLDER",
    .summary = "Audits random functions, and leaves one reduced test for each distinct fault",
    .example = "mirlab hunt -mcpu=gfx9,gfx1100 --llc=llc-22 --seconds=600 -o faults",
    .run = run_hunt,
    .is_tolerant = true,
};
