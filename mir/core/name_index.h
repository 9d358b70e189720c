// Finds a row of a constant table by its name. The table generator writes the indexes.
#pragma once

#include "mir/support/map.h"

// An open hash table of row numbers, which count from 1.
typedef struct {
    uint32_t mask;
    const uint16_t *slots;
} NameIndex;

// Each row starts with its name, and `first_row` is number 1. Gives 0 for an unknown name.
static inline unsigned find_named_row(const NameIndex *index, const void *first_row,
                                      size_t row_size, Text name)
{
    for (uint32_t slot = (uint32_t)hash_text(name);; slot++) {
        unsigned row = index->slots[slot & index->mask];
        if (row == 0)
            return 0;
        const void *row_name = (const char *)first_row + (row - 1) * row_size;
        if (text_is(name, *(const char *const *)row_name))
            return row;
    }
}

// For a list whose entry 0 is unused, and whose index is named after it.
#define FIND_IN_LIST(list, name) find_named_row(&list##_index, &list[1], sizeof list[0], name)
