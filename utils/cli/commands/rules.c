// mirlab rules: prints, exports or checks the rules of all passes.
#include "targets/amdgpu/language/language.h"
#include "utils/cli/commands/commands.h"
#include "utils/workbench/explain/describe.h"

#include <unistd.h>

static const char *path_in(Call *call, const char *folder, size_t file_index)
{
    return text_format(call->arena, "%s/%s", folder, amdgpu_rule_files[file_index].name).data;
}

// The files that the operands name, or all; `chosen` has an entry for each built-in one.
static bool choose_files(Call *call, bool *chosen, size_t count)
{
    for (size_t i = 0; i < count; i++)
        chosen[i] = call->operands.count == 0;
    for (unsigned k = 0; k < call->operands.count; k++) {
        Suggestion suggestion = {text_of(call->operands.items[k])};
        size_t i = 0;
        for (; i < count && !text_is(suggestion.word, amdgpu_rule_files[i].name); i++)
            suggestion_offer(&suggestion, text_of(amdgpu_rule_files[i].name));
        if (i == count)
            return report_unknown(call->diagnostics, "rule file", &suggestion);
        chosen[i] = true;
    }
    return true;
}

// Somebody's edits are never overwritten.
static bool export_files(Call *call, const Source *files, const bool *chosen, const char *folder)
{
    if (!folder_create(folder, call->diagnostics))
        return false;
    for (size_t i = 0; amdgpu_rule_files[i].name; i++) {
        const char *path = path_in(call, folder, i);
        Source old;
        if (chosen[i] && access(path, F_OK) == 0 &&
            !(file_read(call->arena, path, &old, call->diagnostics) &&
              text_equal(old.text, files[i].text))) {
            diagnose(call->diagnostics, SEVERITY_ERROR,
                     "'%s' exists and differs; nothing was written", path);
            return false;
        }
    }
    for (size_t i = 0; amdgpu_rule_files[i].name; i++) {
        const char *path = path_in(call, folder, i);
        Text inner = text_copy(call->arena, text_between(path, strrchr(path, '/')));
        if (chosen[i] && !(folder_create(inner.data, call->diagnostics) &&
                           file_write(path, files[i].text, call->diagnostics)))
            return false;
    }
    return true;
}

static bool print_files(Call *call, const Source *files, const bool *chosen)
{
    Output output = output_to(call->output);
    for (size_t i = 0; amdgpu_rule_files[i].name; i++) {
        if (!chosen[i])
            continue;
        if (call->operands.count != 1)
            put_format(&output.pending, "%s# ==> %s <==\n", output.pending.size > 0 ? "\n" : "",
                       files[i].name);
        put_text(&output.pending, files[i].text);
    }
    return output_commit(&output, call->diagnostics);
}

static bool list_rules(Call *call, Rulebook *book)
{
    Output output = output_to(call->output);
    for (RuleKind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        RuleOrigins lines = rulebook_lines(call->arena, book, kind);
        for (unsigned i = 0; i < lines.count; i++) {
            put_format(&output.pending, "%s\t", rule_kinds[kind].name);
            put_rule_place(&output.pending, lines.items[i]);
            put_char(&output.pending, '\t');
            put_rule_text(&output.pending, lines.items[i]);
            put_char(&output.pending, '\n');
        }
    }
    return output_commit(&output, call->diagnostics);
}

static bool check_files(Call *call, const Source *files, bool lists)
{
    Rulebook *book = rulebook_open(call->arena, &amdgpu_language, files, call->diagnostics);
    return book && rulebook_check(book) && (!lists || list_rules(call, book));
}

static Status run_rules(Call *call)
{
    const char *folder = NULL;
    bool only_checks = false;
    bool lists = false;
    const Option options[] = {
        {"export", "DIR", "write the files to this folder, to edit and use with --rules",
         .string = &folder},
        {"check", NULL, "print nothing, and exit with 1 if a rule is faulty", .flag = &only_checks},
        {"list", NULL, "print a line for each rule: its kind, its place and its text",
         .flag = &lists},
        {0},
    };
    if (!call_parse(call, options))
        return call->status;
    size_t count = 0;
    while (amdgpu_rule_files[count].name)
        count++;
    bool *chosen = ARENA_ARRAY(call->arena, bool, count);
    if (!choose_files(call, chosen, count))
        return STATUS_WRONG_CALL;

    const Source *files = call_rule_files(call);
    if (!files)
        return STATUS_FAILED;
    if (only_checks || lists)
        return check_files(call, files, lists) ? STATUS_OK : STATUS_FAILED;
    bool is_done =
        folder ? export_files(call, files, chosen, folder) : print_files(call, files, chosen);
    return is_done ? STATUS_OK : STATUS_FAILED;
}

const Command rules_command = {
    .name = "rules",
    .usage = "[--export DIR | --check | --list] [NAME.rules...]",
    .summary = "Prints the rules of all passes, or exports them for editing",
    .example = "mirlab rules --export my-rules",
    .run = run_rules,
};
