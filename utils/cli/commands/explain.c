// mirlab explain: why an instruction is legal or not, and what becomes of it.
#include "legalizer/rules/explain.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/commands/commands.h"
#include "utils/workbench/describe.h"
#include "utils/workbench/sample.h"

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

static bool parse_types(Explanation *e, unsigned most)
{
    Call *call = e->call;
    unsigned count = 0;
    for (unsigned i = 1; i < call->operands.count; i++) {
        for (Text rest = text_of(call->operands.items[i]); rest.size > 0; count++) {
            if (count == most) {
                call_refuse(call, "%s takes %u type%s", call->operands.items[0], most,
                            most == 1 ? "" : "s");
                return false;
            }
            if (!call_type(call, text_trim(text_split(&rest, ',')), &e->sample.types[count]))
                return false;
        }
    }
    if (count == most || e->query.intrinsic || (count > 0 && sample_complete(&e->sample, count)))
        return true;
    call_refuse(call, "%s needs %u type%s", call->operands.items[0], most,
                most == 1 ? "" : "s, the result's first");
    return false;
}

static bool parse_query(Explanation *e, const char *memory_type)
{
    Call *call = e->call;
    const char *name = call->operands.items[0];
    IntrinsicId intrinsic = e->query.intrinsic = amdgpu_target.intrinsic_named(text_of(name));
    e->sample.opcode = G_INTRINSIC;
    if (!intrinsic && !call_opcode(call, name, &e->sample.opcode))
        return false;
    if (!opcode_needs_legalizing(e->sample.opcode)) {
        call_refuse(call, "the legalizer leaves %s alone, so it has no rules", name);
        return false;
    }
    if (!parse_types(e, intrinsic ? 1 : opcode_type_count(&shared_opcodes[e->sample.opcode])) ||
        (memory_type && !call_type(call, text_of(memory_type), &e->sample.memory_type)))
        return false;

    e->query = sample_query(&e->sample);
    e->query.intrinsic = intrinsic;
    if ((memory_type || e->sample.align) && !type_is_valid(e->query.memory.type))
        call_refuse(call, "--mem and --align are for loads, stores and atomics");
    else if (e->sample.align & (e->sample.align - 1))
        call_refuse(call, "an alignment is a power of two");
    return call->status == STATUS_OK;
}

static void put_trial(Buffer *out, const RuleTrial *trial)
{
    put_repeated(out, ' ', 2 + 4 * trial->depth);
    put_string(out, trial->fired ? "fires  " : "no     ");
    put_rule_place(out, trial->rule->origin);
    put_string(out, "  ");
    put_rule_text(out, trial->rule->origin);
    put_char(out, '\n');
    for (unsigned i = 0; i < trial->failed.count; i++) {
        put_repeated(out, ' ', 11 + 4 * trial->depth);
        bool is_feature = trial->lacks_feature && i + 1 == trial->failed.count;
        put_string(out, i > 0 ? "because " : "");
        put_string(out, is_feature ? "off: " : "false: ");
        put_rule_text(out, trial->failed.items[i]);
        put_char(out, '\n');
    }
}

static void put_trials(Explanation *e)
{
    RuleTrials trials =
        rulebook_trials(e->call->arena, worker_rules(&e->worker), &e->context, &e->query);
    put_string(e->out, trials.count > 0 ? "\nRules tried:\n" : "\nThere are no rules for it.\n");
    for (unsigned i = 0; i < trials.count; i++)
        put_trial(e->out, &trials.items[i]);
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
    Function *function = job ? worker_process(&e->worker, job, 0, e->call->diagnostics) : NULL;
    if (!function)
        return false;
    put_string(e->out, "\nSteps, each kind once:\n");
    e->listener.before_step = note_step;
    LegalizeResult result = legalize_function(function, worker_rules(&e->worker), &e->listener);
    put_result(e, function, &result);
    return true;
}

static bool explain(Explanation *e)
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
    put_trials(e);
    put_deciding_features(e, &decision);
    bool has_steps = decision.action != ACTION_LEGAL && decision.action != ACTION_UNSUPPORTED &&
                     opcode_has_sample(e->sample.opcode);
    return !has_steps || put_steps(e);
}

static Status run_explain(Call *call)
{
    Explanation e = {call};
    const char *memory_type = NULL;
    const Option options[] = {
        {"mem", "TYPE", "the type in memory, for loads and stores", .string = &memory_type},
        {"align", "BYTES", "their alignment", .number = &e.sample.align},
        {0},
    };
    if (!call_parse(call, options) || !call_gpu(call, &e.pipeline.gpu))
        return call->status;
    if (call->operands.count == 0)
        return call_refuse(call, "name an opcode and its types");
    if (!parse_query(&e, memory_type))
        return call->status;
    if (!(e.worker.rule_files = call_rule_files(call)) ||
        !gpu_subtarget(&e.pipeline.gpu, &e.subtarget, call->diagnostics))
        return STATUS_FAILED;

    e.pipeline.options = call->options;
    e.context = (RuleContext){&e.subtarget, &call->options};
    Output output = output_to(call->output);
    e.out = &output.pending;
    bool is_explained = explain(&e);
    worker_release(&e.worker);
    return output_commit(&output, call->diagnostics) && is_explained ? STATUS_OK : STATUS_FAILED;
}

const Command explain_command = {
    .name = "explain",
    .usage = "-mcpu=GPU [OPTION...] OPCODE TYPE...",
    .summary = "Says why an instruction is legal or not, and what becomes of it",
    .example = "mirlab explain -mcpu=gfx9 G_LOAD v3s32 p3 --align=4",
    .run = run_explain,
};
