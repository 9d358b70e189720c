// Writes each step of a pass to the function's diagnostics: the instruction, the rule's file and
// line, and what took its place.
#pragma once

#include "legalizer/legalizer.h"

typedef struct {
    LegalizeListener of_legalizer;
    RuleListener of_rules; // for all other passes
    Observer observer;
    Function *function;
    uint32_t original_count; // ids below it are of the pass's input
    Instr *instr;
    Buffer before; // the instruction as it was
    Buffer rule;
    bool is_combining;
    InstrList created;
} Trace;

void trace_begin(Trace *trace, Function *function, const char *pass_name);
void trace_end(Trace *trace);
