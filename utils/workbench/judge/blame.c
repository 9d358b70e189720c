#include "utils/workbench/judge/blame.h"

#include "targets/amdgpu/meaning/instructions/semantics.h"
#include "utils/workbench/explain/describe.h"

// Each step is judged by a run of the whole function, so the search ends after this much work.
enum { MAX_INSTRS_RERUN = 1 << 20 };

typedef struct {
    Trace trace; // passes take a Trace, but only its listeners are used
    const Verdict *verdict;
    const Function *before;
    const Function *function;
    Buffer step;
    Buffer rule;
    uint64_t work;
    bool is_found;
} Search;

static bool goes_on(const Search *search)
{
    return !search->is_found && search->work <= MAX_INSTRS_RERUN;
}

static void begin_step(Search *search, const Instr *instr)
{
    search->step.size = search->rule.size = 0;
    put_instr(&search->step, instr);
    put_string(&search->step, "\n    ");
}

static void put_origin(Search *search, RuleOrigin origin)
{
    put_string(&search->step, "by ");
    put_rule_place(&search->step, origin);
    put_string(&search->step, ": ");
    put_rule_text(&search->step, origin);
    if (search->rule.size == 0)
        put_rule_place(&search->rule, origin);
}

static void judge_step(Search *search)
{
    search->work += search->function->instr_id_count;
    search->is_found =
        verdict_also_refutes(search->verdict, search->before, search->function, &amdgpu_semantics);
}

static void before_legalizing(LegalizeListener *listener, Instr *instr, const Decision *decision)
{
    Search *search = CONTAINER_OF(listener, Search, trace.of_legalizer);
    if (!goes_on(search))
        return;
    begin_step(search, instr);
    if (!decision) {
        put_string(&search->step, "was combined with its source");
        return;
    }
    put_decision(&search->step, decision);
    put_string(&search->step, ", ");
    put_origin(search, decision->origin);
}

static void after_legalizing(LegalizeListener *listener, Instr *instr, Outcome outcome)
{
    Search *search = CONTAINER_OF(listener, Search, trace.of_legalizer);
    (void)instr;
    if (goes_on(search) && outcome != OUTCOME_LEGAL && outcome != OUTCOME_UNABLE)
        judge_step(search);
}

static void before_rule(RuleListener *listener, Instr *instr)
{
    Search *search = CONTAINER_OF(listener, Search, trace.of_rules);
    if (goes_on(search))
        begin_step(search, instr);
}

static void after_rule(RuleListener *listener, const Rule *rule)
{
    Search *search = CONTAINER_OF(listener, Search, trace.of_rules);
    if (!goes_on(search) || !rule)
        return;
    if (rule->name.size > 0)
        put_format(&search->step, "%.*s, ", TEXT_ARG(rule->name));
    put_text(&search->rule, rule->name);
    put_origin(search, rule->origin);
    judge_step(search);
}

Blame blame_step(const Trial *trial, const Pass *pass, const Function *before, Function *function,
                 const Verdict *verdict)
{
    Search search = {{{before_legalizing, after_legalizing}, {before_rule, after_rule}},
                     verdict,
                     before,
                     function};
    Arena *arena = &trial->worker->arena;
    pass->run(trial->worker, trial->job->pipeline, function, &search.trace);
    if (pass->set_properties)
        pass->set_properties(&function->properties);
    Blame blame = {buffer_keep(arena, &search.step), buffer_keep(arena, &search.rule)};
    return search.is_found ? blame : (Blame){.is_cut_short = !goes_on(&search)};
}
