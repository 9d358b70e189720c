// Legality rules: text files that say what to do with each opcode and type. docs/rule-language.md
// describes the language.
#pragma once

#include "legalizer/actions/actions.h"
#include "mir/rules/match.h"

enum { MAX_TYPE_INDICES = 4 };

typedef enum {
    ACTION_UNSUPPORTED,
    ACTION_LEGAL,
    ACTION_WIDEN,
    ACTION_NARROW,
    ACTION_FEWER,
    ACTION_MORE,
    ACTION_BITCAST,
    ACTION_LOWER,
    ACTION_CUSTOM,
} Action;

const char *action_name(Action action);

// Does it name a type index and a new type?
static inline bool action_retypes(Action action)
{
    return action >= ACTION_WIDEN && action <= ACTION_BITCAST;
}

// The function that does such an action to the opcode, or NULL.
Retype opcode_retype(Opcode opcode, Action action);

typedef struct {
    Opcode opcode;
    IntrinsicId intrinsic;
    Type types[MAX_TYPE_INDICES];
    MemoryQuery memory;
} Query;

Query query_of_instr(const Instr *instr);
bool query_equal(const Query *a, const Query *b);
// No rule is asked about scalable vectors: they are unsupported.
bool query_is_scalable(const Query *query);

// What rules may ask about, besides the query.
typedef struct {
    const Subtarget *subtarget;
    const CodegenOptions *options;
} RuleContext;

// What a legality rule says to do. A rule's `action` is one.
typedef struct {
    Action action;
    unsigned type_index;
    const Node *type;
    Text custom;
} RuleAction;

typedef struct {
    Action action;
    unsigned type_index;
    Type type;
    Text custom;      // the name of the lowering
    const Rule *rule; // the line of the opcode's block; NULL where none matched
    RuleOrigin origin;
} Decision;

extern const RuleDialect legality_dialect;
extern const RuleDialect lowering_dialect;

Decision rulebook_decide(Rulebook *book, const RuleContext *context, const Query *query);
// The same, past the cache.
Decision decide_by_rules(Rulebook *book, const RuleContext *context, const Query *query);
void match_begin_query(Match *match, Rulebook *book, const RuleContext *context,
                       const Query *query);
RuleList rules_for_query(Rulebook *book, const Query *query);
// For a rule of another pass that asks what is legal.
static inline Action match_legality(const Match *match, Query query)
{
    RuleContext context = {match->subtarget, match->options};
    return rulebook_decide(match->book, &context, &query).action;
}

// Can mirlab do this to the opcode or intrinsic, for any types?
bool action_exists(Rulebook *book, const Query *query, const Decision *decision);
