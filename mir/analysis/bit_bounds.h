// Known bits that follow from the least and greatest values of two operands.
#pragma once

#include "mir/analysis/bit_facts.h"
#include "mir/core/instr.h"

bool has_bounds(Opcode opcode);
// Of the result of `def`, whose opcode has bounds and whose sources are `a` and `b`.
KnownBits known_by_bounds(Arena *arena, const Instr *def, KnownBits a, KnownBits b);
