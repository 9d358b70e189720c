// YAML output in llc's layout.
#include "mir/text/yaml/writer.h"

#include <ctype.h>
#include <stdlib.h>

enum { KEY_WIDTH = 16, WRAP_COLUMN = 70 };

static bool is_flow(const Nest *nest)
{
    return nest->kind == NEST_FLOW_MAPPING || nest->kind == NEST_FLOW_LIST;
}

static unsigned column(const YamlWriter *writer)
{
    return (unsigned)(writer->out->size - writer->line_start);
}

// At most KEY_WIDTH. Copying that many every time is quicker than copying just enough.
static inline void put_spaces(Buffer *out, size_t count)
{
    put_string(out, "                ");
    out->size -= KEY_WIDTH - count;
}

static void put_padding(Buffer *out, size_t key_size)
{
    put_spaces(out, key_size < KEY_WIDTH ? KEY_WIDTH - key_size : 1);
}

static void put_flow_key(YamlWriter *writer, const Nest *nest, Text key)
{
    Buffer *out = writer->out;
    if (nest->count > 0)
        put_string(out, ", ");
    if (column(writer) > WRAP_COLUMN) {
        put_char(out, '\n');
        writer->line_start = out->size;
        put_repeated(out, ' ', nest->indent);
    }
    if (key.size > 0) {
        put_text(out, key);
        put_string(out, ": ");
    }
}

// In a block mapping or list.
static inline void begin_line(YamlWriter *writer, Nest *nest)
{
    bool is_first = nest->count++ == 0 && writer->depth > 0;
    if (is_first && nest->key_size == 0) // it follows a dash
        return;
    if (is_first)
        put_char(writer->out, '\n');
    writer->line_start = writer->out->size;
    put_spaces(writer->out, nest->indent);
}

static inline void put_block_key(YamlWriter *writer, Nest *nest, Text key)
{
    begin_line(writer, nest);
    put_text(writer->out, key);
    if (nest->kind == NEST_LIST)
        put_string(writer->out, "- ");
    else
        put_char(writer->out, ':');
}

void yaml_begin_entry(YamlWriter *writer, Text key)
{
    Nest *nest = &writer->nests[writer->depth];
    if (is_flow(nest)) {
        put_flow_key(writer, nest, key);
        nest->count++;
        return;
    }
    put_block_key(writer, nest, key);
    if (nest->kind == NEST_MAPPING)
        put_padding(writer->out, key.size);
}

void yaml_end_entry(YamlWriter *writer)
{
    if (!is_flow(&writer->nests[writer->depth]))
        put_char(writer->out, '\n');
}

void yaml_open(YamlWriter *writer, Text key, NestKind kind)
{
    Nest nest = {.kind = kind, .start = writer->out->size, .key_size = key.size};
    if (is_flow(&nest)) {
        yaml_begin_entry(writer, key);
        put_string(writer->out, kind == NEST_FLOW_LIST ? "[ " : "{ ");
        nest.indent = column(writer);
    } else {
        put_block_key(writer, &writer->nests[writer->depth], key);
        nest.indent = writer->nests[writer->depth].indent + 2;
    }
    writer->nests[++writer->depth] = nest;
}

void yaml_close(YamlWriter *writer, bool keep_empty)
{
    const Nest *nest = &writer->nests[writer->depth--];
    if (nest->count == 0 && !keep_empty) {
        writer->out->size = nest->start;
        writer->nests[writer->depth].count--;
    } else if (is_flow(nest)) {
        put_string(writer->out, nest->kind == NEST_FLOW_LIST ? " ]" : " }");
        yaml_end_entry(writer);
    } else if (nest->count == 0) {
        put_padding(writer->out, nest->key_size);
        put_string(writer->out, nest->kind == NEST_LIST ? "[]\n" : "{}\n");
    }
}

// Would YAML take it for a number, a truth value or null?
static bool looks_typed(Text text)
{
    static const char *const words[] = {"null", "Null",  "NULL",  "true",  "True",
                                        "TRUE", "false", "False", "FALSE", ".nan",
                                        ".NaN", ".NAN",  ".inf",  ".Inf",  ".INF"};
    for (size_t i = 0; text.size <= 5 && i < COUNT_OF(words); i++)
        if (text_is(text, words[i]))
            return true;
    char number[64] = {0};
    if (text.size >= sizeof number || !(is_digit(*text.data) || *text.data == '.'))
        return false;
    memcpy(number, text.data, text.size);
    char *end = NULL;
    (void)strtod(number, &end);
    return *end == '\0';
}

// NUL where none is needed.
static char quote_for(Text text)
{
    if (text.size == 0)
        return '\'';
    char quote = '\0';
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if ((c < ' ' && c != '\t') || c > '~')
            return '"';
        if (!isalnum(c) && c != '_' && !strchr("-^., \t", c))
            quote = '\'';
    }
    if (strchr("-, \t", text.data[0]) || strchr(" \t", text.data[text.size - 1]) ||
        looks_typed(text))
        return '\'';
    return quote;
}

static void put_escaped(Buffer *out, char quote, char c)
{
    static const char controls[] = "\a\b\t\n\v\f\r\x1b\"\\";
    const char *control = c ? strchr(controls, c) : NULL;
    if (quote == '\'' && c == '\'')
        put_string(out, "''");
    else if (quote == '"' && control)
        put_format(out, "\\%c", "abtnvfre\"\\"[control - controls]);
    else if (quote == '"' && (unsigned char)c < ' ')
        put_format(out, "\\x%02X", (unsigned)c);
    else
        put_char(out, c);
}

void yaml_quote_since(YamlWriter *writer, size_t start)
{
    Buffer *out = writer->out;
    size_t end = out->size;
    char quote = quote_for((Text){out->data + start, end - start});
    if (!quote)
        return;
    if (start == end) {
        put_string(out, "''");
        return;
    }
    // The quoted form is built behind the plain one, and then takes its place.
    put_char(out, quote);
    for (size_t i = start; i < end; i++)
        put_escaped(out, quote, out->data[i]);
    put_char(out, quote);
    memmove(out->data + start, out->data + end, out->size - end);
    out->size -= end - start;
}

void yaml_write_text(YamlWriter *writer, Text key, Text value)
{
    yaml_begin_entry(writer, key);
    size_t start = writer->out->size;
    put_text(writer->out, value);
    yaml_quote_since(writer, start);
    yaml_end_entry(writer);
}

void yaml_write_unsigned(YamlWriter *writer, Text key, uint64_t value)
{
    yaml_begin_entry(writer, key);
    put_unsigned(writer->out, value);
    yaml_end_entry(writer);
}
