// Selection patterns, as the table generator writes them. docs/selection.md has their notation.
#pragma once

#include "isel/select/selector.h"

enum { MAX_PATTERN_NODES = 20, MAX_PATTERN_NAMES = 12, MAX_PATTERN_STEPS = 16, MAX_GROUP = 6 };

// What a name of a pattern stands for: one operand, or the group that a matcher made of it.
typedef struct Group {
    const Operand *origin;
    Argument arguments[MAX_GROUP];
    unsigned count;
    // Set by a matcher whose arguments need instructions; called once the whole pattern matches.
    void (*build)(Selector *s, struct Group *group);
    bool is_built_for_each_use; // right before the instruction that takes it
    Opcode user;                // that instruction's
} Group;

typedef struct {
    const Selector *selector;
    const Function *function;
    const Subtarget *subtarget;
    Instr *root;
    Group groups[MAX_PATTERN_NAMES];
} Match;

// The group starts as the operand itself. A matcher must not change the function.
typedef bool (*Matcher)(const Match *match, Group *group);
typedef bool (*Condition)(const Match *match);
// Selects in C, and erases the instruction unless it reuses it. False leaves it to later patterns.
typedef bool (*CustomSelection)(Selector *s, Instr *instr);

typedef enum {
    NODE_INSTR,
    NODE_LITERAL,
    NODE_NAME,
    NODE_REPEATED_NAME,
} NodeKind;

enum {
    NODE_ONCE = 1 << 0,     // the value has no other use
    NODE_COPIED = 1 << 1,   // it may lie behind copies
    NODE_MAY_SWAP = 1 << 2, // it is worth trying the first two sources the other way round
};

// The nodes of a pattern are in preorder, so the root is the first.
typedef struct {
    uint8_t kind;
    uint8_t flags;
    uint8_t parent;
    uint8_t source; // which of the parent's sources it is
    uint8_t name;
    RegBankId bank; // or 0
    Opcode opcode;  // NO_OPCODE for an intrinsic
    IntrinsicId intrinsic;
    const Type *types; // NULL for any; ends in NO_TYPE. Pointers have no size here.
    Matcher matcher;
    int64_t literal;
} PatternNode;

typedef enum { INPUT_OF_NAME, INPUT_OF_STEP, INPUT_OF_NUMBER, INPUT_OF_REG } StepInputKind;

typedef struct {
    uint8_t kind;
    uint8_t role;
    SubRegId sub_reg;
    RegClassId reg_class; // or 0; the opcode must take its inputs just as they are listed
    uint32_t physical;    // the register that it is copied to, for an implicit use; or 0
    int64_t value;        // the number or physical register, or the index of the name or step
} StepInput;

// An instruction to emit. The last step defines the root's results.
typedef struct {
    Opcode opcode;
    RegClassId reg_class; // of its result, or 0
    uint8_t type_bits;    // of its result, where that is not the size of the class
    uint8_t input_count;
    const StepInput *inputs;
} PatternStep;

// Marks a feature that must be off.
#define WITHOUT_FEATURE 0x8000

enum {
    PATTERN_NO_FLAGS = 1 << 0,      // the steps do not inherit the root's flags
    PATTERN_LIVE_DEFS = 1 << 1,     // their implicit definitions are not marked dead
    PATTERN_EARLY_CLOBBER = 1 << 2, // their results share no register with a source
};

typedef struct {
    const char *file;
    uint16_t line;
    uint8_t flags;
    uint8_t guard_count;
    uint8_t node_count;
    uint8_t step_count;
    const FeatureId *guards;
    const PatternNode *nodes;
    const PatternStep *steps;
    Condition condition;    // or NULL
    CustomSelection custom; // in place of steps
} Pattern;

typedef struct {
    uint16_t first;
    uint16_t count;
} PatternRange;

struct PatternTable {
    const Pattern *patterns;
    const PatternRange *by_opcode;
    const PatternRange *by_intrinsic;
    unsigned opcode_count;
    unsigned intrinsic_count;
};

// Fills in the groups of `match`, whose other fields are set.
bool pattern_matches(const Pattern *pattern, Match *match);
// Emits the steps in place of the root.
void build_pattern(Selector *s, const Pattern *pattern, Match *match);

static inline Reg group_reg(const Group *group)
{
    return group->arguments[0].operand.reg;
}

// For matchers: set_group(group, use(base), with_role(ROLE_OFFSET, imm(4))). Always true.
bool set_group_to(Group *group, const Argument *arguments, unsigned count);
#define set_group(group, ...) set_group_to(group, ARGUMENTS(__VA_ARGS__))
