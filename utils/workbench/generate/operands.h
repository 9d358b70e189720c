// An operation, while its operands are gathered.
#pragma once

#include "utils/workbench/generate/generator.h"
#include "utils/workbench/samples/sample.h"

typedef struct {
    Operation operation;
    Type type;         // that it is about
    const char *flags; // NULL for random ones
    Buffer operands;
    const char *memory; // its memory operands, in their brackets; may be NULL
} Draft;

// A table ends in a row without `make`.
typedef struct {
    OpcodeSet opcodes;
    TypeFilter filter; // of the draft's type
    void (*make)(Generator *g, Draft *d);
} Maker;

extern const Maker piece_makers[];
extern const Maker memory_makers[];

void add_result(Draft *d, Type type);
void add_operand(Draft *d, const char *format, ...) PRINTF_LIKE(2);
void add_value(Draft *d, Value value);
// Emits it. Gives its first result.
Value finish_draft(Generator *g, Draft *d);
// Now and then with a constant offset.
Value address_in(Generator *g, unsigned space);
