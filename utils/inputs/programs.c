#include "utils/inputs/programs.h"

#include "utils/pipeline/compiler.h"
#include "utils/pipeline/process.h"

#include <stdlib.h>
#include <unistd.h>

enum { OLDEST_VERSION = 22, NEWEST_VERSION = 40, VERSION_SECONDS = 20 };

bool is_program_file(const char *path)
{
    Text name = text_of(path);
    return text_ends_with(name, ".ll") || text_ends_with(name, ".bc") ||
           text_ends_with(name, ".cl");
}

// A link to mirlab may stand on the path under llc's name, but cannot read IR.
static const char *find_on_path(Arena *arena, const char *name)
{
    Text own = file_identity(arena, "/proc/self/exe");
    const char *folders = getenv("PATH");
    for (Text rest = text_of(folders ? folders : ""); rest.size > 0;) {
        Text folder = text_split(&rest, ':');
        const char *path = text_format(arena, "%.*s/%s", TEXT_ARG(folder), name).data;
        if (access(path, X_OK) == 0 && !text_equal(file_identity(arena, path), own))
            return path;
    }
    return NULL;
}

// 0 if it does not say.
static unsigned version_of(Arena *arena, const char *program)
{
    Diagnostics unwanted = {0};
    Text rest = process_run_limited(arena, (Strings){(const char *[]){program, "--version"}, 2},
                                    (Text){0}, (ProcessLimits){VERSION_SECONDS}, &unwanted)
                    .output;
    buffer_release(&unwanted.text);
    while (rest.size > 0 && !text_consume(&rest, "version "))
        text_split(&rest, ' ');
    uint64_t version = 0;
    text_to_unsigned(text_take_digits(&rest), &version);
    return (unsigned)version;
}

// The newest that is not past `*version`, which becomes its own. NULL if there is none.
static const char *find_newest(Arena *arena, const char *name, unsigned *version)
{
    unsigned limit = *version;
    const char *found = NULL;
    while (*version >= OLDEST_VERSION &&
           !(found = find_on_path(arena, text_format(arena, "%s-%u", name, *version).data)))
        --*version;
    const char *plain = *version < limit ? find_on_path(arena, name) : NULL;
    unsigned own = plain ? version_of(arena, plain) : 0;
    if (own <= *version || own > limit)
        return found;
    *version = own;
    return plain;
}

static bool report_missing(const char *name, const char *package, unsigned release,
                           Diagnostics *diagnostics)
{
    diagnose(diagnostics, SEVERITY_ERROR,
             "this file needs %s of LLVM %u%s, and none is on the path; install %s-%u, or name "
             "one with --%s",
             name, release ? release : OLDEST_VERSION, release ? "" : " or later", package,
             release ? release : OLDEST_VERSION, name);
    return false;
}

// llc cannot read the IR of a newer clang.
static bool find_compilers(Arena *arena, Compilers *compilers, bool needs_clang, unsigned release,
                           Diagnostics *diagnostics)
{
    unsigned version = release ? release : NEWEST_VERSION;
    if (!compilers->llc && (!(compilers->llc = find_newest(arena, "llc", &version)) ||
                            (release && version != release)))
        return report_missing("llc", "llvm", release, diagnostics);
    if (!needs_clang || compilers->clang)
        return true;
    unsigned own = version_of(arena, compilers->llc);
    version = own ? own : version;
    return (compilers->clang = find_newest(arena, "clang", &version)) ||
           report_missing("clang", "clang", 0, diagnostics);
}

static void add_words(Arena *arena, Strings *words, Text list)
{
    while (list.size > 0)
        add_option(arena, words, "", text_split(&list, ' '));
}

static Strings clang_arguments(Arena *arena, const char *program, const char *path,
                               const Pipeline *pipeline)
{
    const Gpu *gpu = &pipeline->gpu;
    Strings words = {0};
    VEC_PUSH(arena, &words, program);
    add_option(arena, &words,
               "--target=", gpu->triple.size > 0 ? gpu->triple : TEXT("amdgcn-amd-amdhsa"));
    add_option(arena, &words, "-mcpu=", gpu->processor);
    add_words(arena, &words,
              text_format(arena, "-O%u -nogpulib -emit-llvm -S -o -", pipeline->options.opt_level));
    add_option(arena, &words, *path == '-' || *path == '@' ? "./" : "", text_of(path));
    return words;
}

static Strings llc_arguments(Arena *arena, const char *program, Text ir, const Pipeline *pipeline)
{
    const Gpu *gpu = &pipeline->gpu;
    // Bitcode has its triple among its symbols, as plain text.
    bool names_triple = text_contains(ir, text_starts_with(ir, "BC") ? "amdgcn-" : "target triple");
    Strings words = {0};
    VEC_PUSH(arena, &words, program);
    add_option(arena, &words,
               "-mtriple=", gpu->triple.size > 0 || names_triple ? gpu->triple : TEXT("amdgcn"));
    add_option(arena, &words, "-mcpu=", gpu->processor);
    add_option(arena, &words, "-mattr=", gpu->features);
    add_words(arena, &words,
              text_format(arena, "-O%u -global-isel -stop-after=irtranslator -o -",
                          pipeline->options.opt_level));
    return words;
}

// In llc these would win over -mcpu.
static Text without_target_attributes(Arena *arena, Text rest)
{
    Buffer kept = {0};
    while (rest.size > 0) {
        if (text_consume(&rest, " \"target-cpu\"=\"") ||
            text_consume(&rest, " \"target-features\"=\"")) {
            text_split(&rest, '"');
            put_string(&kept, " \"any-target\"");
        } else {
            put_char(&kept, *rest.data);
            rest = (Text){rest.data + 1, rest.size - 1};
        }
    }
    return buffer_keep(arena, &kept);
}

static bool run_compiler(Arena *arena, Strings words, Text *text, Diagnostics *diagnostics)
{
    Buffer command = {0};
    put_command(&command, words);
    diagnose(diagnostics, SEVERITY_NOTE, "running %.*s", TEXT_ARG(buffer_text(&command)));
    buffer_release(&command);
    return process_run(arena, words, *text, 0, text, diagnostics);
}

const Source *program_as_mir(Arena *arena, const char *path, Compilers *compilers,
                             const Pipeline *pipeline, Diagnostics *diagnostics)
{
    Source *source = ARENA_NEW(arena, Source);
    Text *text = &source->text;
    bool needs_clang = text_ends_with(text_of(path), ".cl");
    if (!file_read(arena, path, source, diagnostics) ||
        !find_compilers(arena, compilers, needs_clang, pipeline->gpu.release, diagnostics))
        return NULL;
    if (needs_clang) {
        *text = (Text){0};
        if (!run_compiler(arena, clang_arguments(arena, compilers->clang, path, pipeline), text,
                          diagnostics))
            return NULL;
    }
    text_consume(text, BYTE_ORDER_MARK);
    if (pipeline->gpu.overrides_attributes && !text_ends_with(text_of(path), ".bc"))
        *text = without_target_attributes(arena, *text);
    source->is_derived = true;
    return run_compiler(arena, llc_arguments(arena, compilers->llc, *text, pipeline), text,
                        diagnostics)
               ? source
               : NULL;
}
