// Does one function refine another: does it give, on each input, a result that the other allows?
#pragma once

#include "mir/meaning/machine/machine.h"
#include "mir/meaning/term/compute.h"

typedef enum {
    VERDICT_OK,
    VERDICT_WRONG,
    VERDICT_SKIPPED,
    VERDICT_PROVED,
    VERDICT_COUNT
} VerdictKind;

static inline bool verdict_holds(VerdictKind kind)
{
    return kind == VERDICT_OK || kind == VERDICT_PROVED;
}

typedef struct Solver {
    // Gives what it prints for an SMT-LIB script, or nothing if it cannot be run. Any thread may
    // ask.
    Text (*ask)(const struct Solver *solver, Arena *arena, Text function, Text script,
                double seconds);
    double seconds;   // for each function
    unsigned threads; // for trying all inputs
} Solver;

typedef struct {
    unsigned trials; // of mixed edge and random values; 0 for the default
    uint64_t seed;
    const Solver *solver; // NULL where no proof is wanted
} CheckOptions;

typedef struct {
    Reg reg; // of one word; NO_REG for a symbol
    Text symbol;
    uint64_t lanes[MAX_WAVE_SIZE];
} InputValue;

typedef struct {
    unsigned memory; // by the number of an address space that leads to it
    uint64_t address;
    uint8_t value;
} InputByte;

typedef VEC(InputByte) InputBytes;

// What a wave starts with.
typedef struct {
    unsigned lane_count; // 1 where all lanes may be alike
    uint64_t exec;
    VEC(InputValue) inputs;
    InputBytes bytes; // in the order of their addresses
} Inputs;

// What one lane holds.
typedef struct {
    WideInt bits;
    WideInt undefined;
    bool is_poison;
} LaneValue;

typedef enum { IN_STOP, IN_REG, IN_EVENT, IN_MEMORY } PlaceKind;

// The first place where the two runs differ.
typedef struct {
    PlaceKind place;
    Reg reg;
    const Instr *instr;
    unsigned address_space;
    uint64_t address;
    unsigned lane;
    LaneValue expected;
    LaneValue actual;
    const char *reason; // where there are no two values
} Difference;

typedef struct {
    VerdictKind kind;
    unsigned conclusive; // trials on which the first function's behaviour was defined
    // Why it was skipped, or why a proof that was wanted is missing.
    const char *reason;
    const Instr *instr; // may be NULL
    // Why it is wrong.
    Inputs inputs;
    Difference difference;
} Verdict;

// All that the verdict refers to is in `arena`.
Verdict check_refinement(Arena *arena, const Function *before, const Function *after,
                         const Semantics *semantics, CheckOptions options);
// Do the inputs of a wrong verdict show `other` to be wrong too?
bool verdict_also_refutes(const Verdict *verdict, const Function *before, const Function *other,
                          const Semantics *semantics);
