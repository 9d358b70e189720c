// Brings an operand into the place that its rule asks for.
#pragma once

#include "regbank/regbank.h"

// The type of each half of a split operand.
Type half_type(Type type);
// Copies or splits a source before the instruction, and copies or joins a result after it.
void build_repair(Builder *b, Mapped *mapped, unsigned index, Placement placement);
// Moves the builder to where a result of the instruction can first be used.
void builder_move_past(Builder *b, Instr *instr);
