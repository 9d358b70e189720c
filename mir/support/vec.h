// Growable arrays in an arena. A zeroed vector is empty.
#pragma once

#include "mir/support/arena.h"

#define VEC(T)             \
    struct {               \
        T *items;          \
        uint32_t count;    \
        uint32_t capacity; \
    }

void *vec_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size);

// The value is computed first, so it may read the vector, but it must not push to it.
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        if ((vec)->count >= (vec)->capacity)                                                       \
            (vec)->items = vec_grow((arena), (void *)(vec)->items, (vec)->count, &(vec)->capacity, \
                                    sizeof(__typeof__(*(vec)->items)));                            \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                \
        (vec)->count++;                                                                            \
    } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
