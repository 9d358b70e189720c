// Finds an opcode's actions among the tables of the families.
#include "legalizer/actions/actions.h"

#include <pthread.h>

typedef struct {
    Retype widen;
    Retype narrow;
    Retype fewer;
    Retype more;
    Retype bitcast;
    Lower lower;
} OpcodeActions;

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

static const OpcodeActions *actions_of(const Instr *instr)
{
    pthread_once(&indexed, index_tables);
    return &by_opcode[instr->opcode < FIRST_TARGET_OPCODE ? instr->opcode : NO_OPCODE];
}

static Outcome retype_with(Retype action, Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return action ? action(b, instr, type_index, type) : OUTCOME_UNABLE;
}

Outcome action_widen(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(actions_of(instr)->widen, b, instr, type_index, type);
}

Outcome action_narrow(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(actions_of(instr)->narrow, b, instr, type_index, type);
}

Outcome action_fewer(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(actions_of(instr)->fewer, b, instr, type_index, type);
}

Outcome action_more(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(actions_of(instr)->more, b, instr, type_index, type);
}

Outcome action_bitcast(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    return retype_with(actions_of(instr)->bitcast, b, instr, type_index, type);
}

Outcome action_lower(Builder *b, Instr *instr)
{
    Lower lower = actions_of(instr)->lower;
    return lower ? lower(b, instr) : OUTCOME_UNABLE;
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
