// Reads RUN lines. They are split into words as a shell would, but no shell ever sees them.
#include "utils/checks/run_lines.h"

// A command of a pipeline, without its redirections.
typedef struct {
    Strings words;
    const char *input; // after '<'
    bool hides_output; // standard output goes to a file
} Stage;

typedef struct {
    Arena *arena;
    Text rest;
    VEC(Stage) stages;
    bool needs_shell; // it has more than words, pipes and redirections
} ShellLine;

static bool next_is(const ShellLine *line, const char *characters)
{
    return line->rest.size > 0 && *line->rest.data && strchr(characters, *line->rest.data);
}

static char take_char(ShellLine *line)
{
    line->rest.size--;
    return *line->rest.data++;
}

static const char *take_word(ShellLine *line)
{
    line->rest = text_trim(line->rest);
    Buffer word = {0};
    char quote = '\0';
    while (line->rest.size > 0 && (quote || !next_is(line, " \t|<>&;"))) {
        char c = take_char(line);
        line->needs_shell |= quote != '\'' && (c == '`' || c == '$');
        if (c == '\\' && quote != '\'' && line->rest.size > 0)
            put_char(&word, take_char(line));
        else if (quote ? c == quote : c == '\'' || c == '"')
            quote = (char)(quote ^ c);
        else
            put_char(&word, c);
    }
    line->needs_shell |= quote != '\0';
    return buffer_keep(line->arena, &word).data;
}

static void take_token(ShellLine *line, Stage *stage)
{
    if (text_consume(&line->rest, "2>&1"))
        return;
    if (text_consume(&line->rest, "2>>") || text_consume(&line->rest, "2>")) {
        take_word(line);
    } else if (text_consume(&line->rest, ">>") || text_consume(&line->rest, ">")) {
        stage->hides_output = *take_word(line) != '\0';
    } else if (text_consume(&line->rest, "<")) {
        stage->input = take_word(line);
    } else if (next_is(line, "&;")) {
        line->needs_shell = true;
        take_char(line);
    } else {
        VEC_PUSH(line->arena, &stage->words, take_word(line));
    }
}

static void split_stages(ShellLine *line)
{
    do {
        Stage stage = {0};
        while ((line->rest = text_trim(line->rest)).size > 0 && !next_is(line, "|"))
            take_token(line, &stage);
        VEC_PUSH(line->arena, &line->stages, stage);
    } while (text_consume(&line->rest, "|"));
}

static Text word_at(const Stage *stage, uint32_t index)
{
    return text_of(index < stage->words.count ? stage->words.items[index] : "");
}

// How many of its words name llc; 0 for another program.
static uint32_t llc_word_count(const Stage *stage)
{
    Text program = word_at(stage, 0);
    if (text_is(program, "mirlab") && text_is(word_at(stage, 1), "llc"))
        return 2;
    return text_is(program, "llc") || text_is(program, "mirlab-llc") ||
           text_starts_with(program, "llc-");
}

// The value, if word `*index` is this option. It may be the next word.
static const char *option_value(const Stage *stage, uint32_t *index, const char *name)
{
    Text word = word_at(stage, *index);
    if (!text_consume(&word, "--") && !text_consume(&word, "-"))
        return NULL;
    if (text_is(word, name))
        return word_at(stage, ++*index).data;
    return text_consume(&word, name) && text_consume(&word, "=") ? word.data : NULL;
}

static bool prints_mir(const Stage *llc)
{
    for (uint32_t i = 0; i < llc->words.count; i++) {
        const char *value = option_value(llc, &i, "o");
        if (value && strcmp(value, "-") != 0)
            return false;
    }
    return !llc->hides_output;
}

