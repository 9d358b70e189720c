// Bump allocation. Everything that a function needs lives in one arena and is released at once.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// AddressSanitizer is told which bytes are in use, and so sees faults within a chunk too.
#ifdef MIRLAB_SANITIZE
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(bytes, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(bytes, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

typedef struct ArenaChunk ArenaChunk;

// A zeroed Arena is ready for use.
typedef struct Arena {
    char *next;
    char *end;
    ArenaChunk *chunks;
    ArenaChunk *spare;
} Arena;

void arena_add_chunk(Arena *arena, size_t size);

// Memory that the caller fills, aligned to 8 bytes. Never NULL.
static inline void *arena_take(Arena *arena, size_t size)
{
    size_t room = (size + ARENA_GAP + 7) & ~(size_t)7;
    if ((uintptr_t)arena->end - (uintptr_t)arena->next <= room)
        arena_add_chunk(arena, room);
    ASAN_UNPOISON_MEMORY_REGION(arena->next, size);
    arena->next += room;
    return arena->next - room;
}

// The same, zeroed.
static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size);
// Forgets all allocations but keeps the memory for the next ones.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);

#define ARENA_NEW(arena, T) ((T *)arena_alloc((arena), sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc((arena), sizeof(T) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// realloc that never returns NULL.
void *heap_resize(void *memory, size_t size);
