#include "mir/core/worklist.h"

// With room for as many instructions again as the function has.
static void grow_places(Worklist *list, const Function *function)
{
    uint32_t count = 2 * function->instr_id_count;
    uint32_t *places = ARENA_ARRAY(function->arena, uint32_t, count);
    if (list->place_count > 0)
        memcpy(places, list->places, list->place_count * sizeof *places);
    list->places = places;
    list->place_count = count;
}

void worklist_push(Worklist *list, Instr *instr)
{
    if (instr->id >= list->place_count)
        grow_places(list, instr->function);
    if (list->places[instr->id])
        return;
    VEC_PUSH(instr->function->arena, &list->stack, instr);
    list->places[instr->id] = list->stack.count;
    list->count++;
}

void worklist_remove(Worklist *list, const Instr *instr)
{
    if (!worklist_has(list, instr))
        return;
    list->stack.items[list->places[instr->id] - 1] = NULL;
    list->places[instr->id] = 0;
    list->count--;
}

Instr *worklist_pop(Worklist *list)
{
    while (list->stack.count > 0) {
        Instr *instr = VEC_LAST(&list->stack);
        if (instr)
            worklist_remove(list, instr);
        list->stack.count--;
        if (list->stack.count > 0)
            instr_prefetch(VEC_LAST(&list->stack));
        if (instr)
            return instr;
    }
    return NULL;
}
