// The passes of llc's GlobalISel pipeline.
#include "legalizer/combiner/localizer.h"
#include "targets/amdgpu/combine/combine.h"
#include "targets/amdgpu/regbank/regbank.h"
#include "targets/amdgpu/select/select.h"
#include "utils/pipeline/pipeline.h"
#include "utils/workbench/explain/describe.h"
#include "utils/workbench/explain/trials.h"

// These are errors in any mode: llc would not finish, or the rules are wrong.
static void report_runaway(const Function *function, const LegalizeResult *result)
{
    static const char *const messages[] = {
        [FAILURE_BAD_RULE] = "a rule's new type does not do what its action says",
        [FAILURE_CYCLE] = "legalizing this instruction never ends, as rules undo each other's work",
        [FAILURE_TOO_LARGE] = "legalizing this instruction takes too many instructions",
    };
    Diagnostics *diagnostics = function->diagnostics;
    diagnose_at(diagnostics, SEVERITY_ERROR, function->source, result->instr->source_offset, "%s",
                messages[result->failure]);
    if (result->failure == FAILURE_BAD_RULE)
        diagnose_rule(diagnostics, SEVERITY_NOTE, result->decision.origin, "this is the rule");
    for (uint32_t i = 0; i < result->cycle.count; i++)
        diagnose_rule(diagnostics, SEVERITY_NOTE, result->cycle.items[i],
                      "this rule is part of the cycle");
}

static PassFailure run_legalizer(Worker *worker, const Pipeline *pipeline, Function *function,
                                 Trace *trace)
{
    (void)pipeline;
    LegalizeResult result =
        legalize_function(function, worker_rules(worker), trace ? &trace->of_legalizer : NULL);
    if (result.failure == FAILURE_NONE)
        return (PassFailure){0};
    if (result.failure != FAILURE_UNABLE)
        report_runaway(function, &result);
    Buffer chain = {0};
    put_failure_chain(&chain, &result);
    Text notes = buffer_keep(function->arena, &chain);
    return (PassFailure){"unable to legalize instruction", result.instr,
                         result.failure != FAILURE_UNABLE, notes};
}

static void set_legalized(FunctionProperties *properties)
{
    properties->legalized = true;
    properties->no_phis = false;
    properties->no_virtual_regs = false;
}

static PassFailure run_combiner(Worker *worker, Function *function, CombinerKind kind, Trace *trace)
{
    CombineResult result = combine_function(function, worker_rules(worker), amdgpu_combine_rows,
                                            kind, trace ? &trace->of_rules : NULL);
    Diagnostics *diagnostics = function->diagnostics;
    if (result.unknown_switch.size > 0)
        diagnose(diagnostics, SEVERITY_ERROR, "this combiner has no rule '%.*s'",
                 TEXT_ARG(result.unknown_switch));
    if (result.endless)
        diagnose_at(diagnostics, SEVERITY_ERROR, function->source, result.endless->source_offset,
                    "combining this instruction never ends, as rules undo each other's work");
    for (uint32_t i = 0; i < result.cycle.count; i++)
        diagnose_rule(diagnostics, SEVERITY_NOTE, result.cycle.items[i]->origin,
                      "'%.*s' is part of the cycle", TEXT_ARG(result.cycle.items[i]->name));
    bool has_failed = result.unknown_switch.size > 0 || result.endless || result.misfit;
    return (PassFailure){has_failed ? "unable to combine" : NULL, NULL, true};
}

static PassFailure run_prelegalizer_combiner(Worker *worker, const Pipeline *pipeline,
                                             Function *function, Trace *trace)
{
    (void)pipeline;
    return run_combiner(worker, function, COMBINER_PRELEGALIZER, trace);
}

static PassFailure run_postlegalizer_combiner(Worker *worker, const Pipeline *pipeline,
                                              Function *function, Trace *trace)
{
    (void)pipeline;
    return run_combiner(worker, function, COMBINER_POSTLEGALIZER, trace);
}

static PassFailure run_bank_combiner(Worker *worker, const Pipeline *pipeline, Function *function,
                                     Trace *trace)
{
    (void)pipeline;
    return run_combiner(worker, function, COMBINER_REGBANK, trace);
}

static PassFailure run_localizer(Worker *worker, const Pipeline *pipeline, Function *function,
                                 Trace *trace)
{
    (void)trace;
    (void)worker;
    (void)pipeline;
    localize_constants(function);
    return (PassFailure){0};
}

static PassFailure run_divergence_lowering(Worker *worker, const Pipeline *pipeline,
                                           Function *function, Trace *trace)
{
    (void)trace;
    (void)worker;
    (void)pipeline;
    amdgpu_lower_divergence(function);
    return (PassFailure){0};
}

