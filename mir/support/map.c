// Open addressing with linear probing, at most half full.
#include "mir/support/map.h"

static inline uint64_t hash_bytes(Text text)
{
    uint64_t hash = text.size;
    size_t i = 0;
    for (uint64_t word = 0; i + sizeof word <= text.size; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        hash = hash_mix(hash, word);
    }
    uint64_t tail = 0;
    for (; i < text.size; i++)
        tail = tail << 8 | (unsigned char)text.data[i];
    return hash_mix(hash_mix(hash, tail), 0);
}

uint64_t hash_text(Text text)
{
    return hash_bytes(text);
}

static inline MapEntry *find_slot(const Map *map, Text key)
{
    uint32_t mask = map->capacity - 1;
    for (uint32_t i = (uint32_t)hash_bytes(key) & mask;; i = (i + 1) & mask) {
        MapEntry *entry = &map->entries[i];
        if (!entry->value || text_equal(entry->key, key))
            return entry;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 16;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find_slot(map, old.entries[i].key) = old.entries[i];
}

void *map_get(const Map *map, Text key)
{
    return map->count ? find_slot(map, key)->value : NULL;
}

void map_put(Arena *arena, Map *map, Text key, void *value)
{
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    MapEntry *entry = find_slot(map, key);
    map->count += !entry->value;
    *entry = (MapEntry){key, value};
}

void *map_get_number(const Map *map, uint64_t key)
{
    return map->count ? find_slot(map, (Text){(const char *)&key, sizeof key})->value : NULL;
}

void map_put_number(Arena *arena, Map *map, uint64_t key, void *value)
{
    map_put(arena, map, (Text){arena_copy(arena, &key, sizeof key), sizeof key}, value);
}
