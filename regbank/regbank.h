// The bank selector: gives each register a bank, by the rule of the instruction that defines it,
// and copies operands that are in another bank than their user's rule asks for.
#pragma once

#include "regbank/rules.h"

#define IMPOSSIBLE_COPY UINT32_MAX

typedef struct {
    RegBankId bank; // 0 leaves the operand alone
    bool is_split;  // into two halves
} Placement;

// What a target gives the bank selector.
typedef struct {
    // The register's own bank, or that of its class; 0 if it has neither.
    RegBankId (*bank_of)(const Function *function, Reg reg);
    // What a demand means for this operand.
    Placement (*place)(const Instr *instr, unsigned index, Demand demand);
    uint32_t (*copy_cost)(RegBankId to, RegBankId from);
    uint32_t split_cost;
    // Runs for a rule that names no rewrite of its own.
    BankRewrite complete;
} BankTarget;

typedef enum {
    BANKS_FAST,   // the first rule that applies
    BANKS_GREEDY, // that or an alternative, whichever is cheapest with its copies
} BankMode;

// Gives the instruction that cannot be mapped, or NULL. After a failure the function stays as it
// was at that point. `listener` may be NULL. The caller sets the function's properties.
Instr *select_banks(Function *function, Rulebook *rules, const BankTarget *target, BankMode mode,
                    RuleListener *listener);
