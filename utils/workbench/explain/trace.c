#include "utils/workbench/explain/trace.h"

#include "mir/text/writer.h"
#include "utils/workbench/explain/describe.h"
#include "utils/workbench/explain/trials.h"

#include <ctype.h>

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.';
}

static bool has_word(Text text, Text word)
{
    for (size_t i = 0; i + word.size <= text.size; i++)
        if (text_equal((Text){text.data + i, word.size}, word) &&
            (i == 0 || !is_word_character(text.data[i - 1])) &&
            (i + word.size == text.size || !is_word_character(text.data[i + word.size])))
            return true;
    return false;
}

bool trace_follows(const char *only, const Source *source, size_t offset)
{
    uint64_t number;
    if (text_to_unsigned(text_of(only), &number))
        return source_position(source, offset).line == number;
    Text rest = {source->text.data + offset, source->text.size - offset};
    Text line = text_split(&rest, '\n');
    line = text_split(&line, ';');
    if (*only != '%')
        return has_word(line, text_of(only));
    return text_contains(line, "=") && has_word(text_split(&line, '='), text_of(only));
}

static void on_inserted(Observer *observer, Instr *instr)
{
    Trace *trace = CONTAINER_OF(observer, Trace, observer);
    VEC_PUSH(instr->function->arena, &trace->created, instr);
}

static bool begin_step(Trace *trace, Instr *instr)
{
    const char *only = trace->options.only;
    trace->before.size = trace->rule.size = trace->created.count = trace->trials.count = 0;
    trace->instr =
        !only || trace_follows(only, instr->function->source, instr->source_offset) ? instr : NULL;
    trace->step = (TracedStep){trace->pass, instr->source_offset, instr->opcode};
    if (trace->instr && trace->options.prints)
        put_instr(&trace->before, instr);
    return trace->instr != NULL;
}

// In the order of their creation. An instruction that was changed in place goes where its block has
// it.
static InstrList made_instrs(const Trace *trace, bool has_changed)
{
    Arena *arena = trace->function->arena;
    InstrList made = {0};
    Instr *kept = has_changed && trace->instr->block ? trace->instr : NULL;
    for (unsigned i = 0; i < trace->created.count; i++) {
        Instr *created = trace->created.items[i];
        if (kept && created->block == kept->block && instr_comes_before(kept, created)) {
            VEC_PUSH(arena, &made, kept);
            kept = NULL;
        }
        if (created->block)
            VEC_PUSH(arena, &made, created);
    }
    if (kept)
        VEC_PUSH(arena, &made, kept);
    return made;
}

static void put_heading(Trace *trace)
{
    if (!trace->has_printed)
        put_format(&trace->function->diagnostics->text, "%s, in function %.*s:\n", trace->pass,
                   TEXT_ARG(trace->function->name));
    trace->has_printed = true;
}

static void print_step(Trace *trace, InstrList made, const Rule *winner)
{
    Buffer *out = &trace->function->diagnostics->text;
    put_heading(trace);
    put_format(out, "  %.*s\n", TEXT_ARG(buffer_text(&trace->before)));
    if (trace->kind == RULES_LEGALITY)
        put_trials(out, trace->trials, 4);
    else
        put_trials_before(out, trace->trials, winner, 4);
    if (!winner || trace->trials.count == 0)
        put_format(out, "    %.*s\n", TEXT_ARG(buffer_text(&trace->rule)));
    for (unsigned i = 0; i < made.count; i++) {
        put_string(out, "    + ");
        put_instr(out, made.items[i]);
        put_char(out, '\n');
    }
}

static void end_step(Trace *trace, bool has_changed, const Rule *winner)
{
    Arena *arena = trace->function->arena;
    InstrList made = made_instrs(trace, has_changed);
    if (trace->options.prints)
        print_step(trace, made, winner);
    if (!trace->history)
        return;
    trace->step.description = text_copy(arena, buffer_text(&trace->rule));
    for (unsigned i = 0; i < made.count; i++)
        VEC_PUSH(arena, &trace->step.made, made.items[i]->id);
    VEC_PUSH(arena, trace->history, trace->step);
}

