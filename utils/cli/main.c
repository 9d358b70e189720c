// Finds the command that the call names.
#include "utils/cli/commands/commands.h"
#include "utils/cli/manual.h"
#include "utils/pipeline/temporaries.h"

#include <malloc.h>
#include <signal.h>

enum { HEAP_STEP_BYTES = 2 << 20 };

static const Command *const commands[] = {
    &llc_command,    &legalize_command,      &explain_command,  &compare_command,
    &rules_command,  &update_checks_command, &new_test_command, &encode_command,
    &run_command,    &check_command,         &audit_command,    &sweep_command,
    &reduce_command, &hunt_command,          &generate_command,
};

static void put_overview(Buffer *out)
{
    put_string(out,
               "usage: mirlab COMMAND [OPTION...]\n\n"
               "A GlobalISel legalization and MIR testing workbench for AMD GPUs.\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        put_format(out, "  %-15s%s\n", commands[i]->name, commands[i]->summary);
    put_string(out, "\n'mirlab COMMAND --help' shows a command's options and an example.\n");
}

static Status answer_without_command(Text word, Diagnostics *diagnostics)
{
    Output output = output_to(NULL);
    if (text_is(word, "--version") || text_is(word, "-version")) {
        put_string(&output.pending, "mirlab " MIRLAB_VERSION "\n");
    } else if (text_is(word, "--help") || text_is(word, "-help") || text_is(word, "-h") ||
               text_is(word, "help")) {
        put_overview(&output.pending);
    } else if (text_is(word, "--manual")) {
        put_manual(&output.pending, commands, COUNT_OF(commands));
    } else if (text_is(word, "--bash-completion")) {
        put_bash_completion(&output.pending, commands, COUNT_OF(commands));
    } else {
        Suggestion suggestion = {word};
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            suggestion_offer(&suggestion, text_of(commands[i]->name));
        if (word.size > 0)
            report_unknown(diagnostics, "command", &suggestion);
        if (suggestion.best.size == 0)
            put_overview(&diagnostics->text);
        return STATUS_WRONG_CALL;
    }
    return output_commit(&output, diagnostics) ? STATUS_OK : STATUS_FAILED;
}

static bool is_called_as_llc(const char *program, unsigned *release)
{
    const char *slash = strrchr(program, '/');
    Text name = text_of(slash ? slash + 1 : program);
    *release = text_is(name, "llc-23") ? 23 : 0;
    return *release || text_is(name, "llc") || text_is(name, "mirlab-llc");
}

static Status dispatch(Call *call, const char *program)
{
    if (is_called_as_llc(program, &call->release))
        return (call->command = &llc_command)->run(call);
    Text word = text_of(call->words.count > 0 ? call->words.items[0] : "");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!text_is(word, commands[i]->name))
            continue;
        call->words.items++;
        call->words.count--;
        return (call->command = commands[i])->run(call);
    }
    return answer_without_command(word, call->diagnostics);
}

int main(int argc, const char **argv)
{
    // A closed pipe and a limit on file size are errors like any other.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    remove_temporaries_on_signals();
    // Taking memory from the system and giving it back in small steps would slow a short run.
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    Call call = {
        .words = {argv + 1, (uint32_t)argc - 1}, .arena = &arena, .diagnostics = &diagnostics};
    Status status = dispatch(&call, argv[0]);
    diagnostics_flush(&diagnostics);
    buffer_release(&diagnostics.text);
    arena_release(&arena);
    return (int)status;
}
