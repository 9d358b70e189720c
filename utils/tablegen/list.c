// Lists of named rows, such as intrinsics or register classes. The output is an enum that counts
// from 1, an array of ROW("name", columns...), and an index of the names.
//
//   list TYPE ARRAY ID_PREFIX [SPELLING_PREFIX or `unnamed`, for rows that keep no name]
//   columns PREFIX...       goes before the identifiers in each column; the last one repeats
//   prefix TEXT             goes before the names that follow
//   with COLUMN...          for the rows that follow and have none
//   NAME... [= COLUMN...]   both may have braces; `$` in a column is the name's first number
//   runs WORD TOTAL LENGTH...  rows such as WORD0_WORD1, with their offset and size in bits
#include "utils/tablegen/generators.h"
#include "utils/tablegen/writer.h"

typedef struct {
    Text name; // terminated by NUL
    Words columns;
} Row;

typedef struct {
    Arena *arena;
    Line heading;
    Words column_prefixes;
    Text prefix;
    Words columns;
    VEC(Row) rows;
    Map seen;
} List;

static void add_row(List *list, const Line *line, Text name, Words columns)
{
    name = text_format(list->arena, "%.*s%.*s", TEXT_ARG(list->prefix), TEXT_ARG(name));
    if (map_get(&list->seen, name))
        fail(line, "'%s' is listed twice", name.data);
    map_put(list->arena, &list->seen, name, list);
    VEC_PUSH(list->arena, &list->rows, (Row){name, columns});
}

static void read_rows(List *list, const Line *line)
{
    int equals = find_word(line->words, TEXT("="));
    Words names = line->words;
    Words columns = list->columns;
    if (equals >= 0) {
        names.count = (unsigned)equals;
        columns = expand_all(list->arena, line, words_from(line->words, names.count + 1));
    }
    names = expand_all(list->arena, line, names);
    for (unsigned i = 0; i < names.count; i++)
        add_row(list, line, names.items[i], columns);
}

static void add_part(List *list, const Line *line, Text name, unsigned offset, unsigned bits)
{
    Text columns = text_format(list->arena, "%u %u", offset, bits);
    add_row(list, line, name, split_words(list->arena, columns, ' '));
}

static void add_run(List *list, const Line *line, unsigned first, unsigned length)
{
    Buffer name = {0};
    for (unsigned i = 0; i < length; i++)
        put_format(&name, "%s%.*s%u", i ? "_" : "", TEXT_ARG(line_word(line, 1)), first + i);
    add_part(list, line, buffer_text(&name), first * 32, length * 32);
    buffer_release(&name);
}

// Each dword, its halves unless it is the first, and the runs that start at it.
static void read_runs(List *list, const Line *line)
{
    Text word = line_word(line, 1);
    unsigned total = (unsigned)parse_number(line, line_word(line, 2));
    for (unsigned first = 0; first < total; first++) {
        add_run(list, line, first, 1);
        for (unsigned half = 2; first > 0 && half-- > 0;) {
            Text name =
                text_format(list->arena, "%.*s%u_%s16", TEXT_ARG(word), first, half ? "hi" : "lo");
            add_part(list, line, name, first * 32 + half * 16, 16);
        }
        for (unsigned i = 3; i < line->words.count; i++) {
            unsigned length = (unsigned)parse_number(line, line->words.items[i]);
            if (first + length <= total)
                add_run(list, line, first, length);
        }
    }
}

static void read_line(List *list, const Line *line)
{
    Text keyword = line_word(line, 0);
    if (text_is(keyword, "columns"))
        list->column_prefixes = words_from(line->words, 1);
    else if (text_is(keyword, "prefix"))
        list->prefix = line->words.count > 1 ? line_word(line, 1) : TEXT("");
    else if (text_is(keyword, "with"))
        list->columns = words_from(line->words, 1);
    else if (text_is(keyword, "runs"))
        read_runs(list, line);
    else
        read_rows(list, line);
}

// A column is a C expression in which `|`, `&`, `~` and parentheses set words apart.
static void put_column(Buffer *out, const List *list, const Row *row, unsigned index)
{
    Words prefixes = list->column_prefixes;
    Text prefix = TEXT("");
    if (prefixes.count)
        prefix = index < prefixes.count ? prefixes.items[index] : VEC_LAST(&prefixes);

    Text number = row->name;
    take_until(&number, "0123456789");
    number.size = strspn(number.data, "0123456789");
    Text rest = replace_char(list->arena, row->columns.items[index], '$', number);
    while (rest.size) {
        Text word = take_until(&rest, "|&~()");
        if (word.size == 0) {
            put_char(out, rest.data[0]);
            rest = (Text){rest.data + 1, rest.size - 1};
            continue;
        }
        if (!text_is(prefix, "-") && !text_is(word, "0"))
            put_text(out, prefix);
        put_identifier(out, "", word);
    }
}

static void write_rows(const List *list, const char *stem)
{
    Text array = line_word(&list->heading, 2);
    Text spelling = list->heading.words.count > 4 ? line_word(&list->heading, 4) : TEXT("");
    bool is_named = !text_is(spelling, "unnamed");
    Words names = {0};
    Buffer out = {0};
    put_format(&out, "%sconst %.*s %.*s[] = {\n    {%s},\n", is_named ? "" : "static ",
               TEXT_ARG(line_word(&list->heading, 1)), TEXT_ARG(array), is_named ? "\"\"" : "0");
    for (unsigned i = 0; i < list->rows.count; i++) {
        const Row *row = &list->rows.items[i];
        Text name = text_format(list->arena, "%.*s%s", TEXT_ARG(spelling), row->name.data);
        VEC_PUSH(list->arena, &names, name);
        put_format(&out, "    ROW(\"%s\"", name.data);
        for (unsigned column = 0; column < row->columns.count; column++) {
            put_string(&out, ", ");
            put_column(&out, list, row, column);
        }
        put_string(&out, "),\n");
    }
    put_string(&out, "};\n\n");
    if (is_named)
        put_name_index(&out, text_format(list->arena, "%.*s_index", TEXT_ARG(array)).data, names);
    save_output(stem, ".inc", &out);
}

static void write_enum(const List *list, const char *stem)
{
    Words ids = {0};
    VEC_PUSH(list->arena, &ids, TEXT("none"));
    for (unsigned i = 0; i < list->rows.count; i++)
        VEC_PUSH(list->arena, &ids, list->rows.items[i].name);
    Buffer out = {0};
    put_string(&out, "#pragma once\n\n");
    put_enum(&out, text_copy(list->arena, line_word(&list->heading, 3)).data, ids);
    save_output(stem, ".h", &out);
}

void generate_list(Arena *arena, Lines lines, const char *stem)
{
    if (lines.count == 0 || !text_is(line_word(&lines.items[0], 0), "list"))
        fail(lines.count ? &lines.items[0] : &(Line){stem}, "a list must start with 'list'");
    List list = {arena, lines.items[0]};
    for (unsigned i = 1; i < lines.count; i++)
        read_line(&list, &lines.items[i]);
    write_enum(&list, stem);
    write_rows(&list, stem);
}
