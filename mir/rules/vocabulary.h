// What rules may name in C, and what that C is given. docs/rule-language.md describes the language.
#pragma once

#include "mir/build/builder.h"
#include "mir/core/known_faults.h"
#include "mir/rules/sieve.h"

typedef struct Match Match;
typedef struct Node Node;

typedef enum {
    OUTCOME_UNABLE,
    OUTCOME_LEGAL,    // nothing to do after all
    OUTCOME_CHANGED,  // rewritten in place; look at it again
    OUTCOME_SETTLED,  // rewritten in place, and now legal
    OUTCOME_REPLACED, // other instructions do its work; erase it
} Outcome;

// A condition is a number that is 0 or 1. Flags, predicates and opcodes are numbers too.
typedef union {
    int64_t number;
    Type type;
    double real;
    const WideInt *constant;
    struct {
        Reg reg;        // NO_REG for an operand that is no register
        uint32_t group; // 1 + the index of the pattern's name that it comes from, or 0
    };
} RuleValue;

// What goes into a new instruction: a value for its next free operand, or for that of a role.
typedef struct {
    Operand operand;
    uint8_t role;      // an OperandInfo's, or 0
    int64_t modifiers; // for the immediate before the operand, unless 0
} Argument;

enum { MAX_GROUP = 6, MAX_PATTERN_NAMES = 32, MAX_LOCALS = 512, MAX_FAULTS_IN_RULE = 4 };

// What a name of a pattern stands for: one operand, or what a matcher made of it.
typedef struct Group {
    const Operand *origin;
    RuleValue value; // where the name stands for a number, a constant or the like
    unsigned count;
    // Set by a matcher whose arguments need instructions; called once the whole pattern matches.
    void (*build)(Match *match, struct Group *group);
    bool is_built_for_each_use; // right before the instruction that takes it
    Opcode user;                // that instruction's
    Argument arguments[MAX_GROUP];
} Group;

typedef struct {
    Type type;
    uint64_t align; // in bytes
    AtomicOrdering ordering;
} MemoryQuery;

// Of its first memory operand; all zero if it has none.
static inline MemoryQuery instr_memory_query(const Instr *instr)
{
    if (instr->memory_count == 0)
        return (MemoryQuery){0};
    const MemoryOperand *memory = instr->memory[0];
    return (MemoryQuery){memory->type, memory_align(memory), memory->ordering};
}

// One attempt to apply a rule. It is large, so match_begin sets only what must be set.
struct Match {
    const Subtarget *subtarget;
    const CodegenOptions *options;
    Rulebook *book;
    // Legality rules are asked about these, with no instruction.
    const Type *types;
    const MemoryQuery *memory;
    // All others are asked about `root`.
    Function *function;
    Instr *root;
    Builder *builder; // before the root; only the result of a rule may emit with it
    Reg dest;         // what a function that emits must define, or NO_REG for a new register

    // The rest is the interpreter's own.
    const struct Rule *rule;
    bool has_sieve;
    Sieve sieve; // of the root
    const char *error;
    const Node *error_node;
    Outcome outcome;
    RegList results; // of the latest instruction or tuple
    unsigned fault_count;
    const char *faults[MAX_FAULTS_IN_RULE];
    Group groups[MAX_PATTERN_NAMES];
    RuleValue locals[MAX_LOCALS];
};

// A signature has a letter for the result, '=', and one for each argument:
//   c  a condition    n  a number    t  a type        r  a register       f  flags
//   p  a predicate    d  a real      k  a constant    o  an opcode        v  no result
// A constant is an integer of some width. A function whose signature starts with '!' emits
// instructions, and gives NO_REG if it cannot. One that is given an operand that is no register is
// not called, and gives 0. Functions may share a name if their arguments differ. Operators are
// functions too, such as "+", and so are properties, such as ".bits".
typedef struct {
    const char *name;
    const char *signature;
    RuleValue (*call)(Match *match, const RuleValue *given);
} RuleFunction;

// Defines the C side of a RuleFunction as an expression of `match` and `given`.
#define RULE_FUNCTION(name, field, expression)                  \
    static RuleValue name(Match *match, const RuleValue *given) \
    {                                                           \
        (void)match;                                            \
        (void)given;                                            \
        return (RuleValue){.field = (expression)};              \
    }

// The same, where the expression is a WideInt.
#define CONSTANT_FUNCTION(name, expression) \
    RULE_FUNCTION(name, constant, keep_constant(match, expression))

// What LLVM calls a ComplexPattern. `binds` has a signature's letter for each name in its brackets.
// The group of the first starts as the operand itself, and those of the others follow it. For a
// register a matcher sets the group's arguments, and for the rest its value. It must not change the
// function.
typedef struct {
    const char *name;
    const char *binds;
    bool (*match)(const Match *match, Group *group);
    bool needs_constant; // or a vector of them, at most behind copies and casts
} RuleMatcher;

// An algorithm that takes over a whole instruction. Each pass says what type `run` has.
typedef struct {
    const char *name;
    // The opcodes and intrinsics that it is written for, as a rule's heading lists them; NULL for
    // any.
    const char *opcodes;
    void (*run)(void);
} RuleProcedure;

// For the `run` of a RuleProcedure. It does not compile unless the function is a T.
#define PROCEDURE(T, function) (void (*)(void)) _Generic(function, T : function)

typedef struct {
    const char *name;
    int64_t value;
} RuleConstant;

// What one kind of rule may name. Any list may be NULL. Each list of tables ends in NULL, and each
// table in a NULL name.
typedef struct {
    const RuleFunction *const *functions;
    const RuleMatcher *const *matchers;
    const RuleProcedure *const *procedures;
    const RuleConstant *constants;
} Vocabulary;

static inline Argument operand_argument(Operand operand)
{
    return (Argument){operand};
}

#define ARGUMENTS(...) \
    (Argument[]){__VA_ARGS__}, sizeof((Argument[]){__VA_ARGS__}) / sizeof(Argument)

static inline Reg group_reg(const Group *group)
{
    return group->arguments[0].operand.reg;
}

// For matchers: set_group(group, use(base), with_role(ROLE_OFFSET, imm(4))). Always true.
bool set_group_to(Group *group, const Argument *arguments, unsigned count);
#define set_group(group, ...) set_group_to(group, ARGUMENTS(__VA_ARGS__))

// A copy that lives as long as the function.
const WideInt *keep_constant(const Match *match, WideInt value);

// For functions that emit: `dest` if there is one, and else a new register of this type.
static inline Dest match_dest(const Match *match, Type type)
{
    return reg_is_valid(match->dest) ? reg_dest(match->dest) : type_dest(type);
}
