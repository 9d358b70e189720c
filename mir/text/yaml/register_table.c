#include "mir/text/yaml/register_table.h"

#include <ctype.h>

enum { ROW_WORDS = 4 }; // two keys and their values

typedef struct {
    YamlNode mapping;
    YamlNode words[ROW_WORDS];
    const YamlNode *children[ROW_WORDS];
} Row;

static bool take_word(const Source *source, Text *rest, Row *row, unsigned index)
{
    size_t size = 0;
    while (size < rest->size &&
           (isalnum((unsigned char)rest->data[size]) || rest->data[size] == '_'))
        size++;
    row->words[index] =
        (YamlNode){YAML_KIND_SCALAR, (size_t)(rest->data - source->text.data), {rest->data, size}};
    row->children[index] = &row->words[index];
    *rest = (Text){rest->data + size, rest->size - size};
    return size > 0;
}

static const YamlNode *take_row(Arena *arena, const Source *source, Text *rest)
{
    if (!text_consume(rest, "  - "))
        return NULL;
    Row *row = ARENA_NEW(arena, Row);
    row->mapping = (YamlNode){YAML_KIND_MAPPING, (size_t)(rest->data - source->text.data),
                              .children = {row->children, ROW_WORDS, ROW_WORDS}};
    bool is_row = text_consume(rest, "{ ") && take_word(source, rest, row, 0) &&
                  text_consume(rest, ": ") && take_word(source, rest, row, 1) &&
                  text_consume(rest, ", ") && take_word(source, rest, row, 2) &&
                  text_consume(rest, ": ") && take_word(source, rest, row, 3) &&
                  text_is(row->words[0].text, "id") && text_is(row->words[2].text, "class") &&
                  text_consume(rest, ", preferred-register: '', flags: [  ] }\n");
    return is_row ? &row->mapping : NULL;
}

bool register_table_take(Arena *arena, const Source *source, Text *rest, RegisterTable *table)
{
    YamlNode *rows = ARENA_NEW(arena, YamlNode);
    *rows = (YamlNode){YAML_KIND_SEQUENCE, (size_t)(rest->data - source->text.data)};
    Text after = *rest;
    while (after.size > 0 && !isalpha((unsigned char)*after.data)) { // up to the next key
        const YamlNode *row = take_row(arena, source, &after);
        if (!row)
            return false;
        VEC_PUSH(arena, &rows->children, row);
    }
    if (rows->children.count == 0)
        return false;
    *table = (RegisterTable){text_between(rest->data, after.data), rows};
    *rest = after;
    return true;
}

void register_table_put_back(const RegisterTable *table, const YamlNode *header)
{
    for (uint32_t i = 0; table->rows && i + 1 < header->children.count; i += 2)
        if (header->children.items[i]->offset + strlen("registers:\n") == table->rows->offset)
            header->children.items[i + 1] = table->rows;
}
