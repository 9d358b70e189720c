// Carries out a RUN line's call of llc.
#include "utils/checks/outputs.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/commands/commands.h"
#include "utils/pipeline/process.h"
#include "utils/workbench/judge/verdict.h"

static const Job *create_job(Arena *arena, const MirFile *file, const RunLine *run,
                             unsigned release, Diagnostics *diagnostics)
{
    Call call = {.command = &llc_command,
                 .words = run->arguments,
                 .release = release,
                 .arena = arena,
                 .diagnostics = diagnostics,
                 .is_run_line = true};
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    if (!llc_parse(&call, pipeline, NULL) || !check_gpu(&pipeline->gpu, diagnostics))
        return NULL;
    if (call.operands.count > 1) {
        diagnose(diagnostics, SEVERITY_ERROR, "llc takes one file, not '%s'",
                 strings_join(arena, call.operands, ' '));
        return NULL;
    }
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

// False if a function's document has no end.
static bool split_output(Arena *arena, Text rest, Map *functions)
{
    Printed *printed = NULL;
    while (rest.size > 0) {
        Text line = text_split(&rest, '\n');
        if (text_consume(&line, "name:")) {
            if (printed)
                return false;
            line = text_trim(line);
            if (line.size > 2 && (*line.data == '\'' || *line.data == '"'))
                line = (Text){line.data + 1, line.size - 2};
            map_put(arena, functions, line, printed = ARENA_NEW(arena, Printed));
        } else if (printed && text_starts_with(line, "fixedStack:")) {
            printed->fixed_stack = take_indented(&rest);
        } else if (printed && text_starts_with(line, "body:")) {
            printed->body = take_indented(&rest);
        } else if (text_is(line, "...")) {
            printed = NULL;
        }
    }
    return !printed;
}

static bool run_program(Producer *producer, Arena *arena, const MirFile *file, const RunLine *run,
                        const char *program, Diagnostics *diagnostics)
{
    const char *path = producer->has_no_file ? "-" : file->source->name;
    bool is_piped = run->reads_standard_input || producer->has_no_file;
    Strings words = {0};
    VEC_PUSH(arena, &words, program);
    for (uint32_t i = 0; i < run->arguments.count; i++)
        VEC_PUSH(arena, &words,
                 strcmp(run->arguments.items[i], "%s") == 0 ? path : run->arguments.items[i]);
    if (is_piped && !run->reads_standard_input)
        VEC_PUSH(arena, &words, "-x=mir");
    Text output;
    if (!process_run(arena, words, is_piped ? file->source->text : TEXT(""), producer->seconds,
                     &output, diagnostics))
        return false;
    if (!split_output(arena, output, &producer->functions)) {
        diagnose(diagnostics, SEVERITY_ERROR, "the output of '%s' is cut off inside a function",
                 program);
        return false;
    }
    if (!producer->verification)
        return true;

    Source *source = arena_copy(arena, &(Source){"<output>", output}, sizeof(Source));
    const MirFile *printed = mir_file_read(arena, source, &amdgpu_target, diagnostics);
    if (!printed ||
        !(producer->reference_job = create_job(arena, file, run, producer->release, diagnostics)))
        return false;
    Pipeline *none = arena_copy(arena, producer->reference_job->pipeline, sizeof(Pipeline));
    none->passes.count = 0;
    none->options.is_tolerant = true;
    producer->output_job = job_create(arena, none, printed, diagnostics);
    return producer->output_job != NULL;
}

bool producer_start(Producer *producer, Arena *arena, const MirFile *file, const RunLine *run,
                    const char *program, Diagnostics *diagnostics)
{
    if (program)
        return run_program(producer, arena, file, run, program, diagnostics);
    producer->job = producer->reference_job =
        create_job(arena, file, run, producer->release, diagnostics);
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

static bool keeps_meaning(const Producer *producer, Worker *worker, const Document *document,
                          const Function *after, Diagnostics *diagnostics)
{
    Trial trial = {worker, producer->reference_job, document, producer->verification->options,
                   .after_path = producer->job ? NULL : "-"};
    Diagnostics repeated = {0};
    Verdict verdict = trial_judge(&trial, after, &repeated);
    buffer_release(&repeated.text);
    producer->verification->counts[verdict.kind]++;
    if (verdict.kind != VERDICT_WRONG)
        return true;
    diagnose(diagnostics, SEVERITY_ERROR, "%s: the output changes the meaning of a function",
             document->source->name);
    put_verdict(&diagnostics->text, &trial, &verdict);
    return false;
}

static bool verify_printed(const Producer *producer, Worker *worker, const Document *document,
                           Diagnostics *diagnostics)
{
    const MirFile *file = producer->output_job->file;
    for (size_t i = 0; i < file->functions.count; i++) {
        if (!text_equal(file->functions.items[i].name, document->name))
            continue;
        const Function *after = worker_process(worker, producer->output_job, i, diagnostics);
        return after && keeps_meaning(producer, worker, document, after, diagnostics);
    }
    return true;
}

bool producer_print(const Producer *producer, Worker *worker, const Document *document,
                    Buffer *scratch, Printed *printed, Diagnostics *diagnostics)
{
    const Job *job = producer->job;
    if (!job)
        return find_printed(producer, document->name, printed, diagnostics) &&
               (!producer->verification || verify_printed(producer, worker, document, diagnostics));
    Diagnostics own = {0}; // shown only if the run fails
    Function *function = worker_read(worker, job, document, &own);
    bool has_run =
        function && worker_run_passes(worker, job->pipeline, function) && own.error_count == 0;
    if (!has_run)
        diagnostics_append(diagnostics, &own);
    buffer_release(&own.text);
    if (!has_run || (producer->verification &&
                     !keeps_meaning(producer, worker, document, function, diagnostics)))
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
