// How to write down what an instruction does. Each family of opcodes has a table of meanings.
#pragma once

#include "mir/meaning/machine/machine.h"
#include "mir/meaning/term/floats.h"

enum { MAX_ELEMENT_SOURCES = 4 };

// One element of an element-wise operation. Poison in the sources, denormals and the fast-math
// flags are dealt with around it. Where a result is poison, its bits are those that hardware gives.
typedef struct {
    Machine *machine;
    Opcode opcode;
    InstrFlags flags;
    Predicate predicate;
    Term x[MAX_ELEMENT_SOURCES]; // immediates have 64 bits
    unsigned bits[2];            // of the results
    bool gives_bfloat;           // it is worked out in a larger size, and then rounded
    bool is_exact;               // it has no tolerance

    // Each of these may stay NULL.
    Term second; // result
    Term poison;
    Term open;        // any first result would do
    Term error_scale; // the tolerance counts in ULPs of this double, if it is above the result
} Element;

enum {
    DIVIDES = 1 << 0,
};

// A table ends in a row without an opcode.
typedef struct {
    Opcode opcode;
    // For an element-wise one, a letter for each result, '=', and one for each source: f for a
    // float that the mode may flush, b for the bits of one, and i for any other.
    const char *kinds;
    Term (*element)(Element *e);
    RealFunction real; // in place of `element`
    unsigned traits;
    unsigned ulps; // the tolerance of an approximate operation
    // For any other.
    void (*whole)(Machine *machine, const Instr *instr);
} Meaning;

extern const Meaning integer_meanings[];
extern const Meaning float_meanings[];
extern const Meaning move_meanings[];
extern const Meaning memory_meanings[];

// The first result of an element-wise opcode, without its poison. NULL if the sources do not suit.
Term apply_opcode(Element *e, unsigned count);
// For a result of the size of the sources.
Term apply_binary(Machine *machine, Opcode opcode, Term x, Term y);
// As the mode has it, for an operand or a result.
Term flush_denormal(Machine *machine, Term x, bool is_result);
// `kinds` are the letters of the sources.
Term with_tolerance(const Meaning *meaning, Element *e, Term result, const char *kinds);
Term with_contraction(Element *e, Term result);
// Is it a NaN or an infinity that the flags rule out?
Term breaks_flags(InstrFlags flags, Term x);
// For a result of which nothing is promised where it or a source is tiny, huge or special.
Term approximately(Machine *machine, Term result, const Term *sources, unsigned count,
                   unsigned ulps);
// What the fast-math flags make of a result.
Value with_float_flags(Machine *machine, InstrFlags flags, Value result, const Term *sources,
                       unsigned count);

// Gives the old value. The opcode is a G_ATOMICRMW one, and `bits` the size of an element.
Value machine_atomic(Machine *machine, Opcode opcode, Access access, Value operand, unsigned bits);
Value machine_compare_exchange(Machine *machine, Access access, Value expected, Value replacement);
// False, after refusing, if operand `index` is no plain pointer or the access has no known size.
bool generic_access(Machine *machine, const Instr *instr, unsigned index, Access *access);
