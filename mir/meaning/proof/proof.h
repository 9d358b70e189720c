// Shows that a condition never holds: by simplifying it, by trying all inputs, or with a solver.
#pragma once

#include "mir/meaning/check/bench.h"

typedef struct {
    Term input;
    uint64_t value;
} Assignment;

typedef struct {
    enum { NEVER_HOLDS, HOLDS, NOT_KNOWN } outcome;
    const char *reason; // why it is not known
    // Where it holds.
    VEC(Assignment) inputs;
    InputBytes bytes;
} Answer;

// Tries to turn a verdict of `ok` into a proof or a counterexample. Without a solver, only claims
// with few inputs are tried in full.
void prove_claims(Bench *bench, Arena *arena, const Solver *solver, Verdict *verdict);

typedef struct {
    unsigned bits;  // of input; UINT_MAX where they cannot all be tried
    double seconds; // that one thread is likely to need for that
} Extent;

Extent extent_of(Term condition);
Answer try_all_inputs(Term condition, unsigned threads, double deadline);

// Long products become sums of the products of their words, which is how lowerings build them.
Term with_split_products(Term root);

// Names are given in order, so conditions that differ only in their inputs have one script.
typedef struct {
    Text script;
    TermList asked; // whose values the script asks for, at its end
} SmtQuery;

// Float arithmetic may be left unknown.
SmtQuery write_query(Term condition, bool hides_arithmetic);
Answer read_answer(Arena *arena, const SmtQuery *query, Text output);
