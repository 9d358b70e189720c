// What must hold for one function to refine another, as terms.
#pragma once

#include "mir/meaning/check/check.h"

typedef struct {
    Difference where;
    Term address; // for IN_MEMORY
    Term when;
    Value expected; // none for IN_STOP
    Value actual;
    Term fails;
} Claim;

// Each condition is that of one lane.
typedef struct {
    World *world;
    Machine reference;
    Machine candidate;
    VEC(Claim) claims;
    Term excluded; // the inputs break a promise, or a loop was cut short
    Term judged;   // some claim compares a value that is not poison
    Term fails;
} Refinement;

// Both machines have run.
void state_claims(Refinement *refinement);

// For Machine.choose, with the Refinement of an earlier run as the chooser. The first takes only
// the bits that follow from the candidate's results, and lets the rest vary. The second guesses the
// rest.
Term choose_forced(Machine *machine, unsigned index, Term frozen);
Term choose_guessed(Machine *machine, unsigned index, Term frozen);
// Does the reference rely on two uses of an open frozen value being equal?
bool has_shared_frozen_value(const Refinement *refinement);
