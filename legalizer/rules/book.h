// The inside of a rulebook. Opening one only notes where each definition stands; a block is parsed
// when its opcode is first asked about, and each `let` and shorthand again wherever it is used,
// with its parameters bound to the caller's expressions.
#pragma once

#include "legalizer/rules/rules.h"
#include "mir/support/map.h"

typedef enum { KIND_CONDITION, KIND_NUMBER, KIND_TYPE, KIND_MEMORY } ValueKind;

typedef enum {
    NODE_LITERAL,
    NODE_NAMED, // a use of a `let`; its operand is the definition
    NODE_QUERY_TYPE,
    NODE_MEMORY,
    NODE_MEMORY_TYPE,
    NODE_MEMORY_BITS,
    NODE_MEMORY_ALIGN,
    NODE_MEMORY_ATOMIC,
    NODE_FEATURE,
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
} NodeOperator;

typedef struct Node Node;
typedef VEC(const Node *) NodeList;

struct Node {
    NodeOperator op;
    ValueKind kind;
    uint32_t cost; // in nodes visited, at most
    RuleOrigin origin;
    NodeList operands;
    union {
        RuleValue literal;
        unsigned type_index;
        unsigned width;
        FeatureId feature;
        const RuleFunction *function;
    };
};

typedef struct Rule Rule;
typedef VEC(Rule) RuleList;

struct Rule {
    RuleOrigin origin;
    const Node *guard; // NULL for none
    bool is_shorthand;
    RuleList body; // of a shorthand
    Action action;
    unsigned type_index;
    const Node *type;
    const CustomLowering *custom;
};

typedef enum { DEFINES_LET, DEFINES_SHORTHAND, DEFINES_RULES } DefinitionKind;

typedef struct {
    DefinitionKind kind;
    RuleOrigin origin; // from after the keyword to the next definition
    bool is_expanding;
    bool is_compiled;
    RuleList rules;
    // Of a `let`: its latest expansion, which serves again in the same block for the same
    // arguments.
    const Node *expansion;
    const void *expanded_in;
    NodeList expanded_with;
} Definition;

typedef struct {
    Text pattern; // may end in '*'
    Definition *block;
} IntrinsicRules;

typedef struct DecisionCache DecisionCache;

struct Rulebook {
    Arena *arena;
    const LegalizerTarget *target;
    Diagnostics *diagnostics;
    Map names;
    VEC(Definition *) blocks;
    Definition *by_opcode[FIRST_TARGET_OPCODE];
    VEC(IntrinsicRules) intrinsic_rules;
    DecisionCache *cache;
};

// What expressions may call on any target. A name that starts with '.' is a property of a type.
extern const RuleFunction builtin_rule_functions[];

bool compile_block(Rulebook *book, Definition *block);
// Empty where no block covers the query.
RuleList rules_for_query(Rulebook *book, const Query *query);
RuleValue evaluate_node(const Node *node, const RuleContext *context, const Query *query);
// Past the cache.
Decision decide_by_rules(RuleList rules, const RuleContext *context, const Query *query);
