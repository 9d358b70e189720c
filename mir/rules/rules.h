// The rule language that every pass shares. A rulebook finds a pass's rules when the pass first
// asks, and parses an opcode's when that is first met.
#pragma once

#include "mir/rules/vocabulary.h"

typedef enum {
    RULES_LEGALITY,
    RULES_LOWERING,
    RULES_COMBINE,
    RULES_BANKS,
    RULES_UNIFORM_BANKS,
    RULES_SELECTION,
    RULES_FOLD,
    RULE_KIND_COUNT
} RuleKind;

typedef struct {
    const char *name;    // as `mirlab rules --list` prints it
    const char *folder;  // that the names of its built-in files start with
    const char *keyword; // starts a block of opcodes, or one rule with a pattern
    const char *named;   // starts a named block of rules with patterns
    bool has_patterns;
} RuleKindInfo;

extern const RuleKindInfo rule_kinds[RULE_KIND_COUNT];

// A stretch of a rule file.
typedef struct {
    const Source *file; // NULL where no rule matched
    Text text;          // with its braces and variables expanded, where that was needed
    uint32_t offset;    // in the file
} RuleOrigin;

typedef VEC(RuleOrigin) RuleOrigins;

static inline bool rule_origin_equal(RuleOrigin a, RuleOrigin b)
{
    return a.file == b.file && a.offset == b.offset;
}

typedef struct Parser Parser;
typedef struct RuleEntry RuleEntry;
typedef struct Rule Rule;
typedef struct RuleRest RuleRest;
typedef VEC(const Rule *) RuleList;

// Marks a feature that must be off.
#define WITHOUT_FEATURE 0x8000

struct Rule {
    Sieve sieve; // of its pattern
    RuleKind kind;
    uint32_t options; // a bit for each of its dialect's
    RuleOrigin origin;
    Text name;               // of its block, if that has one
    VEC(FeatureId) features; // those that `guard` asks for in any case, for a quick test
    const Pattern *pattern;  // NULL in a block of opcodes
    RuleRest *unread;        // what follows the pattern, or a shorthand's body, until it is parsed
    const Node *guard;       // NULL for none
    const Node *result;      // NULL where there is no pattern
    const RuleProcedure *procedure;
    const void *action; // what the dialect made of a line in a block of opcodes
    RuleList body;      // of a shorthand
    bool is_shorthand;
    bool is_edited;  // it comes from the user
    bool *has_fired; // shared by all rules that one line stands for
};

// How a pass reads and applies its rules. Each engine has one.
typedef struct {
    // For blocks of opcodes: parses a line up to its guards, and tells whether the heading names
    // types rather than registers.
    void (*parse_action)(Parser *p, Rule *rule);
    bool names_types;
    // Words that may stand among a rule's guards. The list ends in NULL.
    const char *const *options;

    // For patterns. The sources of an instruction that commutes are tried in both orders.
    bool commutes;
    // Finds the constant in a register, for a number in a pattern. NULL for scalars only.
    bool (*constant_of)(const Function *function, Reg reg, WideInt *value);
    // May the root do this instruction's work at its own place? NULL for always.
    bool (*can_fold)(const Instr *instr, const Instr *root);
    // Runs what `call` names. NULL for a function that takes the builder and the root, and gives an
    // Outcome.
    Outcome (*call)(Match *match, const RuleProcedure *procedure);
    // Gives the users of the root's result another register. NULL for a copy.
    void (*replace_result)(Match *match, Reg result, Reg value);
    // Emits a target instruction from the values of the node's operands, and gives its first
    // result. Where it is NULL, rules emit generic instructions.
    Reg (*emit)(Match *match, const Node *node, const RuleValue *values, RegList dests);
    Vocabulary vocabulary;
} RuleDialect;

// What a target gives the rulebook.
typedef struct {
    const Target *target;
    const Source *files; // the built-in ones; ends in a NULL name
    const RuleDialect *dialects[RULE_KIND_COUNT];
    const Vocabulary *vocabularies[RULE_KIND_COUNT];
    const Vocabulary *common; // for all kinds that are asked about an instruction
    // The register's own bank, or that of its class; 0 if it has neither.
    RegBankId (*bank_of)(const Function *function, Reg reg);
    const char *const *role_names; // by an OperandInfo's target_role
    unsigned role_count;
} RuleLanguage;

// `files` starts with the language's own or what takes their places, in their order. Any further
// ones are the user's own, whose rules are tried first. It ends in a NULL name, and outlives the
// book. A book changes as it is used, so each thread needs its own. NULL if the files are faulty.
Rulebook *rulebook_open(Arena *arena, const RuleLanguage *language, const Source *files,
                        Diagnostics *diagnostics);
const RuleLanguage *rulebook_language(const Rulebook *book);
// Does any of its files come from the user?
bool rulebook_is_edited(const Rulebook *book);
// Parses rules now, so that a fault is reported wherever it is: all of them, or those of the kinds
// that the user's files bear on.
bool rulebook_check(Rulebook *book);
bool rulebook_check_edited(Rulebook *book);

// In the order in which they are tried. Given a subtarget, some that it rules out may be left out.
RuleList rulebook_rules(Rulebook *book, RuleKind kind, const Subtarget *subtarget, Opcode opcode,
                        IntrinsicId intrinsic);

static inline RuleList rules_for_instr(Rulebook *book, RuleKind kind, const Instr *instr)
{
    return rulebook_rules(book, kind, instr->function->subtarget, instr->opcode,
                          instr_intrinsic(instr));
}

// Each rule of the kind as it is written. A line with braces or variables counts once.
RuleOrigins rulebook_lines(Arena *arena, Rulebook *book, RuleKind kind);
// The opcodes and intrinsics of the named block's rules; empty if there is no such block.
typedef VEC(Text) TextList;
TextList rulebook_roots_of(Rulebook *book, RuleKind kind, Text name);
void rulebook_suggest_block(Rulebook *book, RuleKind kind, Suggestion *suggestion);
const RuleProcedure *rulebook_procedure(const Rulebook *book, RuleKind kind, Text name);
bool procedure_fits(const RuleProcedure *procedure, Text opcode_or_intrinsic);
// The name of the intrinsic, or else of the opcode.
Text rule_root_name(const Target *target, Opcode opcode, IntrinsicId intrinsic);

// Zeroed memory of this size that lasts as long as the book, the same on each call for a kind.
void *rulebook_cache(Rulebook *book, RuleKind kind, size_t size);
Arena *rulebook_arena(const Rulebook *book);

// Passes call this for each rule that they apply.
void rulebook_note_fired(Rulebook *book, const Rule *rule);
// Has `callback` called for each line the first time that it fires.
void rulebook_watch_firing(Rulebook *book, void (*callback)(RuleOrigin origin));
// The rule that fired last, and forgets it; NULL if there was none.
const Rule *rulebook_take_last_rule(Rulebook *book);
// The same for those of the user's rules that make or change instructions.
const Rule *rulebook_take_edited_rule(Rulebook *book);

// A miscompile of LLVM's that a `fault` definition describes.
typedef struct {
    Text name;
    Text description; // as it stands in the file, on several lines
} KnownFault;

typedef VEC(KnownFault) KnownFaults;
KnownFaults rulebook_faults(Rulebook *book);

void diagnose_rule(Diagnostics *diagnostics, Severity severity, RuleOrigin origin,
                   const char *format, ...) PRINTF_LIKE(4);
