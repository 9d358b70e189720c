// mirlab sweep: runs passes on every opcode and type of the grid, and checks the results.
#include "utils/workbench/samples/sweep.h"
#include "utils/workbench/judge/solver.h"

#include "legalizer/rules/explain.h"
#include "mir/support/tasks.h"
#include "utils/cli/commands/commands.h"
#include "utils/cli/progress.h"
#include "utils/pipeline/compiler.h"
#include "utils/workbench/explain/describe.h"
#include "utils/workbench/judge/verdict.h"
#include "utils/workbench/samples/grid.h"

#include <ctype.h>

enum { LINE_WIDTH = 100, TRIALS_PER_SAMPLE = 100 };

static const char *const finding_names[FINDING_COUNT] = {[FINDING_PROVED] = "proved",
                                                         [FINDING_OK] = "ok",
                                                         [FINDING_SKIPPED] = "skipped",
                                                         [FINDING_GAP] = "cannot be legalized",
                                                         [FINDING_KNOWN] = "wrong",
                                                         [FINDING_CYCLE] = "cycle",
                                                         [FINDING_HANG] = "hang",
                                                         [FINDING_CRASH] = "crash",
                                                         [FINDING_INVALID] = "invalid output",
                                                         [FINDING_WRONG] = "wrong"};

typedef struct {
    Finding finding;
    Text details; // of a fault
} Result;

typedef struct {
    Call *call;
    SweepOptions options;
    const char *folder; // for reproducers, or NULL
    Samples operations;
    Samples samples;
    unsigned threads;
    Worker *workers;
    Pipeline pipeline;
    Result *results; // of the current GPU
    Progress progress;
    unsigned fault_count;
    unsigned known_count;
} Sweep;

static void put_file_name(Buffer *out, const Sweep *sweep, size_t index)
{
    Query query = sample_query(&sweep->samples.items[index]);
    Finding finding = sweep->results[index].finding;
    put_format(out, "%s/", sweep->folder);
    size_t start = out->size;
    put_format(out, "%s-%s-", finding_names[finding], sweep->pipeline.gpu.label);
    put_query(out, &query);
    put_string(out, sweep->samples.items[index].is_uniform ? "-uniform" : "");
    for (size_t i = start; i < out->size; i++)
        out->data[i] =
            isalnum((unsigned char)out->data[i]) || out->data[i] == '_' ? out->data[i] : '-';
    put_string(out, ".mir");
    put_char(out, '\0');
}

static bool save_reproducer(const Sweep *sweep, size_t index)
{
    Call *call = sweep->call;
    Buffer command = {0};
    Buffer text = {0};
    Buffer path = {0};
    Strings words =
        compiler_arguments(call->arena, &sweep->pipeline,
                           sweep->options.program ? sweep->options.program : "mirlab-llc");
    put_command(&command, words);
    put_string(&command, " FILE");
    put_comment(&text, buffer_text(&command));
    put_comment(&text, sweep->results[index].details);
    put_sample(&text, &sweep->samples.items[index], TEXT("sample"));
    put_file_name(&path, sweep, index);
    bool is_saved = folder_create(sweep->folder, call->diagnostics) &&
                    file_write(path.data, buffer_text(&text), call->diagnostics);
    buffer_release(&command);
    buffer_release(&text);
    buffer_release(&path);
    return is_saved;
}

static void try_sample(void *context, unsigned thread, size_t index, TaskOutput *output)
{
    Sweep *sweep = context;
    sweep->results[index].finding =
        sweep_sample(&sweep->workers[thread], &sweep->pipeline, &sweep->options,
                     &sweep->samples.items[index], &output->text, &output->diagnostics);
    arena_reset(&sweep->workers[thread].arena);
}

static void keep_result(void *context, size_t index, TaskOutput *output)
{
    Sweep *sweep = context;
    progress_advance(&sweep->progress);
    output->is_last = output->diagnostics.error_count > 0;
    if (output->is_last) {
        diagnostics_append(sweep->call->diagnostics, &output->diagnostics);
    } else if (sweep->results[index].finding >= FINDING_KNOWN) {
        sweep->fault_count++;
        sweep->known_count += sweep->results[index].finding == FINDING_KNOWN;
        sweep->results[index].details = text_copy(sweep->call->arena, buffer_text(&output->text));
        output->is_last = sweep->folder && !save_reproducer(sweep, index);
    }
}

static void put_indented(Buffer *out, Text lines)
{
    while (lines.size > 0) {
        Text line = text_split(&lines, '\n');
        if (!text_starts_with(line, "sample: "))
            put_format(out, "      %.*s\n", TEXT_ARG(text_trim(line)));
    }
}

