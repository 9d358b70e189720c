#include "mir/core/worklist.h"

void worklist_push(Worklist *list, Instr *instr)
{
    Arena *arena = instr->function->arena;
    while (list->places.count <= instr->id)
        VEC_PUSH(arena, &list->places, 0);
    if (list->places.items[instr->id])
        return;
    VEC_PUSH(arena, &list->stack, instr);
    list->places.items[instr->id] = list->stack.count;
    list->count++;
}

void worklist_remove(Worklist *list, const Instr *instr)
{
    if (!worklist_has(list, instr))
        return;
    list->stack.items[list->places.items[instr->id] - 1] = NULL;
    list->places.items[instr->id] = 0;
    list->count--;
}

Instr *worklist_pop(Worklist *list)
{
    while (list->stack.count > 0) {
        Instr *instr = VEC_LAST(&list->stack);
        if (instr)
            worklist_remove(list, instr);
        list->stack.count--;
        if (instr)
            return instr;
    }
    return NULL;
}
