// Bank rules: constant tables, compiled from *.banks files, that say where an instruction's
// operands live. docs/register-banks.md describes the notation.
#pragma once

#include "mir/build/ops.h"

typedef struct Mapped Mapped;

// What a rule asks of one register operand. Each table numbers its own, from 1.
typedef uint8_t Demand;

// False where the instruction has a form that it cannot handle.
typedef bool (*BankRewrite)(Builder *b, Mapped *mapped);

typedef struct {
    bool (*applies)(const Instr *instr); // NULL for always
    // Both end in 0, and the last demand of each also holds for any further operands.
    const Demand *results; // NULL past an opcode's last rule
    const Demand *sources;
    BankRewrite rewrite; // may be NULL
    uint8_t cost;
    bool is_alternative; // only for the greedy mode
    uint16_t line;
    const char *file;
} BankRule;

// Gives the rules for the instruction's opcode or intrinsic, or NULL.
typedef const BankRule *(*BankTable)(const Instr *instr);

// An instruction whose operands are where its rule wants them.
struct Mapped {
    Instr *instr;
    const BankRule *rule;
    Reg *originals;  // by operand index: the register that it had before
    RegPair *halves; // by operand index, where the rule splits it; the operand itself is unchanged
};

// Follows the work, for traces. An Observer on the function sees the edits of each step.
typedef struct BankListener {
    void (*before_step)(struct BankListener *listener, Instr *instr, const BankRule *rule);
    void (*after_step)(struct BankListener *listener);
} BankListener;

static inline bool bank_rule_applies(const BankRule *rule, const Instr *instr)
{
    return !rule->applies || rule->applies(instr);
}

// The first that applies, alternatives aside; NULL if there is none.
const BankRule *first_bank_rule(BankTable table, const Instr *instr);
// 0 for an operand that is no typed register, or of which the rule says nothing.
Demand bank_rule_demand(const BankRule *rule, const Instr *instr, unsigned index);
// Rules count an instruction's register operands only, from 0. NO_REG past the last.
Reg nth_register(const Instr *instr, unsigned ordinal);
