#include "utils/pipeline/compiler.h"

#include <ctype.h>
#include <stdlib.h>

void add_option(Arena *arena, Strings *words, const char *option, Text value)
{
    if (value.size > 0)
        VEC_PUSH(arena, words, text_format(arena, "%s%.*s", option, TEXT_ARG(value)).data);
}

Strings compiler_arguments(Arena *arena, const Pipeline *pipeline, const char *program)
{
    static const char *const levels[] = {"-O0", "-O1", "-O2", "-O3"};
    const char *const rest[] = {
        levels[pipeline->options.opt_level],
        text_format(arena, "-run-pass=%s", pipeline_pass_names(arena, pipeline)).data,
        "-global-isel-abort=0",
        "-x",
        "mir",
        "-o",
        "-"};
    const Gpu *gpu = &pipeline->gpu;
    Strings words = {0};
    VEC_PUSH(arena, &words, program);
    add_option(arena, &words, "-mtriple=", gpu->triple.size > 0 ? gpu->triple : TEXT("amdgcn"));
    add_option(arena, &words, "-mcpu=", gpu->processor);
    add_option(arena, &words, "-mattr=", gpu->features);
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        VEC_PUSH(arena, &words, rest[i]);
    return words;
}

bool output_has_failed_isel(Text output)
{
    return text_contains(output, "failedISel:      true");
}

void disable_symbolization(void)
{
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
}

void put_shell_word(Buffer *out, Text word)
{
    bool is_plain = word.size > 0;
    for (size_t i = 0; i < word.size; i++)
        is_plain &= isalnum((unsigned char)word.data[i]) ||
                    (word.data[i] && strchr("_-+./:,=", word.data[i]));
    put_string(out, is_plain ? "" : "'");
    for (size_t i = 0; i < word.size; i++)
        put_text(out, word.data[i] == '\'' ? TEXT("'\\''") : (Text){&word.data[i], 1});
    put_string(out, is_plain ? "" : "'");
}

void put_command(Buffer *out, Strings words)
{
    for (uint32_t i = 0; i < words.count; i++) {
        put_repeated(out, ' ', i > 0);
        put_shell_word(out, text_of(words.items[i]));
    }
}

void put_comment(Buffer *out, Text lines)
{
    while (lines.size > 0) {
        Text line = text_split(&lines, '\n');
        put_format(out, "# %.*s\n", TEXT_ARG(line));
    }
}
