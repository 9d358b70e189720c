// Carries out a RUN line's call of llc.
#include "utils/checks/outputs.h"

#include "targets/amdgpu/amdgpu.h"
#include "utils/commands/commands.h"
#include "utils/process.h"

static const Job *create_job(Arena *arena, const MirFile *file, const RunLine *run,
                             Diagnostics *diagnostics)
{
    Call call = {.command = &llc_command,
                 .words = run->arguments,
                 .arena = arena,
                 .diagnostics = diagnostics};
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    if (!llc_parse(&call, pipeline, NULL) || !check_gpu(&pipeline->gpu, diagnostics))
        return NULL;
    if (call.rules_folder) {
        diagnose(diagnostics, SEVERITY_ERROR, "give --rules to update-checks, not to the RUN line");
        return NULL;
    }
    return job_create(arena, pipeline, file, diagnostics);
}

// The indented lines that follow a key's line.
static Text take_indented(Text *rest)
{
    const char *start = rest->data;
    while (rest->size > 0 && (*rest->data == ' ' || *rest->data == '\n'))
        text_split(rest, '\n');
    return text_between(start, rest->data);
}

static void split_output(Arena *arena, Text rest, Map *functions)
{
    Printed *printed = NULL;
    while (rest.size > 0) {
        Text line = text_split(&rest, '\n');
        if (text_consume(&line, "name:")) {
            line = text_trim(line);
            if (line.size > 2 && (*line.data == '\'' || *line.data == '"'))
                line = (Text){line.data + 1, line.size - 2};
            map_put(arena, functions, line, printed = ARENA_NEW(arena, Printed));
        } else if (printed && text_starts_with(line, "fixedStack:")) {
            printed->fixed_stack = take_indented(&rest);
        } else if (printed && text_starts_with(line, "body:")) {
            printed->body = take_indented(&rest);
        }
    }
}

static bool run_program(Producer *producer, Arena *arena, const char *path, const RunLine *run,
                        const char *program, Diagnostics *diagnostics)
{
    Strings words = {0};
    VEC_PUSH(arena, &words, program);
    for (uint32_t i = 0; i < run->arguments.count; i++)
        VEC_PUSH(arena, &words,
                 strcmp(run->arguments.items[i], "%s") == 0 ? path : run->arguments.items[i]);
    Text output;
    if (!process_run(arena, words, run->reads_standard_input ? path : NULL, &output, diagnostics))
        return false;
    split_output(arena, output, &producer->functions);
    return true;
}

bool producer_start(Producer *producer, Arena *arena, const MirFile *file, const RunLine *run,
                    const char *program, Diagnostics *diagnostics)
{
    if (program)
        return run_program(producer, arena, file->source->name, run, program, diagnostics);
    producer->job = create_job(arena, file, run, diagnostics);
    return producer->job != NULL;
}

static bool find_printed(const Producer *producer, Text name, Printed *printed,
                         Diagnostics *diagnostics)
{
    const Printed *found = map_get(&producer->functions, name);
    if (found)
        *printed = *found;
    else
        diagnose(diagnostics, SEVERITY_ERROR, "the output has no function '%.*s'", TEXT_ARG(name));
    return found != NULL;
}

bool producer_print(const Producer *producer, Worker *worker, const Document *document,
                    Buffer *scratch, Printed *printed, Diagnostics *diagnostics)
{
    const Job *job = producer->job;
    if (!job)
        return find_printed(producer, document->name, printed, diagnostics);
    Diagnostics own = {0}; // warnings are the test's business
    Function *function = worker_read(worker, job, document, &own);
    bool has_run =
        function && worker_run_passes(worker, job->pipeline, function) && own.error_count == 0;
    if (!has_run)
        diagnostics_append(diagnostics, &own);
    buffer_release(&own.text);
    if (!has_run)
        return false;

    scratch->size = 0;
    put_body(scratch, function, job->pipeline->print);
    size_t body_size = scratch->size;
    put_fixed_stack(scratch, function, job->pipeline->print);
    *printed = (Printed){{scratch->data, body_size},
                         {scratch->data + body_size, scratch->size - body_size}};
    text_split(&printed->fixed_stack, '\n');
    return true;
}
