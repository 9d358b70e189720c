// mirlab explain: which rules an instruction meets, and what becomes of it.
#include "legalizer/rules/explain.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/commands/commands.h"
#include "utils/cli/sample_options.h"
#include "utils/workbench/explain/describe.h"
#include "utils/workbench/explain/trials.h"

enum { MAX_STEPS_SHOWN = 60, MAX_INSTRS_SHOWN = 40 };

typedef struct {
    Call *call;
    Buffer *out;
    Pipeline pipeline;
    Subtarget subtarget;
    RuleContext context;
    Worker worker;
    Sample sample;
    Query query;
    LegalizeListener listener;
    VEC(Query) steps; // each distinct one, as it was first met
} Explanation;

static bool parse_query(Explanation *e, SampleOptions *options)
{
    Call *call = e->call;
    const char *name = call->operands.items[0];
    if (!call_sample_model(call, name, options))
        return false;
    e->sample = options->model;
    if (!opcode_needs_legalizing(e->sample.opcode)) {
        call_refuse(call, "the legalizer leaves %s alone, so it has no rules", name);
        return false;
    }
    Strings types = {call->operands.items + 1, call->operands.count - 1};
    unsigned count;
    if (!call_sample_types(call, text_of(strings_join(call->arena, types, ',')), &e->sample,
                           &count))
        return false;

    e->query = sample_query(&e->sample);
    if ((options->memory_type || e->sample.align) && !type_is_valid(e->query.memory.type))
        call_refuse(call, "--mem and --align are for loads, stores and atomics");
    else if (e->sample.align & (e->sample.align - 1))
        call_refuse(call, "an alignment is a power of two");
    else if (!pipeline_only_legalizes(&e->pipeline) && !sample_can_be_written(&e->sample))
        call_refuse(call,
                    e->sample.intrinsic ? "name the result of %s, and then its arguments"
                                        : "%s needs more than types; explain a file with it",
                    name);
    return call->status == STATUS_OK;
}

static void put_legality_trials(Explanation *e)
{
    RuleTrials trials =
        rulebook_trials(e->call->arena, worker_rules(&e->worker), &e->context, &e->query);
    put_string(e->out, trials.count > 0 ? "\nRules tried:\n" : "\nThere are no rules for it.\n");
    put_trials(e->out, trials, 2);
}

static void put_feature_source(Buffer *out, const Subtarget *subtarget, FeatureId feature)
{
    put_format(out, "  %s is %s, from ", amdgpu_target.feature_names[feature],
               has_feature(subtarget, feature) ? "on" : "off");
    if (feature_set_has(&subtarget->decided_by_attribute, feature))
        put_string(out, "-mattr");
    else if (feature_set_has(&subtarget->decided_by_triple, feature))
        put_format(out, "the triple %.*s", TEXT_ARG(subtarget->triple));
    else if (subtarget->processor.size > 0)
        put_format(out, "the processor %.*s", TEXT_ARG(subtarget->processor));
    else
        put_string(out, "the default processor");
}

static void put_deciding_features(Explanation *e, const Decision *decision)
{
    const char *heading = "\nDeciding features:\n";
    for (FeatureId feature = 0; feature < amdgpu_target.feature_count; feature++) {
        Decision other =
            rulebook_decide_flipped(worker_rules(&e->worker), &e->context, &e->query, feature);
        if (decisions_agree(&other, decision))
            continue;
        put_string(e->out, heading);
        put_feature_source(e->out, &e->subtarget, feature);
        put_string(e->out, "; otherwise: ");
        put_decision(e->out, &other);
        put_char(e->out, '\n');
        heading = "";
    }
}

static void note_step(LegalizeListener *listener, Instr *instr, const Decision *decision)
{
    Explanation *e = CONTAINER_OF(listener, Explanation, listener);
    Query query = query_of_instr(instr);
    bool is_new = decision && e->steps.count <= MAX_STEPS_SHOWN;
    for (unsigned i = 0; i < e->steps.count && is_new; i++)
        is_new = !query_equal(&e->steps.items[i], &query);
    if (!is_new)
        return;
    VEC_PUSH(e->call->arena, &e->steps, query);
    if (e->steps.count > MAX_STEPS_SHOWN) {
        put_string(e->out, "  and more, which 'mirlab legalize --trace' shows\n");
        return;
    }
    put_format(e->out, "  %2u. ", e->steps.count);
    put_step(e->out, &query, decision);
    put_char(e->out, '\n');
}

static void put_result(Explanation *e, const Function *function, const LegalizeResult *result)
{
    if (result->failure != FAILURE_NONE) {
        put_string(e->out, "\nIt cannot be legalized.\n");
        put_failure_chain(e->out, result);
        return;
    }
    unsigned count = 0;
    FOR_EACH_INSTR(instr, function->first_block)
        count += instr->opcode != OP_COPY;
    put_format(e->out, "\nThat leaves %u instruction%s besides copies%s\n", count,
               count == 1 ? "" : "s", count <= MAX_INSTRS_SHOWN ? ":" : ".");
    for (const Instr *instr = function->first_block->first; instr && count <= MAX_INSTRS_SHOWN;
         instr = instr->next) {
        put_string(e->out, "  ");
        size_t start = e->out->size;
        put_instr(e->out, instr);
        buffer_abridge(e->out, start);
        put_char(e->out, '\n');
    }
}

