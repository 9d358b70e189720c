// Reads pattern files, expands variables and braces, and groups the patterns by their root.
#include "utils/tablegen/patterns.h"
#include "utils/tablegen/generators.h"

enum { MAX_EXPANSION_DEPTH = 16 };

// The variables of an `each` line, and the rows of their values.
typedef struct {
    Words variables;
    VEC(Words) rows;
} Choice;

typedef struct {
    Text name;
    unsigned count;
    Buffer patterns;
} Root;

typedef struct {
    PatternWriter writer;
    Map choices; // by variable
    Choice *latest;
    VEC(Root *) roots;
    Map roots_by_name;
} PatternFiles;

static Text join_words(Arena *arena, Text start, Words words)
{
    for (unsigned i = 0; i < words.count; i++)
        start = text_format(arena, "%.*s %.*s", TEXT_ARG(start), TEXT_ARG(words.items[i]));
    return start;
}

static void add_pattern(PatternFiles *files, const Line *line, Text text)
{
    Arena *arena = files->writer.arena;
    ParsedPattern pattern = parse_pattern(arena, line, text);
    Root *root = map_get(&files->roots_by_name, pattern.source->name);
    if (!root) {
        root = ARENA_NEW(arena, Root);
        root->name = pattern.source->name;
        map_put(arena, &files->roots_by_name, root->name, root);
        VEC_PUSH(arena, &files->roots, root);
    }
    put_pattern(&root->patterns, &files->writer, &pattern);
    root->count++;
}

// Commas between parentheses do not count.
static Words alternatives_of(Arena *arena, Text inside)
{
    Words alternatives = {0};
    const char *start = inside.data;
    int depth = 0;
    for (const char *c = start; c <= inside.data + inside.size; c++) {
        if (c == inside.data + inside.size || (*c == ',' && depth == 0)) {
            VEC_PUSH(arena, &alternatives, text_trim(text_between(start, c)));
            start = c + 1;
        } else {
            depth += (*c == '(') - (*c == ')');
        }
    }
    return alternatives;
}

// All braces of a pattern advance together.
static void expand_alternatives(PatternFiles *files, const Line *line, Text text)
{
    Arena *arena = files->writer.arena;
    for (unsigned index = 0, count = 0; index == 0 || index < count; index++) {
        Text chosen = {0};
        for (Text rest = text; rest.size;) {
            Text plain = text_split(&rest, '{');
            Text choice = {0};
            if (rest.size) {
                Words alternatives = alternatives_of(arena, text_split(&rest, '}'));
                if (count && alternatives.count != count)
                    fail(line, "the braces differ in length");
                count = alternatives.count;
                choice = alternatives.items[index];
            }
            chosen = text_format(arena, "%.*s%.*s%.*s", TEXT_ARG(chosen), TEXT_ARG(plain),
                                 TEXT_ARG(choice));
        }
        add_pattern(files, line, chosen);
    }
}

// Takes the text before the next variable, and the variable, off `rest`. The variable is empty
// where there is none.
static Text take_variable(Text *rest, Text *before)
{
    *before = take_until(rest, "<");
    const char *start = rest->data;
    take_until(rest, ">");
    text_consume(rest, ">");
    return text_between(start, rest->data);
}

// What follows the row's values goes to the end of the pattern.
static Text substitute(Arena *arena, Text text, const Choice *choice, Words row)
{
    Text result = {0};
    while (text.size) {
        Text before;
        Text value = take_variable(&text, &before);
        int column = find_word(choice->variables, value);
        if (column >= 0) {
            value = row.items[column];
            text_consume(&value, "\"");
        }
        result =
            text_format(arena, "%.*s%.*s%.*s", TEXT_ARG(result), TEXT_ARG(before), TEXT_ARG(value));
    }
    return join_words(arena, result, words_from(row, choice->variables.count));
}

static void expand_variables(PatternFiles *files, const Line *line, Text text, unsigned depth)
{
    Text rest = text, before;
    Text variable = take_variable(&rest, &before);
    if (variable.size == 0) {
        expand_alternatives(files, line, text);
        return;
    }
    const Choice *choice = map_get(&files->choices, variable);
    if (!choice || depth == MAX_EXPANSION_DEPTH)
        fail(line, "%.*s is not defined, or defined by itself", TEXT_ARG(variable));
    for (unsigned i = 0; i < choice->rows.count; i++) {
        Text expanded = substitute(files->writer.arena, text, choice, choice->rows.items[i]);
        expand_variables(files, line, expanded, depth + 1);
    }
}

