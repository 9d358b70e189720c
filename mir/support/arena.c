// Bump allocation in chunks that double in size.
#define _DEFAULT_SOURCE // for madvise
#include "mir/support/arena.h"

#include "mir/support/bits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_CHUNK_SIZE = 64 << 10, LARGE_CHUNK_SIZE = 512 << 10, HUGE_PAGE_SIZE = 2 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

static void *or_exit(void *memory)
{
    if (!memory) {
        // The one place where a library ends the program: no caller could go on.
        (void)fputs("error: out of memory\n", stderr);
        _Exit(1);
    }
    return memory;
}

void *heap_resize(void *memory, size_t size)
{
    return or_exit(realloc(memory, size ? size : 1));
}

// In a huge function, faults and misses of small pages would take half of the time.
static ArenaChunk *create_chunk(size_t size)
{
    size_t whole = sizeof(ArenaChunk) + size;
    ArenaChunk *chunk = NULL;
    if (size < LARGE_CHUNK_SIZE) {
        chunk = heap_resize(NULL, whole);
    } else {
        whole = round_up(whole, HUGE_PAGE_SIZE);
        chunk = or_exit(aligned_alloc(HUGE_PAGE_SIZE, whole));
        madvise(chunk, whole, MADV_HUGEPAGE);
    }
    chunk->size = whole - sizeof(ArenaChunk);
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    return chunk;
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
    size_t size = arena->chunks ? MIN(2 * arena->chunks->size, LARGE_CHUNK_SIZE) : 0;
    return create_chunk(MAX(size, MAX(needed, FIRST_CHUNK_SIZE)));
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
