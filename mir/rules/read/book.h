// The inside of a rulebook. Indexing a file only notes where each definition stands. A rule is
// parsed when its opcode is first asked about, and each `let` and shorthand again wherever it is
// used, with its parameters bound to the caller's expressions.
#pragma once

#include "mir/rules/syntax.h"
#include "mir/support/map.h"

typedef struct {
    const Source *source;
    RuleKind kind;  // RULE_KIND_COUNT for one that is no pass's
    bool is_edited; // also if it is the user's own
    bool is_own;
    bool is_indexed;
    Map names; // of an edited file, which sees these before any others
} RuleFile;

typedef enum { DEFINES_LET, DEFINES_SHORTHAND, DEFINES_EACH } DefinitionKind;

// A row of an `each` table: a value for each variable, and what it adds to the rule.
typedef struct {
    TextList values;
    Text guards;
} Row;

typedef struct {
    DefinitionKind kind;
    const RuleFile *file;
    RuleOrigin origin; // from after the keyword to the next definition
    bool is_expanding;
    // Of a `let`: its latest expansion, which serves again in the same rule or block for the same
    // arguments; and its members, if it is a set of types.
    const Node *expansion;
    unsigned expanded_in;
    NodeList expanded_with;
    const Type *types;
    // Of an `each`.
    TextList variables;
    VEC(Row) rows;
} Definition;

// A block of opcodes, or one rule with a pattern.
struct RuleEntry {
    RuleKind kind;
    const RuleFile *file;
    RuleOrigin origin;
    Text name;
    TextList roots; // the opcodes and intrinsics that it is for
    bool has_roots;
    bool has_fired;
    // Of a block.
    const char *after_roots;
    bool is_parsed;
    RuleList rules;
};

// The rules and definitions of one RuleKind.
typedef struct {
    bool is_indexed;
    Map names;
    VEC(RuleEntry *) entries;
    uint64_t *initials; // for each entry, what initials_of gives for its text
    void *cache;
} Shelf;

// The rules that have been asked for on processors with these features, or on any.
typedef struct {
    FeatureSet features;
    const RuleList **by_opcode[RULE_KIND_COUNT]; // for those below FIRST_TARGET_OPCODE
    Map by_other_root;                           // of RuleList
} View;

struct Rulebook {
    Arena *arena;
    const RuleLanguage *language;
    Diagnostics *diagnostics;
    VEC(RuleFile) files;
    bool is_edited;
    bool is_checking; // names that only a later step would look up are looked up now
    Map own_names;
    Shelf shelves[RULE_KIND_COUNT];
    View unpruned;
    VEC(View *) views;
    Map features;
    KnownFaults faults;
    unsigned compilations;
    void (*on_firing)(RuleOrigin origin);
    const Rule *last_rule;
    const Rule *edited_rule;
};

// What expressions may call in every rule, and in those that are asked about an instruction.
extern const RuleFunction builtin_functions[];
extern const RuleFunction instr_functions[];
extern const RuleMatcher builtin_matchers[];

bool index_file(Rulebook *book, RuleFile *file);
// With the definitions of all its files. NULL if one is faulty.
Shelf *open_shelf(Rulebook *book, RuleKind kind);
// As a rule of that kind in that file sees it; NULL if there is none.
Definition *find_definition(Rulebook *book, RuleKind kind, const RuleFile *file, Text name);
// False if there is no such feature.
bool find_feature(Rulebook *book, Text name, FeatureId *feature);
// A stretch of a file's own text.
RuleOrigin origin_in(const RuleFile *file, Text text);

// Fills in the entry's roots. False after an error.
bool find_roots(Rulebook *book, RuleEntry *entry);
// The rules that an entry with a pattern stands for: those for `root` unless that is empty, and
// without most that a subtarget rules out, unless that is NULL.
bool expand_entry(Rulebook *book, RuleEntry *entry, Text root, const Subtarget *subtarget,
                  TextList *instances);
// How closely a word of a heading, without braces, fits the name; 0 if not at all.
size_t root_closeness(Text word, Text name);

bool parse_block(Rulebook *book, RuleEntry *block);
// NULL after an error.
const Rule *parse_pattern_rule(Rulebook *book, RuleEntry *entry, Text instance);
