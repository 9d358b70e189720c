// Reads the instruction table, and makes an opcode of each row in each variant and form.
#include "utils/tablegen/instructions.h"
#include "utils/tablegen/generators.h"

#include <ctype.h>

enum { MAX_MNEMONIC_SIZE = 80 };

typedef VEC(Layer) Layers;

typedef struct {
    Layer common;
    Layer group; // the latest `with`
    Layers variants;
    Layers forms;
} Family;

// S_MOV_B32_term is an s_mov_b32: words in lower case, and the form, only tell opcodes apart.
static Text mnemonic_of(Arena *arena, Text pattern)
{
    Words words = split_words(arena, take_until(&pattern, "%"), '_');
    char *letters = arena_alloc(arena, MAX_MNEMONIC_SIZE);
    size_t size = 0;
    for (unsigned i = 0; i < words.count; i++) {
        Text word = words.items[i];
        if (islower((unsigned char)word.data[0]) || size + word.size >= MAX_MNEMONIC_SIZE)
            continue;
        if (size)
            letters[size++] = '_';
        for (size_t at = 0; at < word.size; at++)
            letters[size++] = (char)tolower((unsigned char)word.data[at]);
    }
    return (Text){letters, size};
}

// A form's name is a suffix, or has a prefix too, before a `*`. In a variant's name `*` stands for
// the row's name and `%` for that suffix.
static void add_forms(Table *table, const Line *line, const Family *family, const Layer *row,
                      const Layer *variant)
{
    static const Layer only_form = {{"", 0}};
    Layers forms = family->forms.count ? family->forms : (Layers){(Layer *)&only_form, 1};
    Layer known = family->common;
    add_layer(table, &known, &family->group);
    add_layer(table, &known, row);
    Text pattern = variant->name;
    if (!take_conditions(table, line, &pattern, known.tags))
        return;
    add_layer(table, &known, variant);

    for (unsigned i = 0; i < forms.count; i++) {
        Text suffix = forms.items[i].name;
        if (!take_conditions(table, line, &suffix, known.tags))
            continue;
        Text prefix = text_contains(suffix, "*") ? text_split(&suffix, '*') : TEXT("");
        Text stem = text_format(table->arena, "%.*s%.*s", TEXT_ARG(prefix), TEXT_ARG(row->name));
        Text name = replace_char(table->arena, pattern, '*', stem);
        Layer sum = family->common;
        add_layer(table, &sum, &forms.items[i]);
        add_layer(table, &sum, variant);
        add_layer(table, &sum, &family->group);
        add_layer(table, &sum, row);
        if (!row->has_numbers)
            sum.format = TEXT("");
        sum.name = replace_char(table->arena, name, '%', suffix);
        add_opcode(table, line, &sum, mnemonic_of(table->arena, name));
    }
}

// The names of a brace pattern take consecutive numbers.
static void read_row(Table *table, const Line *line, const Family *family)
{
    static const Layer only_variant = {{"*%", 2}};
    Layer row = read_layer(table, line, 1);
    Words names = expand_braces(table->arena, line, row.name);
    for (unsigned n = 0; n < names.count; n++) {
        row.name = names.items[n];
        if (family->variants.count == 0)
            add_forms(table, line, family, &row, &only_variant);
        for (unsigned i = 0; i < family->variants.count; i++)
            add_forms(table, line, family, &row, &family->variants.items[i]);
        for (unsigned i = 0; i < MAX_GENERATIONS; i++)
            row.numbers[i].value++;
    }
}

static void read_kind(Table *table, const Line *line)
{
    Kind *kind = ARENA_NEW(table->arena, Kind);
    *kind = (Kind){line_word(line, 1), line_word(line, 2).data[0], words_from(line->words, 3)};
    VEC_PUSH(table->arena, &table->kinds, kind);
}

// rename GENERATION BEFORE[$]:AFTER...
static void read_renames(Table *table, const Line *line)
{
    unsigned generation = find_generation(table, line, line_word(line, 1));
    for (unsigned i = 2; i < line->words.count; i++) {
        Rename rename = {generation, .after = line->words.items[i]};
        rename.before = take_until(&rename.after, "$:");
        rename.is_at_end = text_consume(&rename.after, "$");
        if (rename.before.size == 0 || !text_consume(&rename.after, ":"))
            fail(line, "expected BEFORE:AFTER");
        VEC_PUSH(table->arena, &table->renames, rename);
    }
}

