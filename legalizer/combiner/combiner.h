// The driver of the combiners. docs/combiners.md describes them.
#pragma once

#include "legalizer/rules/rules.h"

// In the order of llc's pipeline.
typedef enum { COMBINER_PRELEGALIZER, COMBINER_POSTLEGALIZER, COMBINER_REGBANK } CombinerKind;

enum {
    COMBINE_ABSENT = -1,    // the combiner does not have it
    COMBINE_UNNUMBERED = -2 // the combiner has it, but only its name switches it off
};

// A target lists its combines in the order in which they are tried, and ends with a NULL name.
typedef struct {
    const char *name;
    int16_t numbers[COMBINER_COUNT]; // llc's, by CombinerKind
    int16_t numbers_since_23[COMBINER_COUNT];
} CombineRow;

typedef struct {
    const Instr *endless; // where rules went round in a cycle, or NULL
    RuleList cycle;       // those rules
    const Instr *misfit;  // on which a rule reported an error, or NULL
    Text unknown_switch;  // a rule that an option names and the combiner lacks
} CombineResult;

// `listener` may be NULL.
CombineResult combine_function(Function *function, Rulebook *book, const CombineRow *rows,
                               CombinerKind kind, RuleListener *listener);

extern const RuleDialect combine_dialect;

// What a rule's C functions are given.
typedef struct {
    Match match;
    Builder builder; // before the instruction in hand
    CombinerKind kind;
} Combiner;

// The type of what `call` names. After OUTCOME_UNABLE, the next rule is tried.
typedef Outcome (*CombineProcedure)(Combiner *c, Instr *root);
#define COMBINE_PROCEDURE(function, opcodes)                      \
    {                                                             \
#function, opcodes, PROCEDURE(CombineProcedure, function) \
    }

static inline const Combiner *match_combiner(const Match *match)
{
    return (const Combiner *)(const void *)match;
}

// Gives the users of `from` the value of `to`, through a copy where their classes or banks clash.
void replace_uses(Builder *b, Reg from, Reg to);
// The same for the root's result, as a procedure's last step.
Outcome replace_result(Combiner *c, Reg value);

// Do the legality rules say `legal`?
bool is_legal(const Combiner *c, Query query);
// Like isLegalOrBeforeLegalizer.
bool is_allowed(const Combiner *c, Query query);
bool is_constant_allowed(const Combiner *c, Type type);
#define QUERY(opcode, ...) ((Query){opcode, 0, {__VA_ARGS__}})
