// Lines, words and brace patterns of table files.
#include "utils/tablegen/reader.h"

#include "mir/support/map.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const Line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%u: error: ", line->path, line->number);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

Text replace_char(Arena *arena, Text text, char placeholder, Text replacement)
{
    Buffer out = {0};
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == placeholder)
            put_text(&out, replacement);
        else
            put_char(&out, text.data[i]);
    }
    return buffer_keep(arena, &out);
}

Text take_until(Text *rest, const char *stops)
{
    Text taken = {rest->data, 0};
    while (taken.size < rest->size && !strchr(stops, rest->data[taken.size]))
        taken.size++;
    if (taken.size)
        *rest = (Text){rest->data + taken.size, rest->size - taken.size};
    return taken;
}

static Text read_file(Arena *arena, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(&(Line){path}, "%s", strerror(errno));
    Buffer contents = {0};
    for (int c; (c = getc(file)) != EOF;)
        put_char(&contents, (char)c);
    fclose(file);
    return buffer_keep(arena, &contents);
}

// A grouped word keeps its opening mark and loses the closing one. Brackets may span lines.
static Text take_word(Line *line, Text *rest)
{
    const char *start = rest->data;
    bool is_quoted = text_consume(rest, "\"");
    if (!is_quoted && !text_consume(rest, "["))
        return take_until(rest, " \t\r\n");
    const char *closer = is_quoted ? "\"" : "]";
    Text inside = take_until(rest, closer);
    if (!text_consume(rest, closer))
        fail(line, "missing %s", closer);
    for (size_t i = 0; i < inside.size; i++)
        line->number += inside.data[i] == '\n';
    return (Text){start, inside.size + 1};
}

static void read_words(Arena *arena, Line *line, Text *rest)
{
    while (rest->size && !text_consume(rest, "\n")) {
        if (text_consume(rest, "#"))
            take_until(rest, "\n");
        else if (strchr(" \t\r", rest->data[0]))
            *rest = (Text){rest->data + 1, rest->size - 1};
        else
            VEC_PUSH(arena, &line->words, take_word(line, rest));
    }
}

static void append_lines(Arena *arena, const char *path, Lines *lines)
{
    Text rest = read_file(arena, path);
    text_consume(&rest, "\xef\xbb\xbf");
    for (unsigned number = 1; rest.size; number++) {
        Line line = {path, number};
        read_words(arena, &line, &rest);
        number = line.number;
        if (line.words.count == 0)
            continue;
        if (lines->count == 0 || !strchr("\"[+", line.words.items[0].data[0])) {
            VEC_PUSH(arena, lines, line);
            continue;
        }
        for (unsigned i = text_is(line.words.items[0], "+"); i < line.words.count; i++)
            VEC_PUSH(arena, &VEC_LAST(lines).words, line.words.items[i]);
    }
}

static void push_substituted(Arena *arena, const Map *lets, Line *line, Text word)
{
    Text head = take_until(&word, "@");
    if (!text_consume(&word, "@")) {
        VEC_PUSH(arena, &line->words, head);
        return;
    }
    Text name = take_until(&word, "{},._ \n");
    const Words *words = map_get(lets, name);
    if (!words)
        fail(line, "@%.*s is not defined", TEXT_ARG(name));
    if (head.size || word.size) {
        Text first = words->items[0];
        text_consume(&first, "[");
        push_substituted(
            arena, lets, line,
            text_format(arena, "%.*s%.*s%.*s", TEXT_ARG(head), TEXT_ARG(first), TEXT_ARG(word)));
        return;
    }
    for (unsigned i = 0; i < words->count; i++)
        VEC_PUSH(arena, &line->words, words->items[i]);
}

Lines read_lines(Arena *arena, char **paths, unsigned path_count)
{
    Lines written = {0};
    for (unsigned i = 0; i < path_count; i++)
        append_lines(arena, paths[i], &written);
    Lines lines = {0};
    Map lets = {0};
    for (unsigned i = 0; i < written.count; i++) {
        Line line = {written.items[i].path, written.items[i].number};
        for (unsigned w = 0; w < written.items[i].words.count; w++)
            push_substituted(arena, &lets, &line, written.items[i].words.items[w]);
        if (!text_is(line_word(&line, 0), "let")) {
            VEC_PUSH(arena, &lines, line);
            continue;
        }
        line_word(&line, 3);
        Words words = words_from(line.words, 3);
        map_put(arena, &lets, line_word(&line, 1), arena_copy(arena, &words, sizeof words));
    }
    return lines;
}

