// Prints MIR as llc does.
#pragma once

#include "mir/text/reader.h"

typedef struct {
    bool simplify; // -simplify-mir
    // For people, not for comparing with llc: only the header fields that reading it again needs,
    // and metadata numbered as the input had it.
    bool brief;
} PrintOptions;

// The first document: the embedded IR, or the functions that llc makes up where there is none.
void put_ir_document(Buffer *out, Arena *arena, const MirFile *file, Text triple,
                     PrintOptions options);
void put_function(Buffer *out, const Function *function, PrintOptions options);
// With the quotes that it has in the document, if any.
void put_function_name(Buffer *out, Text name);
// The blocks alone, indented as in the document.
void put_body(Buffer *out, const Function *function, PrintOptions options);
// The document's `fixedStack` entry.
void put_fixed_stack(Buffer *out, const Function *function, PrintOptions options);
// As llc's -print-after shows it.
void put_function_dump(Buffer *out, const Function *function);
// As llc's print<gisel-value-tracking> does: the known bits and sign bits of each result.
void put_known_bits(Buffer *out, const Function *function);
// As in a body, without indentation or line end.
void put_instr(Buffer *out, const Instr *instr);
// As in llc's messages: each register has its class or bank, and there is no debug location.
void put_instr_standalone(Buffer *out, const Instr *instr);
// "file:line:column" of its debug location, as llc's remarks begin.
void put_debug_position(Buffer *out, const Instr *instr);
