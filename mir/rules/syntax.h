// Parsed expressions and patterns.
#pragma once

#include "mir/rules/rules.h"

typedef enum {
    RULE_NOTHING,
    RULE_CONDITION,
    RULE_NUMBER,
    RULE_TYPE,
    RULE_MEMORY,
    RULE_OPERAND,
    RULE_CONSTANT,
    RULE_REAL,
    RULE_FLAGS,
    RULE_PREDICATE,
    RULE_OPCODE,
} RuleValueKind;

typedef enum {
    NODE_LITERAL,
    NODE_NAMED, // a use of a `let`; its operand is the definition
    NODE_QUERY_TYPE,
    NODE_REGISTER, // of the root, counting its register operands only
    NODE_GROUP,    // a name of the pattern
    NODE_LOCAL,
    NODE_MEMORY,
    NODE_MEMORY_TYPE,
    NODE_MEMORY_BITS,
    NODE_MEMORY_ALIGN,
    NODE_MEMORY_ATOMIC,
    NODE_FEATURE,
    NODE_FAULT,
    NODE_TYPE_OF,
    NODE_CALL,
    NODE_NOT,
    NODE_AND,
    NODE_OR,
    NODE_CHOICE,
    NODE_MEMBER, // the operands are one tuple of `width` values, then the set's tuples
    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_LESS_OR_EQUAL,
    NODE_GREATER,
    NODE_GREATER_OR_EQUAL,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_REMAINDER,

    NODE_SEQUENCE, // statements; the last gives the value
    NODE_BIND,     // a value, then a NODE_LOCAL for each of its results
    NODE_DECLARE,  // makes a register of its operand's type
    NODE_TUPLE,
    NODE_CONSTANT, // a type and a value
    NODE_INSTR,
    NODE_OPERAND, // of a target instruction, with a role, a class or the like
    NODE_PROCEDURE,
} NodeOperator;

typedef VEC(const Node *) NodeList;

// What a NODE_INSTR has besides its operands.
typedef struct {
    Opcode opcode; // NO_OPCODE for an intrinsic
    IntrinsicId intrinsic;
    NodeList types; // of its results, where they are given
    NodeList flags;
    RegBankId bank;
    RegClassId reg_class;
    bool has_no_result; // an intrinsic's
    bool is_in_place;   // the root becomes this instruction
} InstrSyntax;

typedef struct {
    uint8_t role;
    SubRegId sub_reg;
    RegClassId reg_class;
    Reg copied_to; // a physical register, which the instruction then uses implicitly
} OperandSyntax;

struct Node {
    NodeOperator op;
    RuleValueKind kind;
    uint32_t cost; // in nodes visited, at most
    bool emits;
    bool has_locals;
    bool is_declared; // a name whose register is there before its statement
    RuleOrigin origin;
    NodeList operands;
    union {
        RuleValue literal;
        unsigned index;
        unsigned width;
        FeatureId feature;
        const char *fault;
        const RuleFunction *function;
        const RuleProcedure *procedure;
        const InstrSyntax *instr;
        OperandSyntax operand;
    };
};

typedef enum {
    PATTERN_INSTR,
    PATTERN_LITERAL,
    PATTERN_NAME,
    PATTERN_REPEATED_NAME
} PatternNodeKind;

enum {
    PATTERN_ONCE = 1 << 0,     // the value has no other use
    PATTERN_COPIED = 1 << 1,   // it may lie behind copies
    PATTERN_MAY_SWAP = 1 << 2, // it is worth trying the first two sources the other way round
    PATTERN_ORDERED = 1 << 3,
    PATTERN_LABELLED = 1 << 4, // `label` names its register
};

enum { MAX_PATTERN_NODES = 40 };

typedef struct {
    uint8_t kind;
    uint8_t flags;
    uint8_t parent;
    uint8_t source; // which of the parent's sources it is
    uint8_t name;
    uint8_t label;
    RegBankId bank; // or 0
    Opcode opcode;  // NO_OPCODE for an intrinsic
    IntrinsicId intrinsic;
    InstrFlags instr_flags; // that it must have
    const Type *types;      // NULL for any; ends in NO_TYPE
    const RuleMatcher *matcher;
    int64_t literal;
    Text text;
} PatternNode;

// The nodes are in preorder, so the root is the first.
struct Pattern {
    const PatternNode *nodes;
    unsigned node_count;
};