// The samples from `first` on that share its opcode. Gives where the next opcode starts.
static unsigned put_opcode_findings(Buffer *out, const Sweep *sweep, Finding finding,
                                    unsigned first)
{
    Text name = sample_name(&sweep->samples.items[first]);
    const Result *example = NULL;
    size_t line_start = out->size;
    unsigned i = first;
    for (; i < sweep->samples.count && text_equal(sample_name(&sweep->samples.items[i]), name);
         i++) {
        if (sweep->results[i].finding != finding)
            continue;
        if (!example) {
            example = &sweep->results[i];
            put_format(out, "    %.*s", TEXT_ARG(name));
        } else if (out->size - line_start > LINE_WIDTH - 24) {
            line_start = out->size + 1;
            put_string(out, "\n        ");
        }
        put_string(out, "  ");
        put_sample_types(out, &sweep->samples.items[i]);
    }
    if (example) {
        put_char(out, '\n');
        put_indented(out, example->details);
    }
    return i;
}

static const char *finding_name(const Sweep *sweep, unsigned finding)
{
    return finding == FINDING_GAP && !pipeline_only_legalizes(&sweep->pipeline)
               ? "given up by a pass"
               : finding_names[finding];
}

static void put_cases(Buffer *out, const Sweep *sweep, Finding finding)
{
    for (unsigned i = 0; i < sweep->samples.count;)
        i = put_opcode_findings(out, sweep, finding, i);
}

// Known faults count among the wrong results, and stand after the new ones.
static void put_findings(Buffer *out, const Sweep *sweep)
{
    unsigned counts[FINDING_COUNT] = {0};
    for (unsigned i = 0; i < sweep->samples.count; i++)
        counts[sweep->results[i].finding]++;
    unsigned known = counts[FINDING_KNOWN];
    counts[FINDING_WRONG] += known;
    counts[FINDING_KNOWN] = 0;
    put_format(out, "%s: %u cases",
               sweep->pipeline.gpu.processor.size > 0 ? sweep->pipeline.gpu.label : "default",
               sweep->samples.count);
    for (unsigned finding = 0; finding < FINDING_COUNT; finding++)
        if (counts[finding] > 0)
            put_format(out, ", %u %s", counts[finding], finding_name(sweep, finding));
    put_char(out, '\n');
    if (counts[FINDING_WRONG] > 0)
        put_format(out, "  new faults: %u; known faults of LLVM: %u\n",
                   counts[FINDING_WRONG] - known, known);
    for (unsigned finding = FINDING_COUNT; --finding > FINDING_OK;) {
        if (counts[finding] == 0)
            continue;
        put_format(out, "  %s%s:\n", finding_name(sweep, finding),
                   finding >= FINDING_CYCLE ? ", with details of each opcode's first case" : "");
        put_cases(out, sweep, (Finding)finding);
        if (finding == FINDING_WRONG)
            put_cases(out, sweep, FINDING_KNOWN);
    }
    put_char(out, '\n');
}

// Those of the last pass.
static RuleList rules_of(const Sweep *sweep, unsigned thread, const Sample *operation)
{
    return rulebook_rules(worker_rules(&sweep->workers[thread]),
                          VEC_LAST(&sweep->pipeline.passes)->rule_kind, NULL, operation->opcode,
                          operation->intrinsic);
}

static void put_idle_rules(Buffer *out, Sweep *sweep)
{
    const char *heading = "Rules that never fired:\n";
    Map listed = {0};
    for (unsigned k = 0; k < sweep->operations.count; k++) {
        const Sample *operation = &sweep->operations.items[k];
        RuleList rules = rules_of(sweep, 0, operation);
        for (unsigned i = 0; i < rules.count; i++) {
            uint64_t key = (uintptr_t)rules.items[i]->has_fired;
            bool is_known = map_get_number(&listed, key);
            for (unsigned thread = 0; thread < sweep->threads; thread++)
                is_known |= *rules_of(sweep, thread, operation).items[i]->has_fired;
            if (is_known)
                continue;
            map_put_number(sweep->call->arena, &listed, key, sweep);
            put_format(out, "%s  ", heading);
            put_rule_place(out, rules.items[i]->origin);
            put_string(out, "  ");
            put_rule_text(out, rules.items[i]->origin);
            put_char(out, '\n');
            heading = "";
        }
    }
    put_string(out, *heading ? "Every rule of these opcodes fired.\n" : "");
}

