// Like MachineSSAUpdater: finds the register that holds a variable at some point, given what it is
// at the end of some blocks, and adds the PHIs that this takes. They arise in llc's order.
#pragma once

#include "mir/build/builder.h"

typedef struct SsaBlock SsaBlock;

typedef struct {
    Function *function;
    SsaBlock *blocks; // by block number
    uint32_t variable;
    uint32_t search;
    Reg model; // new registers are like this one
} SsaUpdater;

// Good while the function gets no new blocks.
SsaUpdater ssa_updater(Function *function);
// Forgets the previous variable. New registers get the type, class and bank of `model`.
void ssa_begin_variable(SsaUpdater *ssa, Reg model);
void ssa_define_at_end(SsaUpdater *ssa, const Block *block, Reg value);
// Where no definition reaches, the value is an IMPLICIT_DEF.
Reg ssa_value_at_start(SsaUpdater *ssa, Block *block);
