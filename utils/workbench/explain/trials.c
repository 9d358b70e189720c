#include "utils/workbench/explain/trials.h"

#include "mir/support/bits.h"
#include "utils/workbench/explain/describe.h"

// A pattern that fails at its root has made this much progress.
enum { ROOT_PROGRESS = 1, NEAREST_SHOWN = 3 };

RuleTrials all_trials(RuleList rules, Match *match)
{
    static const Rule never_reached;
    Function *function = match->function;
    unsigned fault_count = function->faults.count;
    RuleTrials trials = rule_trials(function->arena, rules, match, &never_reached);
    function->faults.count = fault_count; // a matcher may have met one
    return trials;
}

RuleTrials instr_trials(Instr *instr, RuleKind kind)
{
    Rulebook *book = instr->function->rules;
    Match match;
    match_begin(&match, book, instr, NULL);
    return all_trials(rulebook_rules(book, kind, NULL, instr->opcode, instr_intrinsic(instr)),
                      &match);
}

static void put_trial(Buffer *out, const RuleTrial *trial, const char *word, unsigned indent)
{
    indent += 4 * trial->depth;
    put_format(out, "%*s%-7s", indent, "", word);
    put_rule_place(out, trial->rule->origin);
    put_string(out, "  ");
    if (trial->rule->name.size > 0)
        put_format(out, "%.*s: ", TEXT_ARG(trial->rule->name));
    put_rule_text(out, trial->rule->origin);
    put_char(out, '\n');
    if (trial->reason) {
        put_repeated(out, ' ', indent + 9);
        put_rule_text(out, (RuleOrigin){.text = trial->part});
        put_format(out, " %s\n", trial->reason);
    }
    for (unsigned i = 0; i < trial->failed.count; i++) {
        put_repeated(out, ' ', indent + 9);
        bool is_feature = trial->lacks_feature && i + 1 == trial->failed.count;
        put_string(out, i > 0 ? "because " : "");
        put_string(out, is_feature ? "off: " : "false: ");
        put_rule_text(out, trial->failed.items[i]);
        put_char(out, '\n');
    }
}

void put_trials(Buffer *out, RuleTrials trials, unsigned indent)
{
    for (unsigned i = 0; i < trials.count; i++)
        put_trial(out, &trials.items[i], trials.items[i].fired ? "fires" : "no", indent);
}

// A rule that matches may still lose: its C function declines, or it is only an alternative.
static void put_loser(Buffer *out, const RuleTrial *trial, unsigned indent)
{
    put_trial(out, trial, "no", indent);
    if (trial->fired)
        put_format(out, "%*sit matches, but %s\n", indent + 9, "",
                   trial->rule->pattern ? "its function declines" : "is not chosen");
}

static unsigned nearness(const RuleTrial *trial)
{
    return trial->fired ? UINT16_MAX : trial->progress + 1;
}

static void put_nearest(Buffer *out, RuleTrials trials, unsigned indent)
{
    unsigned shown = 0;
    for (unsigned bound = UINT32_MAX; bound > 0 && shown < NEAREST_SHOWN;) {
        unsigned best = 0;
        for (unsigned i = 0; i < trials.count; i++)
            if (nearness(&trials.items[i]) < bound)
                best = MAX(best, nearness(&trials.items[i]));
        for (unsigned i = 0; i < trials.count && shown < NEAREST_SHOWN; i++) {
            if (nearness(&trials.items[i]) != best)
                continue;
            if (shown++ == 0)
                put_format(out, "%*sof %u, these came nearest:\n", indent, "", trials.count);
            put_loser(out, &trials.items[i], indent);
        }
        bound = best;
    }
}

static bool is_far_off(const RuleTrial *trial)
{
    return trial->rule->pattern && !trial->fired && trial->progress <= ROOT_PROGRESS;
}

void put_trials_before(Buffer *out, RuleTrials trials, const Rule *winner, unsigned indent)
{
    if (!winner && (trials.count == 0 || trials.items[0].rule->kind != RULES_COMBINE)) {
        put_nearest(out, trials, indent);
        return;
    }
    unsigned far_off = 0;
    for (unsigned i = 0; i < trials.count; i++) {
        const RuleTrial *trial = &trials.items[i];
        if (winner && trial->fired && rule_origin_equal(trial->rule->origin, winner->origin)) {
            if (far_off > 0)
                put_format(out, "%*sno     %u for other processors, banks or types\n", indent, "",
                           far_off);
            put_trial(out, trial, "fires", indent);
            return;
        }
        if (is_far_off(trial))
            far_off++;
        else
            put_loser(out, trial, indent);
    }
}