static void gather_samples(Sweep *sweep)
{
    Arena *arena = sweep->call->arena;
    unsigned kept = 0;
    for (unsigned i = 0; i < sweep->operations.count; i++) {
        Sample model = sweep->operations.items[i];
        if (!model.intrinsic && !sample_can_be_written(&model))
            continue;
        sweep->operations.items[kept++] = model;
        Samples samples = grid_samples(arena, model, !pipeline_only_legalizes(&sweep->pipeline));
        for (unsigned k = 0; k < samples.count; k++)
            VEC_PUSH(arena, &sweep->samples, samples.items[k]);
    }
    sweep->operations.count = kept;
}

static bool sweep_gpus(Sweep *sweep, GpuList gpus, Buffer *out)
{
    Call *call = sweep->call;
    sweep->progress = progress_start("swept", (size_t)gpus.count * sweep->samples.count);
    for (unsigned i = 0; i < gpus.count && call->diagnostics->error_count == 0; i++) {
        sweep->pipeline.gpu = gpus.items[i];
        sweep->results = ARENA_ARRAY(call->arena, Result, sweep->samples.count);
        tasks_run(&(Tasks){sweep->samples.count, sweep->threads, sweep, try_sample, keep_result});
        put_findings(out, sweep);
    }
    progress_end(&sweep->progress);
    if (!sweep->options.program)
        put_idle_rules(out, sweep);
    if (sweep->folder && sweep->fault_count > 0)
        put_format(out, "Reproducers are in %s.\n", sweep->folder);
    put_string(out, "'ok' means tested, not proved.\n");
    return call->diagnostics->error_count == 0;
}

static Status run_sweep(Call *call)
{
    Sweep sweep = {call, {.options.trials = TRIALS_PER_SAMPLE, .limits = {5, 2048}}};
    const char *last_pass = NULL;
    bool is_atomic = false;
    bool allows_known = false;
    Prover prover = {0};
    const Option options[] = {
        {"stop-after", "PASS", "the last pass to run", .string = &last_pass},
        PIPELINE_OPTION(call),
        {"atomic", NULL, "make loads and stores atomic", .flag = &is_atomic},
        {"allow-known", NULL, "succeed if all faults are LLVM's known ones", .flag = &allows_known},
        {"llc", "PROGRAM", "audit this compiler in place of our passes",
         .string = &sweep.options.program},
        PROOF_OPTIONS(&prover),
        {"time-limit", "SECONDS", "for each of its cases, and each proof; 5 by default",
         .number = &sweep.options.limits.seconds},
        {"memory-limit", "MB", "likewise; 2048 by default",
         .number = &sweep.options.limits.megabytes},
        {"reproducers", "DIR", "where faults are saved; with --llc, sweep-faults by default",
         .string = &sweep.folder},
        {"trials", "N", "how many random inputs to try on each case",
         .number = &sweep.options.options.trials},
        {0},
    };
    GpuList gpus = {0};
    if (!call_parse(call, options) || !call_gpus(call, &gpus) ||
        !call_passes_until(call, last_pass, &sweep.pipeline) ||
        !grid_operations(call, !pipeline_only_legalizes(&sweep.pipeline), &sweep.operations))
        return call->status;
    const Source *rule_files = call_rule_files(call);
    prover.seconds = sweep.options.limits.seconds;
    if (!rule_files || !prover_start(&prover, 1, &sweep.options.options.solver, call->diagnostics))
        return STATUS_FAILED;
    if (sweep.options.program) {
        sweep.folder = sweep.folder ? sweep.folder : "sweep-faults";
        disable_symbolization();
    }

    if (is_atomic)
        grid_make_atomic(&sweep.operations);
    gather_samples(&sweep);
    sweep.pipeline.options = call->options;
    sweep.threads = call_threads(call, SIZE_MAX);
    sweep.workers = workers_create(call->arena, rule_files, sweep.threads);
    Output output = output_to(call->output);
    bool is_done = sweep_gpus(&sweep, gpus, &output.pending);
    workers_release(sweep.workers, sweep.threads);
    prover_finish(&prover, call->diagnostics);
    if (!is_done)
        output_discard(&output);
    bool is_clean = sweep.fault_count == (allows_known ? sweep.known_count : 0);
    return is_done && output_commit(&output, call->diagnostics) && is_clean ? STATUS_OK
                                                                            : STATUS_FAILED;
}

const Command sweep_command = {
    .name = "sweep",
    .usage = "-mcpu=A,B,... [OPTION...] [OPCODE...]",
    .summary =
        "Legalizes and checks every opcode and type, and reports gaps, cycles and wrong results",
    .example = "mirlab sweep -mcpu=si,vi,gfx9 G_FREM G_SHL",
    .run = run_sweep,
    .is_tolerant = true,
};
