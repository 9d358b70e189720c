// A stack of instructions that holds each at most once. A zeroed Worklist is empty.
#pragma once

#include "mir/core/function.h"

typedef struct {
    InstrList stack;  // NULL where an instruction was removed
    uint32_t *places; // by instruction id: 1 + its index in the stack, or 0
    uint32_t place_count;
    uint32_t count;
} Worklist;

static inline bool worklist_has(const Worklist *list, const Instr *instr)
{
    return instr->id < list->place_count && list->places[instr->id];
}

// One that is there already keeps its place.
void worklist_push(Worklist *list, Instr *instr);
void worklist_remove(Worklist *list, const Instr *instr);
// NULL once it is empty.
Instr *worklist_pop(Worklist *list);
