// One call of a command, and the options that all commands share.
#pragma once

#include "utils/cli/options.h"
#include "utils/inputs/programs.h"

typedef enum { STATUS_OK, STATUS_FAILED, STATUS_WRONG_CALL } Status;

typedef struct Call Call;

typedef void (*DescribeOptions)(Buffer *out, const Option *own, const Option *shared);

typedef struct {
    const char *name;
    const char *usage; // what follows the name
    const char *summary;
    const char *example;
    Status (*run)(Call *call);
    bool is_tolerant;    // it judges what other compilers wrote, which may be newer than mirlab
    bool takes_only_mir; // no dumps and no programs
} Command;

struct Call {
    const Command *command;
    Strings words; // after the command's name
    Arena *arena;
    Diagnostics *diagnostics; // printed when the command returns
    DescribeOptions describe; // if set, call_parse only lists the options in `description`
    Buffer *description;
    bool is_run_line; // the words come from a test, not from the user

    // The rest is set by call_parse.
    Status status; // to return if that fails
    Strings operands;
    const char *triple; // NULL, like the other strings, where the option is absent
    unsigned release;   // 0 where --llvm is absent
    Strings processors;
    Strings features;
    CodegenOptions options;
    const char *output;
    unsigned threads; // 0 for as many as suit the work
    const char *rules_folder;
    const char *function;
    Compilers compilers;
    const char *pipeline; // "plain" or "llc"
    BankSelector bank_selector;
};

// For the commands that use call_passes_until.
#define PIPELINE_OPTION(call)                                                                    \
    {                                                                                            \
        "pipeline", "KIND", "llc: all of llc's passes that the file lacks; plain: no combiners", \
            .string = &(call)->pipeline                                                          \
    }

typedef VEC(Gpu) GpuList;

// clang-format off
#define ONLY_OPTION(trace)                                                                         \
    {"only", "LINE|%REG|OPCODE", "trace just that instruction, and what it becomes",               \
     .string = &(trace)->only}
// clang-format on

// False after an error or the help; the command then returns `call->status`. `own` may be NULL.
bool call_parse(Call *call, const Option *own);
// Reports the error, and points to the help.
Status call_refuse(Call *call, const char *format, ...) PRINTF_LIKE(2);

// Reports an unknown processor or feature, of which llc only warns.
bool check_gpu(const Gpu *gpu, Diagnostics *diagnostics);
// The columns of -mcpu, with aliases resolved; one default GPU where there is none.
bool call_gpus(Call *call, GpuList *gpus);
// The same, where only one is allowed.
bool call_gpu(Call *call, Gpu *gpu);
// For work without a file.
unsigned call_release(const Call *call);
// Both report a word that they cannot parse, and set the status.
bool call_opcode(Call *call, const char *word, Opcode *opcode);
bool call_type(Call *call, Text word, Type *type);
// Adds the passes of --pipeline, up to the named one. NULL stands for the legalizer, or for
// selection with --pipeline=llc. False after an error.
bool call_passes_until(Call *call, const char *last_pass, Pipeline *pipeline);
// The same, where the last pass may also be `encode`.
bool call_passes_or_encoding_until(Call *call, const char *last_pass, Pipeline *pipeline);
// The built-in rule files, with those of --rules in their place or after them, and checked. It
// checks the names of --fix too. NULL after an error.
const Source *call_rule_files(Call *call);
// How many threads to use for this much input.
unsigned call_threads(const Call *call, size_t input_bytes);
// These three give NULL after an error. A program is compiled for the pipeline's GPU.
const Source *call_read_source(Call *call, const Pipeline *pipeline, const char *path);
// It takes MIR or dumps, and keeps to --function. `source` may be NULL.
const Job *call_job_of(Call *call, const Pipeline *pipeline, const Source *source);
const Job *call_read_job(Call *call, const Pipeline *pipeline, const char *path);
// Is the first operand a file, rather than an opcode or an intrinsic?
bool call_names_files(const Call *call);
// Runs the pipeline on the call's one file, or standard input, and prints to its output.
Status call_run_pipeline(Call *call, const Pipeline *pipeline);
