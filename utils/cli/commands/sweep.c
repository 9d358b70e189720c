// mirlab sweep: legalizes and checks every opcode and type of the grid.
#include "utils/workbench/sweep.h"

#include "legalizer/rules/explain.h"
#include "mir/support/tasks.h"
#include "utils/cli/commands/commands.h"
#include "utils/cli/progress.h"
#include "utils/workbench/describe.h"
#include "utils/workbench/grid.h"
#include "utils/workbench/verdict.h"

#include <ctype.h>
#include <stdlib.h>

enum { LINE_WIDTH = 100, TRIALS_PER_SAMPLE = 100 };

static const char *const finding_names[FINDING_COUNT] = {[FINDING_OK] = "ok",
                                                         [FINDING_SKIPPED] = "skipped",
                                                         [FINDING_GAP] = "cannot be legalized",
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
    Opcodes opcodes;
    Samples samples;
    unsigned threads;
    Worker *workers;
    Map *fired; // one for each worker
    Pipeline pipeline;
    Result *results; // of the current GPU
    Progress progress;
    unsigned fault_count;
} Sweep;

static void put_comment(Buffer *out, Text lines)
{
    while (lines.size > 0) {
        Text line = text_split(&lines, '\n');
        put_format(out, "# %.*s\n", TEXT_ARG(line));
    }
}

static void put_file_name(Buffer *out, const Sweep *sweep, size_t index)
{
    Query query = sample_query(&sweep->samples.items[index]);
    put_format(out, "%s/", sweep->folder);
    size_t start = out->size;
    put_format(out, "%s-%s-", finding_names[sweep->results[index].finding],
               sweep->pipeline.gpu.label);
    put_query(out, &query);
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
        legalizer_arguments(call->arena, &sweep->pipeline,
                            sweep->options.program ? sweep->options.program : "mirlab-llc");
    for (unsigned i = 0; i < words.count; i++) {
        put_shell_word(&command, text_of(words.items[i]));
        put_string(&command, i + 1 < words.count ? " " : " FILE");
    }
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
    sweep->results[index].finding = sweep_sample(
        &sweep->workers[thread], &sweep->pipeline, &sweep->options, &sweep->samples.items[index],
        &sweep->fired[thread], &output->text, &output->diagnostics);
    arena_reset(&sweep->workers[thread].arena);
}

static void keep_result(void *context, size_t index, TaskOutput *output)
{
    Sweep *sweep = context;
    progress_advance(&sweep->progress);
    output->is_last = output->diagnostics.error_count > 0;
    if (output->is_last) {
        diagnostics_append(sweep->call->diagnostics, &output->diagnostics);
    } else if (sweep->results[index].finding >= FINDING_CYCLE) {
        sweep->fault_count++;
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
    Opcode opcode = sweep->samples.items[first].opcode;
    const Result *example = NULL;
    size_t line_start = out->size;
    unsigned i = first;
    for (; i < sweep->samples.count && sweep->samples.items[i].opcode == opcode; i++) {
        if (sweep->results[i].finding != finding)
            continue;
        if (!example) {
            example = &sweep->results[i];
            put_format(out, "    %s", shared_opcodes[opcode].name);
        } else if (out->size - line_start > LINE_WIDTH - 24) {
            line_start = out->size + 1;
            put_string(out, "\n        ");
        }
        Query query = sample_query(&sweep->samples.items[i]);
        put_string(out, "  ");
        put_query_types(out, &query);
    }
    if (example) {
        put_char(out, '\n');
        put_indented(out, example->details);
    }
    return i;
}

static void put_findings(Buffer *out, const Sweep *sweep)
{
    unsigned counts[FINDING_COUNT] = {0};
    for (unsigned i = 0; i < sweep->samples.count; i++)
        counts[sweep->results[i].finding]++;
    put_format(out, "%s: %u cases",
               sweep->pipeline.gpu.processor.size > 0 ? sweep->pipeline.gpu.label : "default",
               sweep->samples.count);
    for (unsigned finding = 0; finding < FINDING_COUNT; finding++)
        if (counts[finding] > 0)
            put_format(out, ", %u %s", counts[finding], finding_names[finding]);
    put_char(out, '\n');
    for (unsigned finding = FINDING_COUNT; --finding > FINDING_OK;) {
        if (counts[finding] == 0)
            continue;
        put_format(out, "  %s%s:\n", finding_names[finding],
                   finding >= FINDING_CYCLE ? ", with details of each opcode's first case" : "");
        for (unsigned i = 0; i < sweep->samples.count;)
            i = put_opcode_findings(out, sweep, (Finding)finding, i);
    }
    put_char(out, '\n');
}

static void put_idle_rules(Buffer *out, Sweep *sweep)
{
    const char *heading = "Rules that never fired:\n";
    Map listed = {0};
    for (unsigned k = 0; k < sweep->opcodes.count; k++) {
        RuleList lines =
            rules_for_query(worker_rules(&sweep->workers[0]), &(Query){sweep->opcodes.items[k]});
        for (unsigned i = 0; i < lines.count; i++) {
            uint64_t key = (uintptr_t)lines.items[i]->origin.text.data;
            bool is_known = map_get_number(&listed, key);
            for (unsigned thread = 0; thread < sweep->threads; thread++)
                is_known |= map_get_number(&sweep->fired[thread], key) != NULL;
            if (is_known)
                continue;
            map_put_number(sweep->call->arena, &listed, key, sweep);
            put_format(out, "%s  ", heading);
            put_rule_place(out, lines.items[i]->origin);
            put_string(out, "  ");
            put_rule_text(out, lines.items[i]->origin);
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
    for (unsigned i = 0; i < sweep->opcodes.count; i++) {
        Opcode opcode = sweep->opcodes.items[i];
        if (!opcode_has_sample(opcode))
            continue;
        sweep->opcodes.items[kept++] = opcode;
        Samples samples = grid_samples(arena, opcode);
        for (unsigned k = 0; k < samples.count; k++)
            VEC_PUSH(arena, &sweep->samples, samples.items[k]);
    }
    sweep->opcodes.count = kept;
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
    const Option options[] = {
        {"llc", "PROGRAM", "audit this compiler in place of our legalizer",
         .string = &sweep.options.program},
        {"time-limit", "SECONDS", "for each of its cases; 5 by default",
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
        !grid_opcodes(call, &sweep.opcodes))
        return call->status;
    const Source *rule_files = call_rule_files(call);
    if (!rule_files)
        return STATUS_FAILED;
    if (sweep.options.program) {
        sweep.folder = sweep.folder ? sweep.folder : "sweep-faults";
        // Naming the functions of a crash's stack takes llc longer than the time limit.
        setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
    }

    gather_samples(&sweep);
    sweep.pipeline.options = call->options;
    pipeline_add_pass(call->arena, &sweep.pipeline, "legalizer", call->diagnostics);
    sweep.threads = call_threads(call, SIZE_MAX);
    sweep.workers = workers_create(call->arena, rule_files, sweep.threads);
    sweep.fired = ARENA_ARRAY(call->arena, Map, sweep.threads);
    Output output = output_to(call->output);
    bool is_done = sweep_gpus(&sweep, gpus, &output.pending);
    workers_release(sweep.workers, sweep.threads);
    if (!is_done)
        output_discard(&output);
    return is_done && output_commit(&output, call->diagnostics) && sweep.fault_count == 0
               ? STATUS_OK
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