static bool put_steps(Explanation *e)
{
    const Job *job = sample_job(e->call->arena, &e->pipeline, &e->sample, e->call->diagnostics);
    Function *function = job ? worker_read_at(&e->worker, job, 0, e->call->diagnostics) : NULL;
    if (!function)
        return false;
    put_string(e->out, "\nSteps, each kind once:\n");
    e->listener.before_step = note_step;
    LegalizeResult result = legalize_function(function, worker_rules(&e->worker), &e->listener);
    put_result(e, function, &result);
    return true;
}

static bool explain_legality(Explanation *e)
{
    Decision decision = rulebook_decide(worker_rules(&e->worker), &e->context, &e->query);
    put_query(e->out, &e->query);
    put_format(e->out, " on %.*s: ",
               TEXT_ARG(e->subtarget.processor.size > 0 ? e->subtarget.processor
                                                        : TEXT("the default processor")));
    put_decision(e->out, &decision);
    if (query_is_scalable(&e->query)) {
        put_string(e->out, "\n\nThe target does not support scalable vectors.\n");
        return true;
    }
    put_string(e->out, " (");
    put_rule_place(e->out, decision.origin);
    put_string(e->out, ")\n");
    put_legality_trials(e);
    put_deciding_features(e, &decision);
    bool has_steps = decision.action != ACTION_LEGAL && decision.action != ACTION_UNSUPPORTED &&
                     sample_can_be_written(&e->sample);
    return !has_steps || put_steps(e);
}

// The trace is the answer here, so it goes to the output.
static bool explain_passes(Explanation *e, const Job *job)
{
    Diagnostics *diagnostics = e->call->diagnostics;
    size_t start = e->out->size;
    for (unsigned i = 0; job && i < job->file->functions.count; i++) {
        arena_reset(&e->worker.arena);
        if (job->file->functions.items[i].text.size == 0)
            continue;
        Function *function = worker_read_at(&e->worker, job, i, diagnostics);
        if (!function)
            return false;
        Diagnostics trace = {0};
        function->diagnostics = &trace;
        worker_run_passes(&e->worker, job->pipeline, function);
        put_text(e->out, buffer_text(&trace.text));
        buffer_release(&trace.text);
    }
    if (job && e->out->size == start)
        put_string(e->out, "No pass applies a rule to it.\n");
    return job != NULL;
}

static bool explain_sample(Explanation *e)
{
    if (!gpu_subtarget(&e->pipeline.gpu, &e->subtarget, e->call->diagnostics))
        return false;
    e->context = (RuleContext){&e->subtarget, &e->call->options};
    if (pipeline_only_legalizes(&e->pipeline))
        return explain_legality(e);
    e->pipeline.trace.only = sample_name(&e->sample).data;
    return explain_passes(
        e, sample_job(e->call->arena, &e->pipeline, &e->sample, e->call->diagnostics));
}

static Status run_explain(Call *call)
{
    Explanation e = {call, .pipeline = {.trace = {.prints = true, .explains = true}}};
    SampleOptions sample = {0};
    const char *last_pass = NULL;
    const Option options[] = {
        SAMPLE_OPTIONS(&sample),
        {"stop-after", "PASS", "explain each pass up to that one", .string = &last_pass},
        PIPELINE_OPTION(call),
        ONLY_OPTION(&e.pipeline.trace),
        {0},
    };
    if (!call_parse(call, options) || !call_gpu(call, &e.pipeline.gpu))
        return call->status;
    if (call->operands.count == 0)
        return call_refuse(call, "name an opcode and its types, or a file");
    bool is_file = call->operands.count == 1 && call_names_files(call);
    if (!call_passes_until(call, last_pass, &e.pipeline) || (!is_file && !parse_query(&e, &sample)))
        return call->status;
    if (!(e.worker.rule_files = call_rule_files(call)))
        return STATUS_FAILED;

    e.pipeline.options = call->options;
    Output output = output_to(call->output);
    e.out = &output.pending;
    bool is_explained =
        is_file ? explain_passes(&e, call_read_job(call, &e.pipeline, call->operands.items[0]))
                : explain_sample(&e);
    worker_release(&e.worker);
    return output_commit(&output, call->diagnostics) && is_explained ? STATUS_OK : STATUS_FAILED;
}

const Command explain_command = {
    .name = "explain",
    .usage = "-mcpu=GPU [OPTION...] OPCODE TYPE... | FILE",
    .summary = "Says which rules an instruction meets, and why, and what becomes of it",
    .example = "mirlab explain -mcpu=gfx9 G_LOAD v3s32 p3 --align=4",
    .run = run_explain,
};
