// Legality rules: text files that say what to do with each opcode and type. docs/rule-language.md
// describes the language.
#pragma once

#include "legalizer/actions/actions.h"
#include "mir/core/module.h"

enum { MAX_TYPE_INDICES = 4 };

typedef enum {
    ACTION_UNSUPPORTED,
    ACTION_LEGAL,
    ACTION_WIDEN,
    ACTION_NARROW,
    ACTION_FEWER,
    ACTION_MORE,
    ACTION_BITCAST,
    ACTION_LOWER,
    ACTION_CUSTOM,
} Action;

const char *action_name(Action action);

// Does it name a type index and a new type?
static inline bool action_retypes(Action action)
{
    return action >= ACTION_WIDEN && action <= ACTION_BITCAST;
}

typedef struct {
    Type type;
    uint64_t align; // in bytes
    AtomicOrdering ordering;
} MemoryQuery;

typedef struct {
    Opcode opcode;
    IntrinsicId intrinsic;
    Type types[MAX_TYPE_INDICES];
    MemoryQuery memory;
} Query;

Query query_of_instr(const Instr *instr);
bool query_equal(const Query *a, const Query *b);
// No rule is asked about scalable vectors: they are unsupported.
bool query_is_scalable(const Query *query);

// What rules may ask about, besides the query.
typedef struct {
    const Subtarget *subtarget;
    const CodegenOptions *options;
} RuleContext;

// A condition is a number that is 0 or 1.
typedef union {
    int64_t number;
    Type type;
} RuleValue;

// A pure C function that rules may call. The signature has a letter for the result, '=', and one
// for each argument: c a condition, n a number, t a type.
typedef struct {
    const char *name;
    const char *signature;
    RuleValue (*call)(const RuleContext *context, const RuleValue *arguments);
} RuleFunction;

// What `custom NAME` runs.
typedef struct {
    const char *name;
    Lower lower;
} CustomLowering;

// What a target gives the legalizer. Each list of tables ends in NULL, each table in a NULL name.
typedef struct {
    const Target *target;
    const Source *rule_files; // ends in a NULL name
    const RuleFunction *const *functions;
    const CustomLowering *const *lowerings;
} LegalizerTarget;

// A line of a rule file.
typedef struct {
    const Source *file; // NULL where no rule matched
    Text text;          // within the file's text
} RuleOrigin;

typedef struct {
    Action action;
    unsigned type_index;
    Type type;
    const CustomLowering *custom;
    RuleOrigin origin;
} Decision;

// It compiles an opcode's rules when they are first asked for, so each thread needs its own.
typedef struct Rulebook Rulebook;

// `files` ends in a NULL name, and outlives the rulebook. NULL if they are faulty.
Rulebook *rulebook_open(Arena *arena, const LegalizerTarget *target, const Source *files,
                        Diagnostics *diagnostics);
// Compiles every rule now, so that a fault is reported wherever it is.
bool rulebook_check(Rulebook *book);
Decision rulebook_decide(Rulebook *book, const RuleContext *context, const Query *query);
