// Bump allocation in chunks that double in size.
#include "mir/support/arena.h"

#include "mir/support/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 64 << 10, LARGEST_CHUNK_SIZE = 4 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

void *heap_resize(void *memory, size_t size)
{
    void *resized = realloc(memory, size ? size : 1);
    if (!resized) {
        // The one place where a library ends the program: no caller could go on.
        (void)fputs("error: out of memory\n", stderr);
        _Exit(1);
    }
    return resized;
}

static ArenaChunk *take_chunk(Arena *arena, size_t needed)
{
    for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
        ArenaChunk *spare = *link;
        if (spare->size >= needed) {
            *link = spare->next;
            return spare;
        }
    }
    size_t size = arena->chunks ? MIN(2 * arena->chunks->size, LARGEST_CHUNK_SIZE) : 0;
    size = MAX(size, MAX(needed, FIRST_CHUNK_SIZE));
    ArenaChunk *chunk = heap_resize(NULL, sizeof(ArenaChunk) + size);
    chunk->size = size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

void arena_add_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = take_chunk(arena, size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void arena_reset(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *chunk = arena->chunks;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
        arena->chunks = chunk->next;
        chunk->next = arena->spare;
        arena->spare = chunk;
    }
    arena->next = arena->end = NULL;
}

void arena_release(Arena *arena)
{
    arena_reset(arena);
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        free(chunk);
    }
}
