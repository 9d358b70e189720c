// mirlab update-checks: rewrites the FileCheck lines of tests. Threads take a file each.
#include "mir/support/tasks.h"
#include "utils/checks/update.h"
#include "utils/cli/commands/commands.h"

#include <stdlib.h>

typedef struct {
    const char *path;
    bool is_named; // by the call, and not found in a folder
} Test;

typedef struct {
    UpdateOptions options;
    bool checks;
    bool shows_diff;
    bool suggests;
    VEC(Test) tests;
    Worker *workers;
    Output output;
    unsigned error_count;
} Batch;

static int compare_savings(const void *a, const void *b)
{
    const Agreement *left = a;
    const Agreement *right = b;
    if (left->repeated_lines != right->repeated_lines)
        return left->repeated_lines > right->repeated_lines ? -1 : 1;
    return left->runs < right->runs ? -1 : 1;
}

static void put_suggestions(Buffer *out, const Source *source, Update *update)
{
    Agreement *agreements = update->agreements.items;
    uint32_t count = update->agreements.count;
    if (count > 0)
        qsort(agreements, count, sizeof *agreements, compare_savings);
    if (count == 0 || agreements[0].repeated_lines == 0)
        put_format(out, "%s: no further prefix would save a line\n", source->name);
    for (uint32_t i = 0; i < count && agreements[i].repeated_lines > 0; i++) {
        put_format(out, "%s: the RUN lines at lines ", source->name);
        put_run_numbers(out, source, &update->runs, agreements[i].runs);
        put_format(out, " agree on %u function%s; a shared prefix would save %zu check lines\n",
                   agreements[i].function_count, agreements[i].function_count == 1 ? "" : "s",
                   agreements[i].repeated_lines);
    }
}

static bool writes_files(const Batch *batch)
{
    return !batch->checks && !batch->shows_diff && !batch->suggests;
}

static void act_on_update(const Batch *batch, const Test *test, const Source *source,
                          Update *update, TaskOutput *output)
{
    Text text = buffer_text(&update->text);
    bool is_filter = is_standard_stream(test->path);
    if (batch->suggests)
        put_suggestions(&output->text, source, update);
    if (writes_files(batch) && is_filter)
        put_text(&output->text, text);
    if (text_equal(text, source->text))
        return;
    if (batch->shows_diff)
        (batch->options.migrates ? put_whole_diff : put_diff)(&output->text, source, text);
    if (batch->checks)
        diagnose(&output->diagnostics, SEVERITY_ERROR, "%s: the checks are stale", source->name);
    if (writes_files(batch) && !is_filter && file_replace(source, text, &output->diagnostics))
        put_format(&output->diagnostics.text, "updated %s\n", test->path);
}

static void update_test(void *context, unsigned thread, size_t index, TaskOutput *output)
{
    const Batch *batch = context;
    const Test *test = &batch->tests.items[index];
    UpdateOptions options = batch->options;
    options.spares_handwritten = !test->is_named;
    Arena arena = {0};
    Source source;
    Update update = {0};
    Diagnostics *diagnostics = &output->diagnostics;
    // Opening a named pipe would wait for a writer. Those of a shell's <(...), in /dev, have one.
    if (is_special_file(test->path) &&
        (writes_files(batch) || !text_starts_with(text_of(test->path), "/dev/"))) {
        diagnose(diagnostics, test->is_named ? SEVERITY_ERROR : SEVERITY_NOTE,
                 "%s is passed over: it is no regular file", test->path);
    } else if (file_read(&arena, test->path, &source, diagnostics)) {
        if (!update_checks(&update, &arena, &batch->workers[thread], &source, options, diagnostics))
            diagnose(diagnostics, SEVERITY_NOTE, "%s is left as it was", source.name);
        else if (!update.why_skipped)
            act_on_update(batch, test, &source, &update, output);
        else if (is_standard_stream(test->path))
            diagnose(diagnostics, SEVERITY_ERROR, "%s: %s", source.name, update.why_skipped);
        else if (test->is_named || (update.runs.count > 0 && !batch->checks))
            diagnose(diagnostics, SEVERITY_NOTE, "%s is passed over: %s", source.name,
                     update.why_skipped);
    }
    buffer_release(&update.text);
    arena_release(&arena);
}

static void report_test(void *context, size_t index, TaskOutput *output)
{
    (void)index;
    Batch *batch = context;
    batch->error_count += output->diagnostics.error_count;
    diagnostics_flush(&output->diagnostics);
    put_text(&batch->output.pending, buffer_text(&output->text));
    output_drain(&batch->output);
}

