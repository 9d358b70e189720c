// Z3, run as a program.
#pragma once

#include "mir/meaning/check/check.h"

#include <stdatomic.h>

// What --prove and its options ask for. Set the first three, and zero the rest.
typedef struct {
    bool is_wanted;
    unsigned seconds;   // for each function; 0 for the default
    const char *folder; // that gets the queries; may be NULL
    Solver solver;
    atomic_bool is_missing;
} Prover;

// For a command that checks functions on the way. Any thread may count.
typedef struct {
    CheckOptions options;
    atomic_uint counts[VERDICT_COUNT];
} Verification;

#define PROOF_OPTIONS(prover)                                                     \
    {"prove", NULL, "try to prove each function right, with z3 or on all inputs", \
     .flag = &(prover)->is_wanted},                                               \
    {                                                                             \
        "emit-smt", "DIR", "with --prove: save the solver's queries there",       \
            .string = &(prover)->folder                                           \
    }

// Sets `*solver`, to NULL if no proof is wanted. False, after an error, if the folder cannot be
// made.
bool prover_start(Prover *prover, unsigned threads, const Solver **solver,
                  Diagnostics *diagnostics);
// Says how to get z3, if it was missed.
void prover_finish(Prover *prover, Diagnostics *diagnostics);
