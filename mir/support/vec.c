// Growable arrays in an arena.
#include "mir/support/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size)
{
    *capacity = count < 4 ? 8 : 2 * count;
    void *grown = arena_take(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
