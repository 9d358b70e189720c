// Reads the files that a call names: MIR, dumps, or programs.
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/call.h"
#include "utils/inputs/dump.h"

#include <unistd.h>

bool call_names_files(const Call *call)
{
    if (call->operands.count == 0)
        return false;
    const char *word = call->operands.items[0];
    return !shared_opcode_named(text_of(word)) &&
           ((strpbrk(word, "./-") && !text_starts_with(text_of(word), "llvm.")) ||
            access(word, F_OK) == 0);
}

static const Source *from_dumps(Call *call, const Source *source)
{
    DumpLog log = dump_log_read(call->arena, source);
    if (log.dumps.count == 0)
        return source;
    if (dump_log_has_repeats(&log))
        diagnose(call->diagnostics, SEVERITY_NOTE,
                 "%s has %u dumps; taking the first of each function", source->name,
                 log.dumps.count);
    return first_dumps_as_mir(call->arena, &log);
}

const Source *call_read_source(Call *call, const Pipeline *pipeline, const char *path)
{
    if (!call->command->takes_only_mir && is_program_file(path))
        return program_as_mir(call->arena, path, &call->compilers, pipeline, call->diagnostics);
    Source *source = ARENA_NEW(call->arena, Source);
    return file_map(call->arena, path, source, call->diagnostics) ? source : NULL;
}

static const MirFile *with_named_function(Call *call, const MirFile *file)
{
    Suggestion suggestion = {text_of(call->function)};
    for (unsigned i = 0; i < file->functions.count; i++) {
        FunctionEntry *entry = &file->functions.items[i];
        if (entry->text.size == 0)
            continue;
        suggestion_offer(&suggestion, entry->name);
        if (text_is(entry->name, call->function)) {
            MirFile only = {file->source, file->module, {entry, 1}};
            return arena_copy(call->arena, &only, sizeof only);
        }
    }
    call->status = STATUS_WRONG_CALL;
    report_unknown(call->diagnostics, "function", &suggestion);
    return NULL;
}

const Job *call_job_of(Call *call, const Pipeline *pipeline, const Source *source)
{
    if (!source || !check_encoding(source, call->diagnostics))
        return NULL;
    if (!call->command->takes_only_mir)
        source = from_dumps(call, source);
    const MirFile *file = mir_file_read(call->arena, source, &amdgpu_target, call->diagnostics);
    if (file && call->function)
        file = with_named_function(call, file);
    return file ? job_create(call->arena, pipeline, file, call->diagnostics) : NULL;
}

const Job *call_read_job(Call *call, const Pipeline *pipeline, const char *path)
{
    return call_job_of(call, pipeline, call_read_source(call, pipeline, path));
}
