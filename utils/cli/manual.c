// The manual page and the shell completion.
#include "utils/cli/manual.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

static const char manual_start[] =
    ".TH MIRLAB 1 \"\" \"mirlab " MIRLAB_VERSION "\"\n"
    ".SH NAME\n"
    "mirlab \\- a GlobalISel legalization and MIR testing workbench for AMD GPUs\n"
    ".SH SYNOPSIS\n"
    ".B mirlab\nCOMMAND [OPTION...]\n.br\n"
    ".B mirlab\\-llc\n\\-run\\-pass=PASS [OPTION...] [FILE]\n"
    ".SH DESCRIPTION\n"
    "mirlab reads LLVM's MIR and gives the answers of llc 22, from rules that are plain text.\n"
    "Called as\n.B llc\nor\n.BR mirlab\\-llc ,\nit is\n.BR \"mirlab llc\" .\n"
    ".PP\n"
    "An option has one dash or two, and its value follows = or a space.\n"
    "A file named \\- is standard input or output.\n";

static const char manual_end[] =
    ".SH EXIT STATUS\n"
    "0 for success, 1 for refused input or a finding, and 2 for a wrong call\n"
    "(1 in\n.BR \"mirlab llc\" ).\n"
    ".SH SEE ALSO\n"
    ".BR llc (1),\n.BR FileCheck (1),\nand the guides in share/doc/mirlab.\n";

// Bash splits a word at '=', so the option may be one word back or two.
static const char completion_end[] =
    "    esac\n"
    "    if [ \"$COMP_CWORD\" = 1 ] && [ \"$command\" != llc ]; then\n"
    "        words=\"$commands --help --version\"\n"
    "    elif [[ $option == *-mcpu ]]; then\n"
    "        words=$gpus\n"
    "    elif [[ $word != -* ]]; then\n"
    "        words=\n"
    "    elif [[ $word != --* ]]; then\n"
    "        words=${words//--/-}\n"
    "    fi\n"
    "    local head=${word%\"${word##*,}\"}\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"$head\" -W \"$words\" -- \"${word##*,}\")\n"
    "}\n"
    "complete -o default -F _mirlab mirlab mirlab-llc\n";

static const char completion_start[] =
    "# Bash completion for mirlab.\n"
    "_mirlab() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]#=} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command=${COMP_WORDS[1]} words=\n"
    "    [ \"$option\" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    [[ $1 != *llc ]] || command=llc\n";

static void describe(Buffer *out, const Command *command, DescribeOptions put_options)
{
    Arena arena = {0};
    command->run(&(Call){command, .arena = &arena, .describe = put_options, .description = out});
    arena_release(&arena);
}

static void put_roff_line(Buffer *out, Text text)
{
    put_string(out, "\\&");
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'')
            put_string(out, "\\(aq");
        else if (text.data[i] == '-')
            put_string(out, "\\-");
        else
            put_char(out, text.data[i]);
    }
    put_char(out, '\n');
}

static void put_manual_options(Buffer *out, const Option *options)
{
    for (const Option *option = options; option->name; option++) {
        if (!option->help)
            continue;
        Buffer usage = {0};
        put_option_usage(&usage, option);
        put_string(out, ".TP\n.B\n");
        put_roff_line(out, buffer_text(&usage));
        put_roff_line(out, text_of(option->help));
        buffer_release(&usage);
    }
}

static void put_own_options(Buffer *out, const Option *own, const Option *shared)
{
    (void)shared;
    put_manual_options(out, own);
}

static void put_shared_options(Buffer *out, const Option *own, const Option *shared)
{
    (void)own;
    put_manual_options(out, shared);
}

void put_manual(Buffer *out, const Command *const *commands, size_t count)
{
    put_string(out, manual_start);
    put_string(out, ".SH COMMANDS\n");
    for (size_t i = 0; i < count; i++) {
        put_format(out, ".SS\nmirlab %s ", commands[i]->name);
        put_roff_line(out, text_of(commands[i]->usage));
        put_format(out, "%s:\n.IP\n.EX\n", commands[i]->summary);
        put_roff_line(out, text_of(commands[i]->example));
        put_string(out, ".EE\n");
        describe(out, commands[i], put_own_options);
    }
    put_string(out, ".SH OPTIONS OF ALL COMMANDS\n");
    describe(out, commands[0], put_shared_options);
    put_string(out, manual_end);
}

static void put_option_words(Buffer *out, const Option *own, const Option *shared)
{
    const Option *const lists[] = {own, shared};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const Option *option = lists[i]; option->name; option++)
            if (option->help)
                put_format(out, " --%s", option->name);
}

void put_bash_completion(Buffer *out, const Command *const *commands, size_t count)
{
    put_string(out, completion_start);
    put_string(out, "    local commands='");
    for (size_t i = 0; i < count; i++)
        put_format(out, " %s", commands[i]->name);
    put_string(out, "'\n    local gpus='");
    for (unsigned i = 1; i < amdgpu_processor_count; i++)
        put_format(out, " %s", amdgpu_processors[i].name);
    put_string(out, "'\n    case $command in\n");
    for (size_t i = 0; i < count; i++) {
        put_format(out, "    %s) words='", commands[i]->name);
        describe(out, commands[i], put_option_words);
        put_string(out, "' ;;\n");
    }
    put_string(out, completion_end);
}