static void before_legalizing(LegalizeListener *listener, Instr *instr, const Decision *decision)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_legalizer);
    Function *function = instr->function;
    if (!begin_step(trace, instr))
        return;
    trace->is_combining = !decision;
    if (!decision) {
        put_string(&trace->rule, "combined with its source");
        return;
    }
    trace->step.origin = decision->origin;
    put_rule_place(&trace->rule, decision->origin);
    put_string(&trace->rule, ": ");
    put_decision(&trace->rule, decision);
    if (trace->options.explains && instr->id < trace->original_count) {
        RuleContext context = {function->subtarget, module_options(function->module)};
        Query query = query_of_instr(instr);
        trace->trials = rulebook_trials(function->arena, function->rules, &context, &query);
    }
}

// Two common steps are left out: a new instruction that is legal, and an artifact that does not
// combine.
static void after_legalizing(LegalizeListener *listener, Instr *instr, Outcome outcome)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_legalizer);
    const Rule *last = rulebook_take_last_rule(trace->function->rules);
    if (!trace->instr || (outcome == OUTCOME_LEGAL && instr->id >= trace->original_count) ||
        (outcome == OUTCOME_UNABLE && trace->is_combining))
        return;
    if (last && last->kind == RULES_LOWERING) {
        trace->step.origin = last->origin;
        put_string(&trace->rule, ", by ");
        put_rule_place(&trace->rule, last->origin);
    }
    if (outcome == OUTCOME_UNABLE)
        put_string(&trace->rule, ", which fails");
    end_step(trace, outcome != OUTCOME_LEGAL && outcome != OUTCOME_UNABLE, NULL);
}

static void before_rule(RuleListener *listener, Instr *instr)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_rules);
    if (begin_step(trace, instr) && trace->options.explains && trace->kind != RULES_COMBINE)
        trace->trials = instr_trials(instr, trace->kind);
}

static void before_matching(RuleListener *listener, RuleList rules, Match *match)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_rules);
    if (trace->instr && trace->options.explains)
        trace->trials = all_trials(rules, match);
}

static bool is_first_refusal(Trace *trace)
{
    uint64_t key = trace->instr->id + 1;
    if (!trace->options.explains || map_get_number(&trace->refused, key))
        return false;
    map_put_number(trace->function->arena, &trace->refused, key, trace);
    return true;
}

static void after_rule(RuleListener *listener, const Rule *rule)
{
    Trace *trace = CONTAINER_OF(listener, Trace, of_rules);
    // Only `explain` reports that no combine applies, and once for each instruction.
    if (!trace->instr || (!rule && trace->kind == RULES_COMBINE && !is_first_refusal(trace)))
        return;
    if (!rule) {
        put_string(&trace->rule,
                   trace->kind == RULES_SELECTION ? "no pattern matches" : "no rule matches");
    } else {
        trace->step.origin = rule->origin;
        put_rule_place(&trace->rule, rule->origin);
        if (rule->name.size > 0)
            put_format(&trace->rule, ": %.*s", TEXT_ARG(rule->name));
    }
    end_step(trace, rule != NULL, rule);
}

void trace_begin(Trace *trace)
{
    trace->of_legalizer = (LegalizeListener){before_legalizing, after_legalizing};
    trace->of_rules = (RuleListener){before_rule, after_rule, before_matching};
    trace->observer = (Observer){.inserted = on_inserted};
    trace->original_count = trace->function->instr_id_count;
    function_add_observer(trace->function, &trace->observer);
    if (trace->options.prints && !trace->options.only)
        put_heading(trace);
}

void trace_end(Trace *trace)
{
    function_remove_observer(trace->function, &trace->observer);
    buffer_release(&trace->before);
    buffer_release(&trace->rule);
}
