// mirlab new-test: writes a whole test for an opcode. A first update, with a prefix for each GPU,
// shows which GPUs agree; the test then gets a prefix for each such group.
#include "mir/core/type_spelling.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/checks/update.h"
#include "utils/cli/commands/commands.h"
#include "utils/cli/sample_options.h"
#include "utils/workbench/samples/intrinsics.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Call *call;
    GpuList gpus;
    Sample model; // with the opcode and the memory options
    Pipeline pipeline;
    Buffer functions;
    Map names;
    Worker worker;
    bool may_give_up; // a pass cannot handle some type on some GPU
} Draft;

typedef VEC(RunSet) RunSets;

static void put_identifier(Buffer *out, Text text, int (*change_case)(int))
{
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        put_char(out, isalnum(c) ? (char)change_case(c) : '_');
    }
}

static void add_function(Draft *draft, const Sample *sample, unsigned type_count, const Type *given)
{
    Text operation = sample_name(sample);
    if (!text_consume(&operation, "G_"))
        text_consume(&operation, "llvm.");
    Buffer name = {0};
    put_string(&name, "test_");
    put_identifier(&name, operation, tolower);
    for (unsigned i = 0; i < type_count; i++) {
        put_char(&name, '_');
        put_short_type(&name, given[i]);
    }
    Text kept = buffer_keep(draft->call->arena, &name);
    if (map_get(&draft->names, kept)) // as f16 and s16 are one type
        return;
    map_put(draft->call->arena, &draft->names, kept, draft);
    put_char(&draft->functions, '\n');
    put_sample(&draft->functions, sample, kept);
}

// `word` is a type, or one for each type index with commas between.
static void parse_sample(Draft *draft, const char *word)
{
    Sample sample = draft->model;
    unsigned count;
    if (!call_sample_types(draft->call, text_of(word), &sample, &count))
        return;
    if (!sample_can_be_written(&sample)) {
        call_refuse(draft->call, "name the result of %.*s and then its arguments, with commas",
                    TEXT_ARG(sample_name(&sample)));
        return;
    }
    Type main = sample_main_type(&sample);
    add_function(draft, &sample, count, count == 1 ? &main : sample.types);
}

static bool parse_call(Draft *draft)
{
    Call *call = draft->call;
    SampleOptions sample = {0};
    const char *last_pass = NULL;
    const Option options[] = {
        SAMPLE_OPTIONS(&sample),
        {"stop-after", "PASS", "test the passes up to that one", .string = &last_pass},
        PIPELINE_OPTION(call),
        {0},
    };
    if (!call_parse(call, options) || !call_gpus(call, &draft->gpus) ||
        !call_passes_until(call, last_pass, &draft->pipeline))
        return false;
    if (call->operands.count < 2)
        call_refuse(call, "name an opcode and at least one type");
    else if (draft->gpus.count > MAX_RUNS)
        call_refuse(call, "a test may have no more than %d GPUs", MAX_RUNS);
    else if (call_sample_model(call, call->operands.items[0], &sample) && !sample.model.intrinsic &&
             !sample_can_be_written(&sample.model))
        call_refuse(
            call,
            "%s needs more than types to make a test; write the function, and run update-checks",
            call->operands.items[0]);
    draft->model = sample.model;
    for (uint32_t i = 1; call->status == STATUS_OK && i < call->operands.count; i++)
        parse_sample(draft, call->operands.items[i]);
    return call->status == STATUS_OK;
}

static void put_prefix(Buffer *out, const GpuList *gpus, RunSet group)
{
    if ((uint32_t)__builtin_popcountll(group) == gpus->count) {
        put_string(out, "CHECK");
        return;
    }
    for (uint32_t i = 0; i < gpus->count; i++) {
        if (!(group & run_bit(i)))
            continue;
        Text label = text_of(gpus->items[i].label);
        Text processor = text_split(&label, ':');
        put_identifier(out, processor.size > 0 ? processor : TEXT("default"), toupper);
        if (label.size > 0) // it has a triple or features too
            put_format(out, "_%u", i + 1);
        group &= ~run_bit(i);
        put_string(out, group ? "-" : "");
    }
}