Text line_word(const Line *line, unsigned index)
{
    if (index >= line->words.count)
        fail(line, "expected more after '%.*s'", TEXT_ARG(VEC_LAST(&line->words)));
    return line->words.items[index];
}

Words words_from(Words words, unsigned first)
{
    return first < words.count ? (Words){words.items + first, words.count - first} : (Words){0};
}

Words split_words(Arena *arena, Text text, char separator)
{
    Words words = {0};
    while (text.size) {
        Text word = text_trim(text_split(&text, separator));
        if (word.size)
            VEC_PUSH(arena, &words, word);
    }
    return words;
}

int find_word(Words words, Text word)
{
    for (unsigned i = 0; i < words.count; i++)
        if (text_equal(words.items[i], word))
            return (int)i;
    return -1;
}

unsigned intern_word(Arena *arena, Words *words, Text word)
{
    int index = find_word(*words, word);
    if (index >= 0)
        return (unsigned)index;
    VEC_PUSH(arena, words, word);
    return words->count - 1;
}

uint64_t parse_number(const Line *line, Text text)
{
    char digits[24] = "";
    char *end = digits;
    uint64_t value = 0;
    if (text.size && text.size < sizeof digits) {
        memcpy(digits, text.data, text.size);
        value = strtoull(digits, &end, text_starts_with(text, "0x") ? 16 : 10);
    }
    if (end == digits || *end)
        fail(line, "'%.*s' is not a number", TEXT_ARG(text));
    return value;
}

// Takes the choices of a brace, whose `{` is gone, and its `}` off the front of `rest`.
static Words take_choices(Arena *arena, const Line *line, Text *rest)
{
    Words choices = {0};
    const char *start = rest->data;
    const char *end = rest->data + rest->size;
    unsigned depth = 0;
    for (const char *at = start; at < end; at++) {
        if (depth > 0 || (*at != ',' && *at != '}')) {
            depth += (*at == '{') - (*at == '}');
            continue;
        }
        VEC_PUSH(arena, &choices, text_between(start, at));
        start = at + 1;
        if (*at == '}') {
            *rest = text_between(start, end);
            return choices;
        }
    }
    fail(line, "missing }");
}

static Words expand_range(Arena *arena, const Line *line, Text range)
{
    uint64_t first = parse_number(line, take_until(&range, "."));
    text_consume(&range, "..");
    uint64_t last = parse_number(line, range);
    Words numbers = {0};
    for (uint64_t n = first; n <= last; n++)
        VEC_PUSH(arena, &numbers, text_format(arena, "%u", (unsigned)n));
    return numbers;
}

static void expand_into(Arena *arena, const Line *line, Text pattern, Words *names)
{
    Text rest = pattern;
    Text head = take_until(&rest, "{");
    if (!text_consume(&rest, "{")) {
        VEC_PUSH(arena, names, pattern);
        return;
    }
    Words choices = take_choices(arena, line, &rest);
    if (choices.count == 1 && text_contains(choices.items[0], ".."))
        choices = expand_range(arena, line, choices.items[0]);
    for (unsigned i = 0; i < choices.count; i++) {
        Text name = text_format(arena, "%.*s%.*s%.*s", TEXT_ARG(head), TEXT_ARG(choices.items[i]),
                                TEXT_ARG(rest));
        expand_into(arena, line, name, names);
    }
}

Words expand_braces(Arena *arena, const Line *line, Text pattern)
{
    Words names = {0};
    expand_into(arena, line, pattern, &names);
    return names;
}

Words expand_all(Arena *arena, const Line *line, Words patterns)
{
    Words names = {0};
    for (unsigned i = 0; i < patterns.count; i++)
        expand_into(arena, line, patterns.items[i], &names);
    return names;
}
