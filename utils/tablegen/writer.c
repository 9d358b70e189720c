// Pieces of generated C.
#include "utils/tablegen/writer.h"

#include "mir/support/bits.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>

void put_identifier(Buffer *out, const char *prefix, Text name)
{
    put_string(out, prefix);
    for (size_t i = 0; i < name.size; i++) {
        unsigned char c = (unsigned char)name.data[i];
        put_char(out, (char)(c == '-' || c == '.' ? '_' : toupper(c)));
    }
}

void put_enum(Buffer *out, const char *prefix, Words names)
{
    put_string(out, "enum {\n");
    for (unsigned i = 0; i < names.count; i++) {
        put_string(out, "    ");
        put_identifier(out, prefix, names.items[i]);
        put_string(out, ",\n");
    }
    put_format(out, "    %sCOUNT\n};\n\n", prefix);
}

void put_name_index(Buffer *out, const char *variable, Words names)
{
    Arena arena = {0};
    unsigned mask = (unsigned)pow2_ceil((uint64_t)names.count * 2 + 1) - 1;
    uint16_t *slots = ARENA_ARRAY(&arena, uint16_t, mask + 1);
    for (unsigned i = 0; i < names.count; i++) {
        unsigned slot = (unsigned)hash_text(names.items[i]) & mask;
        while (slots[slot])
            slot = (slot + 1) & mask;
        slots[slot] = (uint16_t)(i + 1);
    }
    put_format(out, "static const NameIndex %s = {%u, (const uint16_t[]){", variable, mask);
    for (unsigned i = 0; i <= mask; i++)
        put_format(out, "%s%u,", i % 16 ? "" : "\n    ", slots[i]);
    put_string(out, "\n}};\n");
    arena_release(&arena);
}

void put_pooled_array(Buffer *out, ArrayPool *pool, const char *type, Buffer *elements)
{
    if (elements->size == 0) {
        put_string(out, "NULL");
        return;
    }
    Text key = text_format(pool->arena, "%s %.*s", type, TEXT_ARG(buffer_text(elements)));
    const char *name = map_get(&pool->names, key);
    if (!name) {
        name = text_format(pool->arena, "array%u", pool->names.count).data;
        map_put(pool->arena, &pool->names, key, (void *)name);
        put_format(&pool->definitions, "static const %s %s[] = {%.*s};\n", type, name,
                   TEXT_ARG(buffer_text(elements)));
    }
    put_string(out, name);
    buffer_release(elements);
}

static bool file_holds(const char *path, Text contents)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    size_t same = 0;
    while (same < contents.size && getc(file) == (unsigned char)contents.data[same])
        same++;
    bool holds = same == contents.size && getc(file) == EOF;
    fclose(file);
    return holds;
}

void save_output(const char *stem, const char *suffix, Buffer *contents)
{
    Arena arena = {0};
    const char *path = text_format(&arena, "%s%s", stem, suffix).data;
    Text text = text_format(&arena, "// Written by mirlab-tablegen.\n%.*s",
                            TEXT_ARG(buffer_text(contents)));
    if (!file_holds(path, text)) {
        FILE *file = fopen(path, "wb");
        if (!file || fwrite(text.data, 1, text.size, file) != text.size || fclose(file) != 0)
            fail(&(Line){path}, "%s", strerror(errno));
    }
    buffer_release(contents);
    arena_release(&arena);
}
