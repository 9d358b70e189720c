// The ways to rewrite an instruction that is not legal. Each opcode family has a file of them, and
// a table that says which serves which opcode.
//
// An action starts with the builder before the instruction. It leaves the instruction itself to its
// caller, which erases it or looks at it again, as the outcome says.
#pragma once

#include "mir/build/ops.h"
#include "mir/rules/rules.h"

// Makes the operands of one type index have the given type.
typedef Outcome (*Retype)(Builder *b, Instr *instr, unsigned type_index, Type type);
// Expresses the instruction in other operations.
typedef Outcome (*Lower)(Builder *b, Instr *instr);

typedef struct {
    Retype widen;
    Retype narrow;
    Retype fewer;
    Retype more;
    Retype bitcast;
    Lower lower;
} OpcodeActions;

enum { MAX_OPCODES_IN_ROW = 24 };

// A table ends in a row without opcodes. Several rows, in any tables, may name one opcode, each for
// other actions.
typedef struct {
    Opcode opcodes[MAX_OPCODES_IN_ROW];
    Retype widen;
    Retype narrow;
    Retype fewer;
    Retype more;
    Retype bitcast;
    Lower lower;
} ActionRow;

// The tables of each group of families; each list ends in NULL.
extern const ActionRow *const integer_actions[];
extern const ActionRow *const float_actions[];
extern const ActionRow *const vector_actions[];
extern const ActionRow *const memory_actions[];

// The opcode's own action, for a lowering that builds on it. The outcome is the caller's to pass
// on.
Outcome action_widen(Builder *b, Instr *instr, unsigned type_index, Type type);
Outcome action_narrow(Builder *b, Instr *instr, unsigned type_index, Type type);
Outcome action_fewer(Builder *b, Instr *instr, unsigned type_index, Type type);
// By the first `lower` rule that matches, or else in C.
Outcome action_lower(Builder *b, Instr *instr);
// By the rules of the `custom` block, or else by the C function, of this name.
Outcome action_custom(Builder *b, Instr *instr, Text name);
// The opcode's actions in C; all NULL if it has none.
const OpcodeActions *opcode_actions(Opcode opcode);
// Erases the instruction or announces its change, as the outcome asks. False for OUTCOME_UNABLE.
bool action_conclude(Builder *b, Instr *instr, Outcome outcome);