static void put_run_line(Buffer *out, const Draft *draft, uint32_t index, RunSets groups)
{
    const Gpu *gpu = &draft->gpus.items[index];
    put_format(out, "# RUN: llc -mtriple=%.*s",
               TEXT_ARG(gpu->triple.size > 0 ? gpu->triple : TEXT("amdgcn")));
    if (gpu->processor.size > 0)
        put_format(out, " -mcpu=%.*s", TEXT_ARG(gpu->processor));
    if (gpu->features.size > 0)
        put_format(out, " -mattr=%.*s", TEXT_ARG(gpu->features));
    if (draft->call->options.opt_level == 0)
        put_string(out, " -O0");
    if (draft->may_give_up)
        put_string(out, " -global-isel-abort=0");
    Pipeline pipeline = draft->pipeline;
    pipeline.gpu = *gpu;
    put_format(out, " -run-pass=%s %%s -o - | FileCheck -check-prefixes=",
               pipeline_pass_names(draft->call->arena, &pipeline));
    for (uint32_t i = 0; i < groups.count; i++) {
        if (groups.items[i] & run_bit(index)) {
            put_prefix(out, &draft->gpus, groups.items[i]);
            put_char(out, ',');
        }
    }
    out->size--;
    put_string(out, " %s\n");
}

static bool generate(Draft *draft, RunSets groups, Update *update, Diagnostics *diagnostics)
{
    Call *call = draft->call;
    Buffer text = {0};
    for (uint32_t i = 0; i < draft->gpus.count; i++)
        put_run_line(&text, draft, i, groups);
    put_text(&text, buffer_text(&draft->functions));
    Source source = {"<new test>", buffer_keep(call->arena, &text)};
    UpdateOptions options = {.release = call->release, .migrates = call_release(call) >= 23};
    return update_checks(update, call->arena, &draft->worker, &source, options, diagnostics);
}

static bool try_groups(Draft *draft, RunSets groups, Update *update)
{
    Diagnostics *diagnostics = draft->call->diagnostics;
    Diagnostics first = {0};
    bool is_generated = generate(draft, groups, update, &first);
    if (!is_generated) {
        buffer_release(&update->text);
        *update = (Update){0};
        draft->may_give_up = true;
        is_generated = generate(draft, groups, update, diagnostics);
    }
    if (is_generated && draft->may_give_up) {
        Text failure = buffer_text(&first.text);
        text_consume(&failure, "LLVM ERROR: ");
        failure = text_split(&failure, '\n');
        diagnose(diagnostics, SEVERITY_WARNING, "%.*s; the test checks where the %s gives up",
                 TEXT_ARG(failure),
                 pipeline_only_legalizes(&draft->pipeline) ? "legalizer" : "pass");
    }
    buffer_release(&first.text);
    return is_generated;
}

// Larger groups come first, as is the custom.
static int compare_groups(const void *a, const void *b)
{
    RunSet left = *(const RunSet *)a;
    RunSet right = *(const RunSet *)b;
    int difference = __builtin_popcountll(right) - __builtin_popcountll(left);
    return difference ? difference : (left > right) - (left < right);
}

