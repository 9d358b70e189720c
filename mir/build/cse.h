// The table in which the builder finds an instruction equal to the one it is asked for.
#pragma once

#include "mir/build/builder.h"

// It watches the function until cse_close.
CseTable *cse_open(Function *function, bool constants_only);
void cse_close(CseTable *table);

bool cse_covers(const CseTable *table, Opcode opcode);
// An equal instruction anywhere in the block, or NULL.
Instr *cse_find(CseTable *table, const Block *block, const InstrRequest *request);
// Keeps an instruction from being reused until it next changes.
void cse_forget(CseTable *table, Instr *instr);
