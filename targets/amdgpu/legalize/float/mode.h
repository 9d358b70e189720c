// The floating-point mode: what depends on it, and how it is switched.
#pragma once

#include "legalizer/actions/actions.h"

// Must a single-precision `x` be scaled before an instruction that flushes denormals sees it?
bool may_be_denormal(const Function *function, Reg x);
// Turns the hardware's single-precision denormals on, or back to the function's mode.
void build_denormal_switch(Builder *b, bool keep);

Outcome lower_multiply_add(Builder *b, Instr *instr);
Outcome lower_min_max_number(Builder *b, Instr *instr);
// By the attributes of its IR, does it keep denormals of single precision, or of the other sizes?
bool declares_ieee_denormals(const Function *function, bool is_single);
