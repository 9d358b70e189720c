// What lowerings may ask of the legalizer.
#include "legalizer/legalizer.h"

static Action action_for(Match *match, RuleValue opcode, Type type0, Type type1)
{
    Query query = {.opcode = (Opcode)opcode.number, .types = {type0, type1}};
    return rulebook_decide(match->book, &(RuleContext){match->subtarget, match->options}, &query)
        .action;
}

static bool is_available(Action action)
{
    return action == ACTION_LEGAL || action == ACTION_CUSTOM;
}

RULE_FUNCTION(available, number, is_available(action_for(match, given[0], given[1].type, NO_TYPE)))
RULE_FUNCTION(available_for_two, number,
              is_available(action_for(match, given[0], given[1].type, given[2].type)))
RULE_FUNCTION(is_lowered, number,
              action_for(match, given[0], given[1].type, given[2].type) == ACTION_LOWER)

static const RuleFunction functions[] = {
    {"available", "c=ot", available},
    {"available", "c=ott", available_for_two},
    {"lowered", "c=ott", is_lowered},
    {0},
};

const RuleDialect lowering_dialect = {
    .vocabulary = {(const RuleFunction *const[]){functions, NULL}}};