static PassFailure run_bank_selector(Worker *worker, const Pipeline *pipeline, Function *function,
                                     Trace *trace)
{
    BankMode mode = ir_attribute(function->ir, "optnone", NULL) ? BANKS_FAST : pipeline->bank_mode;
    const Instr *unmapped = select_banks(function, worker_rules(worker), &amdgpu_banks, mode,
                                         trace ? &trace->of_rules : NULL);
    return (PassFailure){unmapped ? "unable to map instruction" : NULL, unmapped};
}

static PassFailure run_uniform_banks(Worker *worker, const Pipeline *pipeline, Function *function,
                                     Trace *trace)
{
    (void)trace;
    (void)worker;
    (void)pipeline;
    amdgpu_assign_uniform_banks(function);
    return (PassFailure){0};
}

static PassFailure run_bank_legalizer(Worker *worker, const Pipeline *pipeline, Function *function,
                                      Trace *trace)
{
    (void)pipeline;
    const Instr *stuck =
        amdgpu_legalize_banks(function, worker_rules(worker), trace ? &trace->of_rules : NULL);
    return (PassFailure){stuck ? amdgpu_bank_failure(stuck) : NULL, stuck};
}

static void set_banks_assigned(FunctionProperties *properties)
{
    properties->reg_bank_selected = true;
}

// A waterfall loop may add a PHI.
static void allow_phis(FunctionProperties *properties)
{
    properties->no_phis = false;
}

static void set_banks_selected(FunctionProperties *properties)
{
    set_banks_assigned(properties);
    allow_phis(properties);
}

// Like llc's release build, the selector takes what it can select, legal or not. So the rules are
// asked only to explain a failure.
static bool is_illegal(Worker *worker, const Pipeline *pipeline, const Instr *instr)
{
    if (!opcode_needs_legalizing(instr->opcode))
        return false;
    RuleContext context = {instr->function->subtarget, &pipeline->options};
    Query query = query_of_instr(instr);
    Action action = rulebook_decide(worker_rules(worker), &context, &query).action;
    return action != ACTION_LEGAL && action != ACTION_CUSTOM;
}

static PassFailure run_selector(Worker *worker, const Pipeline *pipeline, Function *function,
                                Trace *trace)
{
    Instr *stuck = select_function(function, worker_rules(worker), &amdgpu_selector,
                                   trace ? &trace->of_rules : NULL);
    PassFailure failure = {stuck ? "cannot select" : NULL, stuck};
    if (!stuck || pipeline->on_failure != ON_FAILURE_EXPLAIN)
        return failure;
    Buffer notes = {0};
    if (is_illegal(worker, pipeline, stuck))
        put_string(&notes, "note: the instruction is not legal on this processor\n");
    RuleTrials trials = instr_trials(stuck, RULES_SELECTION);
    put_string(&notes,
               trials.count > 0 ? "note: no pattern matches\n" : "note: it has no patterns\n");
    put_trials_before(&notes, trials, NULL, 2);
    failure.notes = buffer_keep(function->arena, &notes);
    return failure;
}

static void set_selected(FunctionProperties *properties)
{
    properties->selected = true;
}

const Pass llc_passes[] = {
    {"amdgpu-prelegalizer-combiner", "AMDGPUPreLegalizerCombiner", STAGE_LEGALIZE,
     run_prelegalizer_combiner, .rule_kind = RULES_COMBINE, .is_optional = true},
    {"localizer", "Localizer", STAGE_LEGALIZE, run_localizer, .is_optional = true},
    {"legalizer", "Legalizer", STAGE_LEGALIZE, run_legalizer, set_legalized, "gisel-legalize"},
    {"amdgpu-postlegalizer-combiner", "AMDGPUPostLegalizerCombiner", STAGE_BANKS,
     run_postlegalizer_combiner, .rule_kind = RULES_COMBINE, .is_optional = true},
    {"amdgpu-global-isel-divergence-lowering", "AMDGPU GlobalISel divergence lowering", STAGE_BANKS,
     run_divergence_lowering, .makes_lane_masks = true},
    {"regbankselect", "RegBankSelect", STAGE_BANKS, run_bank_selector, set_banks_selected,
     "gisel-regbankselect", BANK_SELECTOR_CLASSIC, RULES_BANKS},
    {"amdgpu-regbankselect", "AMDGPU Register Bank Select", STAGE_BANKS, run_uniform_banks,
     set_banks_assigned, "amdgpu-regbankselect", BANK_SELECTOR_UNIFORM},
    {"amdgpu-regbanklegalize", "AMDGPU Register Bank Legalize", STAGE_BANKS, run_bank_legalizer,
     allow_phis, "amdgpu-regbanklegalize", BANK_SELECTOR_UNIFORM, RULES_UNIFORM_BANKS},
    {"amdgpu-regbank-combiner", "AMDGPURegBankCombiner", STAGE_SELECT, run_bank_combiner,
     .rule_kind = RULES_COMBINE, .is_optional = true},
    {"instruction-select", "InstructionSelect", STAGE_SELECT, run_selector, set_selected,
     "gisel-select", .rule_kind = RULES_SELECTION},
    {0},
};