// The name of a function of ours spells its opcode and types. False for another name.
static bool add_function_named(Draft *draft, Text name)
{
    Text words = name;
    if (!text_consume(&words, "test_"))
        return false;
    Buffer opcode = {0};
    put_char(&opcode, 'G');
    Sample given = draft->model;
    unsigned count = 0;
    while (words.size > 0 && count < MAX_TYPE_INDICES) {
        Text word = text_split(&words, '_');
        given.types[count] = type_from_spelling(&amdgpu_target, word);
        if (call_release(draft->call) < 23)
            given.types[count] = type_with_kind(given.types[count], TYPE_ANY);
        if (type_is_valid(given.types[count])) {
            count++;
        } else {
            put_char(&opcode, '_');
            put_identifier(&opcode, word, toupper);
        }
    }
    Opcode named = shared_opcode_named(buffer_keep(draft->call->arena, &opcode));
    if (given.intrinsic && !named) {
        const IntrinsicShape *known = intrinsic_shape(given.intrinsic);
        if (known && count == 1) {
            given.shape = known->operands;
            add_function(draft, &given, count, given.types);
        }
        return given.shape != NULL;
    }
    given.opcode = named;
    given.intrinsic = 0;
    Sample sample = given;
    if (!given.opcode || !sample_can_be_written(&given) || count == 0 ||
        count > opcode_type_count(&shared_opcodes[given.opcode]) ||
        !sample_complete(&sample, count))
        return false;
    add_function(draft, &sample, count, given.types);
    return true;
}

// Whether all but its RUN lines and checks is what this command writes for its functions' names.
static bool is_own_work(const Draft *model, Text rest)
{
    Draft again = {model->call, .model = model->model};
    Buffer written = {0};
    bool is_own = true;
    while (is_own && rest.size > 0) {
        Text line = text_split(&rest, '\n');
        Text content = text_trim(line);
        if (text_starts_with(line, "# NOTE: Assertions") || text_starts_with(line, "# RUN: llc") ||
            text_is(content, ";") || (text_starts_with(content, "; ") && text_contains(line, ":")))
            continue;
        put_format(&written, "%.*s\n", TEXT_ARG(line));
        if (text_consume(&line, "name:"))
            is_own = add_function_named(&again, text_trim(line));
    }
    is_own = is_own && text_equal(buffer_text(&written), buffer_text(&again.functions));
    buffer_release(&written);
    buffer_release(&again.functions);
    return is_own;
}

static bool save_test(const Draft *draft, Text text)
{
    Call *call = draft->call;
    Diagnostics unreadable = {0};
    Source old;
    if (!is_standard_stream(call->output) && !is_special_file(call->output) &&
        file_read(call->arena, call->output, &old, &unreadable) && !text_equal(old.text, text) &&
        !is_own_work(draft, old.text))
        diagnose(call->diagnostics, SEVERITY_WARNING,
                 "replacing '%s', which holds more than new-test wrote", call->output);
    buffer_release(&unreadable.text);
    diagnostics_flush(call->diagnostics);
    return file_write(call->output, text, call->diagnostics);
}

static bool write_test(Draft *draft)
{
    Call *call = draft->call;
    RunSets groups = {0};
    for (uint32_t i = 0; i < draft->gpus.count; i++)
        VEC_PUSH(call->arena, &groups, run_bit(i));
    Update trial = {0};
    Update final = {0};
    bool is_written = try_groups(draft, groups, &trial);
    groups.count = 0;
    for (uint32_t i = 0; i < trial.agreements.count; i++)
        VEC_PUSH(call->arena, &groups, trial.agreements.items[i].runs);
    if (is_written)
        qsort(groups.items, groups.count, sizeof(RunSet), compare_groups);
    is_written = is_written && generate(draft, groups, &final, call->diagnostics) &&
                 save_test(draft, buffer_text(&final.text));
    buffer_release(&trial.text);
    buffer_release(&final.text);
    return is_written;
}

static Status run_new_test(Call *call)
{
    Draft draft = {call};
    if (parse_call(&draft) &&
        !((draft.worker.rule_files = call_rule_files(call)) && write_test(&draft)))
        call->status = STATUS_FAILED;
    buffer_release(&draft.functions);
    worker_release(&draft.worker);
    return call->status;
}

const Command new_test_command = {
    .name = "new-test",
    .usage = "-mcpu=A,B,... [OPTION...] OPCODE TYPE[,TYPE]...",
    .summary = "Writes a whole test: RUN lines, a function for each type, and checks",
    .example = "mirlab new-test -mcpu=si,vi,gfx9 G_FMUL s16 v2s16 -o legalize-fmul.mir",
    .run = run_new_test,
};
