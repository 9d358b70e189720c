// Follows the steps of a pass: the instruction, the rule's file and line, and what took its place.
#pragma once

#include "legalizer/legalizer.h"
#include "mir/support/map.h"

// A step that applied a rule, or found none.
typedef struct {
    const char *pass;
    uint32_t source_offset;
    Opcode opcode;
    RuleOrigin origin;
    Text description;   // the rule's place, and what it does
    VEC(uint32_t) made; // the ids of the instructions that it made or changed
} TracedStep;

typedef VEC(TracedStep) History;

typedef struct {
    bool prints;   // to the function's diagnostics
    bool explains; // why the rules before the winner did not match
    // Follows only what comes from one line of the file: its number, the register that it defines,
    // or its opcode or intrinsic. May be NULL.
    const char *only;
} TraceOptions;

typedef struct {
    LegalizeListener of_legalizer;
    RuleListener of_rules; // for all other passes
    Observer observer;
    TraceOptions options;
    History *history; // in the function's arena; may be NULL
    RuleKind kind;
    const char *pass;
    Function *function;
    uint32_t original_count; // ids below it are of the pass's input
    bool has_printed;
    Map refused; // the ids of instructions that no combine took

    // Of the step in hand.
    Instr *instr; // NULL if it is not followed
    TracedStep step;
    Buffer before; // the instruction as it was
    Buffer rule;
    RuleTrials trials;
    bool is_combining;
    InstrList created;
} Trace;

// The caller sets `options`, `history`, `kind`, `pass` and `function`, and zeroes the rest.
void trace_begin(Trace *trace);
void trace_end(Trace *trace);
// Does `only` name the line at this offset?
bool trace_follows(const char *only, const Source *source, size_t offset);
