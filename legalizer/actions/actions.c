// Finds an opcode's actions among the tables of the families.
#include "legalizer/actions/actions.h"

#include "mir/rules/match.h"

#include <pthread.h>

// Written once, before the first read, and constant from then on.
static OpcodeActions by_opcode[FIRST_TARGET_OPCODE];
static pthread_once_t indexed = PTHREAD_ONCE_INIT;

static void index_row(const ActionRow *row)
{
    for (unsigned i = 0; i < MAX_OPCODES_IN_ROW && row->opcodes[i]; i++) {
        OpcodeActions *actions = &by_opcode[row->opcodes[i]];
        actions->widen = row->widen ? row->widen : actions->widen;
        actions->narrow = row->narrow ? row->narrow : actions->narrow;
        actions->fewer = row->fewer ? row->fewer : actions->fewer;
        actions->more = row->more ? row->more : actions->more;
        actions->bitcast = row->bitcast ? row->bitcast : actions->bitcast;
        actions->lower = row->lower ? row->lower : actions->lower;
    }
}

static void index_tables(void)
{
    const ActionRow *const *groups[] = {integer_actions, float_actions, vector_actions,
                                        memory_actions};
    for (unsigned i = 0; i < COUNT_OF(groups); i++) {
        for (const ActionRow *const *table = groups[i]; *table; table++)
            for (const ActionRow *row = *table; row->opcodes[0]; row++)
                index_row(row);
    }
}

const OpcodeActions *opcode_actions(Opcode opcode)
{
    pthread_once(&indexed, index_tables);
    return &by_opcode[opcode < FIRST_TARGET_OPCODE ? opcode : NO_OPCODE];
}

static Outcome retype_with(Retype action, Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return action ? action(b, instr, type_index, type) : OUTCOME_UNABLE;
}

Outcome action_widen(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(opcode_actions(instr->opcode)->widen, b, instr, type_index, type);
}

Outcome action_narrow(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(opcode_actions(instr->opcode)->narrow, b, instr, type_index, type);
}

Outcome action_fewer(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(opcode_actions(instr->opcode)->fewer, b, instr, type_index, type);
}

// False if no rule of that name matches.
static bool lower_by_rules(Builder *b, Instr *instr, Text name, Outcome *outcome)
{
    RuleList rules = rules_for_instr(b->function->rules, RULES_LOWERING, instr);
    Match match;
    match_begin(&match, b->function->rules, instr, b);
    for (unsigned i = 0; i < rules.count; i++) {
        const Rule *rule = rules.items[i];
        if (text_equal(rule->name, name) && rule_matches(rule, &match)) {
            *outcome = rule_apply(rule, &match);
            return true;
        }
    }
    return false;
}

Outcome action_lower(Builder *b, Instr *instr)
{
    Outcome outcome;
    if (lower_by_rules(b, instr, (Text){0}, &outcome))
        return outcome;
    Lower lower = opcode_actions(instr->opcode)->lower;
    return lower ? lower(b, instr) : OUTCOME_UNABLE;
}

Outcome action_custom(Builder *b, Instr *instr, Text name)
{
    Outcome outcome;
    if (lower_by_rules(b, instr, name, &outcome))
        return outcome;
    const RuleProcedure *procedure = rulebook_procedure(b->function->rules, RULES_LOWERING, name);
    Text root = rule_root_name(b->function->target, instr->opcode, instr_intrinsic(instr));
    return procedure && procedure_fits(procedure, root) ? ((Lower)procedure->run)(b, instr)
                                                        : OUTCOME_UNABLE;
}

bool action_conclude(Builder *b, Instr *instr, Outcome outcome)
{
    if (outcome == OUTCOME_CHANGED)
        instr_announce_change(instr);
    if (outcome == OUTCOME_REPLACED) {
        if (b->position == instr)
            b->position = instr->next;
        instr_erase(instr);
    }
    return outcome != OUTCOME_UNABLE;
}
