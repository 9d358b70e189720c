#include "utils/workbench/trace.h"

#include "mir/text/writer.h"
#include "utils/workbench/describe.h"

static void on_inserted(Observer *observer, Instr *instr)
{
    Trace *trace = CONTAINER_OF(observer, Trace, observer);
    VEC_PUSH(instr->function->arena, &trace->created, instr);
}

static void begin_step(Trace *trace, Instr *instr)
{
    trace->instr = instr;
    trace->before.size = trace->rule.size = trace->created.count = 0;
    put_instr(&trace->before, instr);
}

static void put_outcome(Buffer *out, const Instr *instr)
{
    if (!instr->block)
        return;
    put_string(out, "    + ");
    put_instr(out, instr);
    put_char(out, '\n');
}

static void end_step(Trace *trace, bool has_changed)
{
    Buffer *out = &trace->function->diagnostics->text;
    put_format(out, "  %.*s\n    %.*s\n", TEXT_ARG(buffer_text(&trace->before)),
               TEXT_ARG(buffer_text(&trace->rule)));
    const Instr *kept = has_changed && trace->instr->block ? trace->instr : NULL;
    for (unsigned i = 0; i < trace->created.count; i++) {
        const Instr *created = trace->created.items[i];
        if (kept && created->block == kept->block && instr_comes_before(kept, created)) {
            put_outcome(out, kept);
            kept = NULL;
        }
        put_outcome(out, created);
    }
    if (kept)
        put_outcome(out, kept);
}

static void before_legalizing(LegalizeListener *listener, Instr *instr, const Decision *decision)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_legalizer);
    begin_step(trace, instr);
    trace->is_combining = !decision;
    if (!decision) {
        put_string(&trace->rule, "combined with its source");
        return;
    }
    put_rule_place(&trace->rule, decision->origin);
    put_string(&trace->rule, ": ");
    put_decision(&trace->rule, decision);
}

// That the legalizer's own instructions are legal, or do not combine, is no news.
static void after_legalizing(LegalizeListener *listener, Instr *instr, Outcome outcome)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_legalizer);
    if ((outcome == OUTCOME_LEGAL && instr->id >= trace->original_count) ||
        (outcome == OUTCOME_UNABLE && trace->is_combining))
        return;
    const Rule *last = rulebook_take_last_rule(trace->function->rules);
    if (last && last->kind == RULES_LOWERING) {
        put_string(&trace->rule, ", by ");
        put_rule_place(&trace->rule, last->origin);
    }
    if (outcome == OUTCOME_UNABLE)
        put_string(&trace->rule, ", which fails");
    end_step(trace, outcome != OUTCOME_LEGAL && outcome != OUTCOME_UNABLE);
}

static void before_rule(RuleListener *listener, Instr *instr)
{
    begin_step(CONTAINER_OF(listener, Trace, of_rules), instr);
}

static void after_rule(RuleListener *listener, const Rule *rule)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_rules);
    if (!rule) {
        put_string(&trace->rule, trace->function->properties.reg_bank_selected
                                     ? "no pattern matches"
                                     : "no rule matches");
    } else {
        put_rule_place(&trace->rule, rule->origin);
        if (rule->name.size > 0)
            put_format(&trace->rule, ": %.*s", TEXT_ARG(rule->name));
    }
    end_step(trace, rule != NULL);
}

void trace_begin(Trace *trace, Function *function, const char *pass_name)
{
    *trace = (Trace){.of_legalizer = {before_legalizing, after_legalizing},
                     .of_rules = {before_rule, after_rule},
                     .observer = {.inserted = on_inserted},
                     .function = function,
                     .original_count = function->instr_id_count};
    function_add_observer(function, &trace->observer);
    put_format(&function->diagnostics->text, "%s, in function %.*s:\n", pass_name,
               TEXT_ARG(function->name));
}

void trace_end(Trace *trace)
{
    function_remove_observer(trace->function, &trace->observer);
    buffer_release(&trace->before);
    buffer_release(&trace->rule);
}
