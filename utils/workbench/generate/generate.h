// Seeded random functions of generic MIR, for `hunt` and for the tests against llc.
#pragma once

#include "mir/rules/rules.h"

typedef enum {
    GENERATE_OPERATIONS, // a few of any opcode and type, with shared values, in branches and loops
    GENERATE_IDIOMS,     // what combines look for, and near misses
    GENERATE_PATTERNS,   // the pattern of one rule
    GENERATE_GRAPHS,     // legal code in a random graph of blocks, which may be irreducible
    GENERATE_KIND_COUNT
} GenerateKind;

typedef struct {
    GenerateKind kind;
    uint64_t seed;
    unsigned wave_size;
    unsigned release; // of LLVM, for the names of opcodes
    // Each branch is uniform, or marked as divergent as llc marks it, and each loop ends.
    bool is_executable;
    bool may_diverge; // for executable code
    // What to start with; all may be 0.
    Opcode opcode;
    IntrinsicId intrinsic;
    const Rule *rule;
    unsigned length; // of operations; by default a few
} Recipe;

// One YAML document. A few are not valid, so the caller verifies them.
void put_random_function(Buffer *out, Text name, const Recipe *recipe);
// Can a function start with it?
bool generator_has_operation(Opcode opcode, IntrinsicId intrinsic);
