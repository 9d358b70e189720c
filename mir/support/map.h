// A hash map in an arena, keyed by bytes. A zeroed Map is empty.
#pragma once

#include "mir/support/text.h"

typedef struct {
    Text key;
    void *value; // NULL in a free slot
} MapEntry;

typedef struct {
    MapEntry *entries;
    uint32_t count;
    uint32_t capacity;
} Map;

uint64_t hash_text(Text text);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

// NULL if the key is absent.
void *map_get(const Map *map, Text key);
// The map borrows the key. The value must not be NULL.
void map_put(Arena *arena, Map *map, Text key, void *value);

void *map_get_number(const Map *map, uint64_t key);
void map_put_number(Arena *arena, Map *map, uint64_t key, void *value);
