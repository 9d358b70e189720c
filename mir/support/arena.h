// Bump allocation. Everything that a function needs lives in one arena and is released at once.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is ready for use.
typedef struct Arena {
    char *next;
    char *end;
    ArenaChunk *chunks;
    ArenaChunk *spare;
} Arena;

// Zeroed memory, aligned to 8 bytes. Never NULL.
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
// Forgets all allocations but keeps the memory for the next ones.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#define ARENA_NEW(arena, T) ((T *)arena_alloc((arena), sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc((arena), sizeof(T) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// realloc that never returns NULL.
void *heap_resize(void *memory, size_t size);
