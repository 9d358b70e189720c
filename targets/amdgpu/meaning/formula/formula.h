// The formulas of isa/meanings.isa, which describes their notation.
#pragma once

#include "mir/meaning/generic/meaning.h"

enum { MAX_FORMULA_SOURCES = 8 };

extern const Source amdgpu_meaning_files[];

typedef struct Formula Formula;

// A row gives one of these.
typedef enum { PART_VALUE, PART_CARRY, PART_SCC, PART_CLAMP, PART_COUNT } Part;

typedef struct {
    const Formula *parts[PART_COUNT];
    unsigned variant; // which of the names in braces it is
} Formulas;

typedef struct {
    Machine *machine;
    const Instr *instr;
    unsigned variant;
    Term sources[MAX_FORMULA_SOURCES];
    unsigned source_count;
    Term old; // the result register's value before; may be NULL
} FormulaScope;

static inline void add_source(FormulaScope *scope, Term x)
{
    if (scope->source_count < MAX_FORMULA_SOURCES)
        scope->sources[scope->source_count++] = x;
}

// By an opcode's stem, or an intrinsic's name without "llvm.". NULL if there are none.
const Formulas *formulas_named(Text name);
// NULL if the sources do not suit it.
Term formula_value(const Formula *formula, const FormulaScope *scope);
// The same for a helper row, with one source.
Term formula_call(Machine *machine, const char *name, Term x);

// Calls `use` for each name that the words give, where "A{B,C}" is AB and AC.
void expand_names(Arena *arena, Text words, void (*use)(void *context, Text name, unsigned variant),
                  void *context);

// One step of a formula. `suffix` is what follows the name's dot.
typedef struct {
    const FormulaScope *scope;
    Text suffix;
    unsigned bits; // the suffix, if it is a number
    uint64_t row;
    const Term *x;
    unsigned count;
} Step;

typedef struct {
    const char *name;
    int count; // of arguments; -1 for any number
    Term (*apply)(const Step *step);
    RealFunction real; // in place of `apply`, for floats of one size
} Primitive;

// Both end in a NULL name.
extern const Primitive bit_primitives[];
extern const Primitive real_primitives[];

// "bf8" is true for E5M2, and false for E4M3.
Term term_from_float8(Machine *machine, Term byte, bool is_bf8);