// A file that is named twice is taken once.
static void find_tests(Call *call, Batch *batch)
{
    Map seen = {0};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const char *path = call->operands.items[i];
        bool is_named = !is_folder(path);
        Strings paths = {0};
        if (is_named)
            VEC_PUSH(call->arena, &paths, path);
        else if (folder_list(call->arena, path, ".mir", &paths, call->diagnostics) &&
                 paths.count == 0)
            diagnose(call->diagnostics, SEVERITY_ERROR, "'%s' holds no .mir file", path);
        for (uint32_t k = 0; k < paths.count; k++) {
            Text identity = file_identity(call->arena, paths.items[k]);
            if (!map_get(&seen, identity))
                VEC_PUSH(call->arena, &batch->tests, (Test){paths.items[k], is_named});
            map_put(call->arena, &seen, identity, batch);
        }
    }
}

// A function counts once for each RUN line.
static void report_verdicts(const Verification *verification, Diagnostics *diagnostics)
{
    const atomic_uint *counts = verification->counts;
    unsigned total = counts[VERDICT_OK] + counts[VERDICT_PROVED] + counts[VERDICT_WRONG] +
                     counts[VERDICT_SKIPPED];
    if (verification->options.solver)
        diagnose(diagnostics, SEVERITY_NOTE, "--verify proved %u of %u functions",
                 counts[VERDICT_PROVED], total);
    if (counts[VERDICT_SKIPPED] > 0)
        diagnose(diagnostics, SEVERITY_NOTE, "--verify could not judge %u of %u functions",
                 counts[VERDICT_SKIPPED], total);
}

static Status run_update_checks(Call *call)
{
    Batch batch = {.options.program_seconds = 60};
    bool verifies = false;
    Prover prover = {0};
    Verification verification = {0};
    const Option options[] = {
        {"check", NULL, "write nothing, and exit with 1 if a file is stale", .flag = &batch.checks},
        {"diff", NULL, "write nothing, and show what would change", .flag = &batch.shows_diff},
        {"suggest-prefixes", NULL, "write nothing, and say which runs could share a prefix",
         .flag = &batch.suggests},
        {"print-fixed-stack", NULL, "check the fixed stack objects too",
         .flag = &batch.options.noted.prints_fixed_stack},
        {"filter", "REGEX", "write checks only for lines that match",
         .tagged = &batch.options.noted.filters},
        {"filter-out", "REGEX", "write none for lines that match",
         .tagged = &batch.options.noted.filters},
        {"filter-out-after", "REGEX", "write none after a line that matches",
         .tagged = &batch.options.noted.filters},
        {"verify", NULL, "refuse to record output that 'mirlab check' finds wrong",
         .flag = &verifies},
        PROOF_OPTIONS(&prover),
        {"time-limit", "SECONDS", "with --prove: for each function", .number = &prover.seconds},
        {"migrate", NULL, "with --llvm=23, first rewrite the test's types and RUN lines for it",
         .flag = &batch.options.migrates},
        {"llc", "PROGRAM", "take the output from this compiler", .string = &batch.options.program},
        {"llc-time-limit", "SECONDS", "for each of its runs; 60 by default, 0 for none",
         .number = &batch.options.program_seconds},
        {0},
    };
    if (!call_parse(call, options))
        return call->status;
    if (call->operands.count == 0)
        return call_refuse(call, "name the tests, or a folder of them");
    if (call->processors.count > 0 || call->triple || call->features.count > 0)
        return call_refuse(
            call,
            "each test's RUN lines choose its GPUs, so -mcpu, -mtriple and -mattr do not apply");
    if (batch.options.migrates && call->release != 23)
        return call_refuse(call, "--migrate needs --llvm=23");
    batch.options.release = call->release;
    const Source *rule_files = call_rule_files(call);
    if (!rule_files || !prover_start(&prover, 1, &verification.options.solver, call->diagnostics))
        return STATUS_FAILED;
    batch.options.verification = verifies || verification.options.solver ? &verification : NULL;
    batch.options.function = call->function;
    find_tests(call, &batch);
    diagnostics_flush(call->diagnostics);

    unsigned threads = call_threads(call, SIZE_MAX);
    batch.workers = workers_create(call->arena, rule_files, threads);
    batch.output = output_to(call->output);
    tasks_run(&(Tasks){batch.tests.count, threads, &batch, update_test, report_test});
    workers_release(batch.workers, threads);
    prover_finish(&prover, call->diagnostics);
    report_verdicts(&verification, call->diagnostics);
    batch.error_count += !output_commit(&batch.output, call->diagnostics);
    return batch.error_count + call->diagnostics->error_count > 0 ? STATUS_FAILED : STATUS_OK;
}

const Command update_checks_command = {
    .name = "update-checks",
    .usage = "[OPTION...] PATH...",
    .summary = "Rewrites the FileCheck lines of tests, or of every test in a folder",
    .example = "mirlab update-checks test/legalizer",
    .run = run_update_checks,
};
