// Changes the type of one operand in place, by a conversion before or after the instruction.
// The functions for results move the builder past its position, so convert sources first.
#pragma once

#include "legalizer/actions/actions.h"

// `conversion` is any one-operand opcode: an extension, G_FPEXT, G_TRUNC, G_BITCAST.
void convert_source(Builder *b, Instr *instr, unsigned index, Opcode conversion, Type type);
// The instruction defines a new register of `type`, and `conversion` turns it into the old one.
void convert_result(Builder *b, Instr *instr, unsigned index, Opcode conversion, Type type);
// The same by adding undefined elements, and by dropping them again.
void pad_source(Builder *b, Instr *instr, unsigned index, Type type);
void pad_result(Builder *b, Instr *instr, unsigned index, Type type);
