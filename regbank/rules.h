// Bank rules say where an instruction's operands live. docs/rule-language.md lists the demands.
#pragma once

#include "mir/build/ops.h"
#include "mir/rules/match.h"

typedef struct Mapped Mapped;

// What a rule asks of one register operand. Each selector numbers its own, from 1, and names them
// among the constants of its vocabulary.
typedef uint8_t Demand;

// False where the instruction has a form that it cannot handle.
typedef bool (*BankRewrite)(Builder *b, Mapped *mapped);

// A row for `then NAME`.
#define BANK_REWRITE(name, opcodes)                  \
    {                                                \
#name, opcodes, PROCEDURE(BankRewrite, name) \
    }

// A bank rule's `action`.
typedef struct {
    // Both end in 0, and the last demand of each also holds for any further operands.
    const Demand *results;
    const Demand *sources;
    uint32_t cost;
    bool is_alternative; // only for the greedy mode
} Mapping;

extern const RuleDialect bank_dialect;

// An instruction whose operands are where its rule wants them.
struct Mapped {
    Instr *instr;
    const Mapping *mapping;
    Reg *originals;  // by operand index: the register that it had before
    RegPair *halves; // by operand index, where the rule splits it; the operand itself is unchanged
};

// The first that applies, alternatives aside; NULL if there is none.
const Rule *first_bank_rule(RuleList rules, Match *match);
// 0 for an operand that is no typed register, or of which the rule says nothing.
Demand mapping_demand(const Mapping *mapping, const Instr *instr, unsigned index);