static void read_check_options(Arena *arena, const Stage *check, RunLine *run)
{
    for (uint32_t i = 1; i < check->words.count; i++) {
        run->allows_unused_prefixes |= text_contains(word_at(check, i), "-allow-unused-prefixes");
        const char *value = option_value(check, &i, "check-prefixes");
        if (!value)
            value = option_value(check, &i, "check-prefix");
        for (Text list = text_of(value ? value : ""); list.size > 0;)
            VEC_PUSH(arena, &run->prefixes, text_copy(arena, text_split(&list, ',')).data);
    }
    if (run->prefixes.count == 0)
        VEC_PUSH(arena, &run->prefixes, "CHECK");
}

static bool has_word(const Stage *stage, const char *word)
{
    for (uint32_t i = 0; i < stage->words.count; i++)
        if (text_is(word_at(stage, i), word))
            return true;
    return false;
}

// Adds a run if the command is one. Gives the reason if it is one that cannot be followed.
static const char *read_command(Arena *arena, Text command, size_t offset, RunLines *runs)
{
    ShellLine line = {arena, command};
    split_stages(&line);
    const Stage *check = &VEC_LAST(&line.stages);
    const Stage *llc = line.stages.items;
    while (llc < check && llc_word_count(llc) == 0)
        llc++;
    if (llc == check || !text_starts_with(word_at(check, 0), "FileCheck") || !prints_mir(llc) ||
        !has_word(check, "%s"))
        return NULL;
    if (line.needs_shell || line.stages.count > 2)
        return "only a shell could run this; it must have the form 'llc ... | FileCheck ...'";
    if (llc->input ? strcmp(llc->input, "%s") != 0 : !has_word(llc, "%s"))
        return "llc must read the test itself, '%s'";
    if (runs->count == MAX_RUNS)
        return "a test may have no more than 64 such lines";
    uint32_t skipped = llc_word_count(llc);
    RunLine run = {offset,
                   {llc->words.items + skipped, llc->words.count - skipped},
                   .reads_standard_input = llc->input != NULL};
    read_check_options(arena, check, &run);
    VEC_PUSH(arena, runs, run);
    return NULL;
}

// Moves to the next "RUN:" that begins a comment, and gives the rest of its line.
static bool next_run_text(Text *rest, Text *command)
{
    const char *start = rest->data;
    const char *end = rest->data + rest->size;
    for (const char *at = start; (at = memchr(at, ':', (size_t)(end - at))); at++) {
        if (at - start < 4 || memcmp(at - 3, "RUN", 3) != 0)
            continue;
        const char *marker = at - 4;
        while (marker > start && (*marker == ' ' || *marker == '\t'))
            marker--;
        if (*marker != '#' && *marker != ';')
            continue;
        *rest = text_between(at + 1, end);
        *command = text_trim(text_split(rest, '\n'));
        return true;
    }
    return false;
}

bool run_lines_read(Arena *arena, const Source *source, RunLines *runs, Diagnostics *diagnostics)
{
    bool is_read = true;
    Buffer command = {0};
    Text rest = source->text;
    for (Text part; next_run_text(&rest, &part); command.size = 0) {
        size_t offset = (size_t)(part.data - source->text.data);
        put_text(&command, part);
        while (text_ends_with(part, "\\") && next_run_text(&rest, &part)) {
            command.data[command.size - 1] = ' ';
            put_text(&command, part);
        }
        const char *fault = read_command(arena, buffer_text(&command), offset, runs);
        if (fault)
            diagnose_at(diagnostics, SEVERITY_ERROR, source, offset,
                        "cannot follow this RUN line: %s", fault);
        is_read &= !fault;
    }
    buffer_release(&command);
    return is_read;
}

void put_run_numbers(Buffer *out, const Source *source, const RunLines *runs, RunSet set)
{
    for (uint32_t i = 0; i < runs->count; i++) {
        if (!(set & run_bit(i)))
            continue;
        set &= ~run_bit(i);
        put_unsigned(out, source_position(source, runs->items[i].offset).line);
        if (set)
            put_string(out, set & (set - 1) ? ", " : " and ");
    }
}