static void read_choice(PatternFiles *files, const Line *line)
{
    Arena *arena = files->writer.arena;
    files->latest = ARENA_NEW(arena, Choice);
    files->latest->variables = words_from(line->words, 1);
    for (unsigned i = 1; i < line->words.count; i++) {
        if (map_get(&files->choices, line->words.items[i]))
            fail(line, "%.*s is defined twice", TEXT_ARG(line->words.items[i]));
        map_put(arena, &files->choices, line->words.items[i], files->latest);
    }
}

static void read_line(PatternFiles *files, const Line *line)
{
    Arena *arena = files->writer.arena;
    Text keyword = line_word(line, 0);
    if (text_is(keyword, "each")) {
        read_choice(files, line);
    } else if (text_is(keyword, "=")) {
        if (!files->latest || line->words.count <= files->latest->variables.count)
            fail(line, "a row needs a value for each variable of the 'each' line above");
        VEC_PUSH(arena, &files->latest->rows, words_from(line->words, 1));
    } else if (text_is(keyword, "types")) {
        Words members = words_from(line->words, 2);
        map_put(arena, &files->writer.type_sets, line_word(line, 1),
                arena_copy(arena, &members, sizeof members));
    } else {
        expand_variables(files, line, join_words(arena, TEXT(""), line->words), 0);
    }
}

static bool continues_line(const Line *line)
{
    Text word = line_word(line, 0);
    return text_is(word, "=>") || text_is(word, "...") || text_is(word, "if") ||
           text_is(word, "with") || text_is(word, "without");
}

static void put_ranges(Buffer *out, const PatternFiles *files, const char *name, bool of_intrinsics)
{
    put_format(out, "static const PatternRange %s[] = {\n", name);
    for (unsigned i = 0, first = 0; i < files->roots.count; i++) {
        const Root *root = files->roots.items[i];
        if (text_starts_with(root->name, "llvm.") == of_intrinsics) {
            put_string(out, "    [");
            put_operation(out, root->name);
            put_format(out, "] = {%u, %u},\n", first, root->count);
        }
        first += root->count;
    }
    put_string(out, "};\n\n");
}

static void write_patterns(PatternFiles *files, const char *stem)
{
    Buffer *out = &files->writer.pool.definitions;
    put_text(out, buffer_text(&files->writer.functions));
    buffer_release(&files->writer.functions);
    put_string(out, "\nstatic const Pattern patterns[] = {\n");
    for (unsigned i = 0; i < files->roots.count; i++) {
        put_text(out, buffer_text(&files->roots.items[i]->patterns));
        buffer_release(&files->roots.items[i]->patterns);
    }
    put_string(out, "};\n\n");
    put_ranges(out, files, "by_opcode", false);
    put_ranges(out, files, "by_intrinsic", true);
    put_string(out, "const PatternTable selection_patterns = {patterns, by_opcode, by_intrinsic,\n"
                    "    COUNT_OF(by_opcode), COUNT_OF(by_intrinsic)};\n");
    save_output(stem, ".inc", out);

    Buffer header = {0};
    put_string(&header, "#pragma once\n\n#include \"isel/select/pattern.h\"\n\n"
                        "extern const PatternTable selection_patterns;\n");
    save_output(stem, ".h", &header);
}

void generate_patterns(Arena *arena, Lines lines, const char *stem)
{
    PatternFiles files = {{arena, .pool = {arena}}};
    for (unsigned i = 0; i < lines.count;) {
        Line *line = &lines.items[i++];
        for (; i < lines.count && continues_line(&lines.items[i]); i++) {
            Words more = lines.items[i].words;
            for (unsigned n = text_is(more.items[0], "..."); n < more.count; n++)
                VEC_PUSH(arena, &line->words, more.items[n]);
        }
        read_line(&files, line);
    }
    write_patterns(&files, stem);
}
