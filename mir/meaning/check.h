// Tests that one function refines another: on each input it gives a result that the other allows.
#pragma once

#include "mir/meaning/machine.h"

typedef enum { VERDICT_OK, VERDICT_WRONG, VERDICT_SKIPPED } VerdictKind;

typedef struct {
    unsigned trials; // of mixed edge and random values; 0 for the default
    uint64_t seed;
} CheckOptions;

// Where two runs part.
typedef struct {
    enum { SAME, IN_STOP, IN_REG, IN_OBSERVATION, IN_MEMORY } place;
    Reg reg;
    const Instr *instr;
    const MemoryByte *byte;
    Value expected;
    Value actual;
    const char *reason; // where there are no two values
} Difference;

typedef struct {
    VerdictKind kind;
    unsigned conclusive; // trials on which the first function's behaviour was defined
    bool is_exhaustive;
    // Why it was skipped.
    const char *reason;
    const Instr *instr; // may be NULL
    // Why it is wrong.
    Inputs inputs;
    uint64_t garbage;
    Difference difference;
} Verdict;

// All that the verdict refers to is in `arena`.
Verdict check_refinement(Arena *arena, const Function *before, const Function *after,
                         const Semantics *semantics, CheckOptions options);
// Do the inputs of a wrong verdict show `other` to be wrong too?
bool verdict_also_refutes(const Verdict *verdict, const Function *before, const Function *other,
                          const Semantics *semantics);
