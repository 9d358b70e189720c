// Reads the folder that --rules names.
#include "targets/amdgpu/language/language.h"
#include "utils/cli/call.h"

typedef VEC(Source) Sources;

// The folders of passes are read, and the folder itself.
static bool is_read(Text name)
{
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        Text rest = name;
        if (text_consume(&rest, rule_kinds[kind].folder) && !text_contains(rest, "/"))
            return true;
    }
    return false;
}

// A copy under a slightly wrong name would be tried first, and its deletions would not count.
static void note_near_name(Call *call, const char *path, Text name)
{
    Suggestion suggestion = {name};
    for (const Source *file = amdgpu_rule_files; file->name; file++)
        suggestion_offer(&suggestion, text_of(file->name));
    if (suggestion.best.size > 0 && suggestion.distance <= 1)
        diagnose(call->diagnostics, SEVERITY_WARNING,
                 "'%s' adds to the built-in rules; to replace some, name it '%.*s'", path,
                 TEXT_ARG(suggestion.best));
}

static bool read_rule_file(Call *call, Sources *files, const char *path, unsigned *count)
{
    Text name = text_of(path + strlen(call->rules_folder));
    text_consume(&name, "/");
    unsigned index = 0;
    while (amdgpu_rule_files[index].name && !text_is(name, amdgpu_rule_files[index].name))
        index++;
    if (!amdgpu_rule_files[index].name && !(text_ends_with(name, ".rules") && is_read(name))) {
        diagnose(call->diagnostics, SEVERITY_WARNING, "'%s' is not read, as %s", path,
                 text_ends_with(name, ".rules") ? "its folder is no pass's"
                                                : "its name does not end in '.rules'");
        return true;
    }
    if (!amdgpu_rule_files[index].name) {
        note_near_name(call, path, name);
        index = files->count;
        VEC_PUSH(call->arena, files, (Source){0});
    }
    ++*count;
    return file_read(call->arena, path, &files->items[index], call->diagnostics) &&
           check_encoding(&files->items[index], call->diagnostics);
}

static const Source *read_rule_folder(Call *call)
{
    Strings paths = {0};
    if (!folder_list(call->arena, call->rules_folder, "", &paths, call->diagnostics))
        return NULL;
    Sources files = {0};
    for (const Source *file = amdgpu_rule_files; file->name; file++)
        VEC_PUSH(call->arena, &files, *file);
    unsigned count = 0;
    for (uint32_t i = 0; i < paths.count; i++)
        if (!read_rule_file(call, &files, paths.items[i], &count))
            return NULL;
    VEC_PUSH(call->arena, &files, (Source){0});
    if (count == 0)
        diagnose(call->diagnostics, SEVERITY_ERROR, "'%s' holds no .rules file",
                 call->rules_folder);
    return count > 0 ? files.items : NULL;
}

static bool check_fixes(Call *call, Rulebook *book)
{
    KnownFaults faults = rulebook_faults(book);
    for (Text rest = text_of(call->options.fixes); rest.size > 0;) {
        Suggestion suggestion = {text_split(&rest, ',')};
        bool is_known = text_is(suggestion.word, "all");
        for (unsigned i = 0; i < faults.count; i++) {
            is_known |= text_equal(suggestion.word, faults.items[i].name);
            suggestion_offer(&suggestion, faults.items[i].name);
        }
        if (!is_known) {
            report_unknown(call->diagnostics, "fault", &suggestion);
            diagnose(call->diagnostics, SEVERITY_NOTE,
                     "'mirlab rules faults/llvm.rules' lists them");
            return false;
        }
    }
    return true;
}

const Source *call_rule_files(Call *call)
{
    const Source *files = call->rules_folder ? read_rule_folder(call) : amdgpu_rule_files;
    if (!files || (!call->rules_folder && !call->options.fixes))
        return files;
    Rulebook *book = rulebook_open(call->arena, &amdgpu_language, files, call->diagnostics);
    return book && rulebook_check_edited(book) && (!call->options.fixes || check_fixes(call, book))
               ? files
               : NULL;
}
