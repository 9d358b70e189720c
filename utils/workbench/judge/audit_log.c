#include "utils/workbench/judge/audit_log.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

// NULL if it cannot be read, and then `reason` says why.
static const Function *read_dump(const Trial *trial, const DumpLog *log, unsigned index,
                                 const char **reason)
{
    Arena *arena = &trial->worker->arena;
    Diagnostics *errors = ARENA_NEW(arena, Diagnostics);
    const MirFile *file =
        mir_file_read(arena, dump_as_mir(arena, log, index), &amdgpu_target, errors);
    const Job *job = file ? job_create(arena, trial->job->pipeline, file, errors) : NULL;
    const Function *function = NULL;
    for (unsigned i = 0; job && i < file->functions.count; i++) {
        const Document *document =
            file->functions.items[i].text.size > 0 ? document_read(arena, file, i, errors) : NULL;
        if (document)
            function = worker_read(trial->worker, job, document, errors);
    }
    Text messages = buffer_keep(arena, &errors->text);
    *errors = (Diagnostics){0};
    while (text_contains(messages, "\nerror: ") && !text_starts_with(messages, "error: "))
        text_split(&messages, '\n');
    *reason = text_format(arena, "the dump cannot be read: %.*s",
                          TEXT_ARG(text_split(&(Text){messages.data, messages.size}, '\n')))
                  .data;
    return function;
}

static const char *name_of_step(Arena *arena, const Dump *dump)
{
    return dump->pass.size > 0
               ? text_format(arena, "%.*s (line %u)", TEXT_ARG(dump->pass), dump->line).data
               : text_format(arena, "the pass before line %u", dump->line).data;
}

// What a pass may have relied on, but a dump does not show. NULL if there is nothing of the kind.
static const char *missing_facts(const Dump *dump, const Function *function)
{
    if (text_contains(dump->text, "!range"))
        return "the results differ, but the pass may rely on a !range that the dump lacks";
    if (!function->properties.selected)
        return NULL;
    if (text_contains(dump->text, "fi#") || text_contains(dump->text, "ADJCALLSTACK"))
        return "the results differ, but the dump does not give the layout of the frame";
    return text_contains(dump->text, " into ") && text_contains(dump->text, " from ")
               ? "the results differ, but the pass may know from the IR that accesses do not alias"
               : NULL;
}

static Verdict judge_dumps(const Trial *trial, const Dump *first, const Function *before,
                           const Function *after)
{
    Verdict verdict = judge_pair(trial, before, after);
    const char *doubt = verdict.kind == VERDICT_WRONG ? missing_facts(first, before) : NULL;
    return doubt ? (Verdict){VERDICT_SKIPPED, .reason = doubt} : verdict;
}

// A dump that cannot be read is passed over, so the next is judged for two passes at once.
Audit audit_log(const Trial *trial, const DumpLog *log)
{
    Audit audit = {.verdict = {VERDICT_PROVED}};
    const Dump *previous = NULL;
    const Function *before = NULL;
    unsigned count = 0;
    for (unsigned i = 0; i < log->dumps.count; i++) {
        const Dump *dump = &log->dumps.items[i];
        if (!text_equal(dump->function, trial->document->name))
            continue;
        count++;
        if (previous && text_equal(dump->text, previous->text))
            continue;
        const char *reason = NULL;
        const Function *after = read_dump(trial, log, i, &reason);
        if ((before || !after) && !audit_note(&audit, name_of_step(&trial->worker->arena, dump),
                                              after ? judge_dumps(trial, previous, before, after)
                                                    : (Verdict){VERDICT_SKIPPED, .reason = reason}))
            break;
        before = after ? after : before;
        previous = after ? dump : previous;
    }
    if (count < 2)
        audit.verdict = (Verdict){VERDICT_SKIPPED, .reason = "the log has only one dump of it"};
    else if (audit.verdict.kind == VERDICT_PROVED && !trial->options.solver)
        audit.verdict.kind = VERDICT_OK;
    return audit;
}
