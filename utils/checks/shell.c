#include "utils/checks/shell.h"

typedef struct {
    Arena *arena;
    Text rest;
    ShellLine line;
} Splitter;

static bool next_is(const Splitter *in, const char *characters)
{
    return in->rest.size > 0 && *in->rest.data && strchr(characters, *in->rest.data);
}

static char take_char(Splitter *in)
{
    in->rest.size--;
    return *in->rest.data++;
}

static bool has_more(Splitter *in)
{
    in->rest = text_trim(in->rest);
    return in->rest.size > 0;
}

static const char *take_until(Splitter *in, const char *separators)
{
    in->rest = text_trim(in->rest);
    Buffer word = {0};
    char quote = '\0';
    while (in->rest.size > 0 && (quote || !next_is(in, separators))) {
        char c = take_char(in);
        in->line.needs_shell |= quote != '\'' && (c == '`' || c == '$');
        if (c == '\\' && (quote ? quote == '"' && next_is(in, "\"\\") : in->rest.size > 0))
            put_char(&word, take_char(in));
        else if (quote ? c == quote : c == '\'' || c == '"')
            quote = (char)(quote ^ c);
        else
            put_char(&word, c);
    }
    in->line.needs_shell |= quote != '\0';
    return buffer_keep(in->arena, &word).data;
}

static const char *take_word(Splitter *in)
{
    return take_until(in, " \t|<>&;");
}

static void take_token(Splitter *in, Stage *stage)
{
    if (text_consume(&in->rest, "2>&1"))
        return;
    if (text_consume(&in->rest, "2>>") || text_consume(&in->rest, "2>")) {
        take_word(in);
    } else if (text_consume(&in->rest, ">>") || text_consume(&in->rest, ">")) {
        stage->hides_output = *take_word(in) != '\0';
    } else if (text_consume(&in->rest, "<")) {
        stage->input = take_word(in);
    } else if (next_is(in, "&;")) {
        in->line.needs_shell = true;
        take_char(in);
    } else {
        VEC_PUSH(in->arena, &stage->words, take_word(in));
    }
}

ShellLine shell_line_read(Arena *arena, Text text)
{
    Splitter in = {arena, text};
    do {
        Stage stage = {0};
        while (has_more(&in) && !next_is(&in, "|"))
            take_token(&in, &stage);
        VEC_PUSH(arena, &in.line.stages, stage);
    } while (text_consume(&in.rest, "|"));
    return in.line;
}

Strings shell_words(Arena *arena, Text text)
{
    Splitter in = {arena, text};
    Strings words = {0};
    while (has_more(&in))
        VEC_PUSH(arena, &words, take_until(&in, " \t"));
    return words;
}

void put_quoted_word(Buffer *out, const char *word)
{
    put_char(out, '"');
    for (; *word; word++) {
        put_repeated(out, '\\', *word == '"' || (*word == '\\' && strchr("\"\\", word[1])));
        put_char(out, *word);
    }
    put_char(out, '"');
}