static void start_family(Table *table, const Line *line, Family *family)
{
    *family = (Family){read_layer(table, line, 2)};
    table->renames.count = 0;
}

static Words *declared_list(Table *table, Text keyword)
{
    if (text_is(keyword, "generations"))
        return &table->generations;
    if (text_is(keyword, "properties"))
        return &table->properties;
    if (text_is(keyword, "traits"))
        return &table->traits;
    if (text_is(keyword, "switches"))
        return &table->switches;
    if (text_is(keyword, "modifiers"))
        return &table->modifiers;
    return text_is(keyword, "types") ? &table->types : NULL;
}

static void read_declaration(Table *table, const Line *line, Words *list)
{
    Words names = expand_all(table->arena, line, words_from(line->words, 1));
    bool are_tags =
        list == &table->properties || list == &table->traits || list == &table->switches;
    for (unsigned i = 0; i < names.count; i++) {
        intern_word(table->arena, list, names.items[i]);
        if (are_tags)
            map_put(table->arena, &table->tags, names.items[i], list);
    }
    if (table->generations.count > MAX_GENERATIONS || table->traits.count > 31)
        fail(line, "too many %.*s", TEXT_ARG(line_word(line, 0)));
}

static void read_line(Table *table, const Line *line, Family *family)
{
    Text keyword = line_word(line, 0);
    Words *list = declared_list(table, keyword);
    if (list)
        read_declaration(table, line, list);
    else if (text_is(keyword, "kind"))
        read_kind(table, line);
    else if (text_is(keyword, "format"))
        read_format(table, line);
    else if (text_is(keyword, "family"))
        start_family(table, line, family);
    else if (text_is(keyword, "rename"))
        read_renames(table, line);
    else if (text_is(keyword, "with"))
        family->group = read_layer(table, line, 1);
    else if (text_is(keyword, "variant"))
        VEC_PUSH(table->arena, &family->variants, read_layer(table, line, 2));
    else if (text_is(keyword, "form"))
        VEC_PUSH(table->arena, &family->forms, read_layer(table, line, 2));
    else if (table->kinds.count == 0)
        fail(line, "a row comes before the first kind of operand");
    else
        read_row(table, line, family);
}

// `$` stands for the value, and `$-4` for a number that is 4 less.
static Text with_value(Arena *arena, const Line *line, Text word, Text value)
{
    Text head = take_until(&word, "$");
    if (!text_consume(&word, "$"))
        return head;
    Text shown = value;
    if (word.size > 1 && word.data[0] == '-' && is_digit(word.data[1])) {
        uint64_t less = parse_number(line, value) - (uint64_t)(word.data[1] - '0');
        shown = text_format(arena, "%u", (unsigned)less);
        word = (Text){word.data + 2, word.size - 2};
    }
    Text rest = with_value(arena, line, word, value);
    return text_format(arena, "%.*s%.*s%.*s", TEXT_ARG(head), TEXT_ARG(shown), TEXT_ARG(rest));
}

// each VALUES LINE
static void read_repeated(Table *table, const Line *line, Family *family)
{
    Words values = expand_braces(table->arena, line, line_word(line, 1));
    line_word(line, 2);
    for (unsigned i = 0; i < values.count; i++) {
        Line *copy = arena_copy(table->arena, &(Line){line->path, line->number}, sizeof(Line));
        for (unsigned w = 2; w < line->words.count; w++)
            VEC_PUSH(table->arena, &copy->words,
                     with_value(table->arena, line, line->words.items[w], values.items[i]));
        read_line(table, copy, family);
    }
}

void generate_instructions(Arena *arena, Lines lines, const char *stem)
{
    Table table = {arena};
    Family family = {0};
    intern_word(arena, &table.types, TEXT("none"));
    intern_word(arena, &table.operand_names, TEXT("none"));
    for (unsigned i = 0; i < lines.count; i++) {
        if (text_is(line_word(&lines.items[i], 0), "each"))
            read_repeated(&table, &lines.items[i], &family);
        else
            read_line(&table, &lines.items[i], &family);
    }
    write_instructions(&table, stem);
}
