// Which bits of a term are loose, that is, may have other values in a correct program. Marks make
// bits loose, and so does arithmetic that gives a NaN, since any NaN is allowed. Looseness spreads
// through later operations, and is overestimated where it is not known exactly.
#pragma once

#include "mir/meaning/term/term.h"

// Each call gives a different term.
Term term_undefined(Terms *pool, unsigned bits);
Term term_open(Term x, Term mask);
// NaN-ness, infinities and the sign of a zero stay exact. The slack is a double.
Term term_near(Term x, Term slack);
Term term_frozen(Term x);

// These give terms without marks. In the first, undefined bits are zeros.
Term term_plain(Term x);
// The bits that could be otherwise.
Term term_loose_bits(Term x);
// The same, where one NaN is as good as another.
Term term_loose_number(Term x);
// Is `actual`, which has no marks, none of the values that `reference` allows?
Term term_violates(Term reference, Term actual);
// The same, but it allows only what is certain to be allowed, so that a proof may rest on it.
Term term_may_violate(Term reference, Term actual);
