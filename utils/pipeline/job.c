// Prints a whole file: threads work on its functions, and their output streams out in order.
#include "mir/support/tasks.h"
#include "utils/pipeline/files.h"
#include "utils/pipeline/pipeline.h"

typedef struct {
    const Job *job;
    Worker *workers;
    Output output;
    size_t passed_bytes;
    unsigned error_count;
    bool is_stopped;
} Stream;

static void process_function(void *context, unsigned thread, size_t index, TaskOutput *output)
{
    const Stream *stream = context;
    const Pipeline *pipeline = stream->job->pipeline;
    Worker *worker = &stream->workers[thread];
    if (pipeline->print.brief && stream->job->file->functions.items[index].text.size == 0)
        return;
    Function *function = worker_process(worker, stream->job, index, &output->diagnostics);
    output->is_last = !function;
    if (function)
        put_function(&output->text, function, pipeline->print);
    arena_reset(&worker->arena);
}

static void write_function(void *context, size_t index, TaskOutput *output)
{
    Stream *stream = context;
    const MirFile *file = stream->job->file;
    source_pass_over(file->source, &stream->passed_bytes, file->functions.items[index].text.size);
    stream->error_count += output->diagnostics.error_count;
    stream->is_stopped = output->is_last;
    diagnostics_flush(&output->diagnostics);
    output->is_last |= !output_add(&stream->output, buffer_text(&output->text));
}

bool job_print(const Job *job, const Source *rule_files, unsigned threads, const char *path,
               Diagnostics *diagnostics)
{
    Arena arena = {0};
    Worker *workers = workers_create(&arena, rule_files, threads);
    Stream stream = {job, workers, output_to(path)};
    diagnostics_flush(diagnostics);
    put_ir_document(&stream.output.pending, &arena, job->file, job->subtarget.triple,
                    job->pipeline->print);
    tasks_run(
        &(Tasks){job->file->functions.count, threads, &stream, process_function, write_function});
    workers_release(workers, threads);
    arena_release(&arena);

    if (stream.is_stopped || (stream.error_count > 0 && !is_standard_stream(path))) {
        output_discard(&stream.output);
        return false;
    }
    return output_commit(&stream.output, diagnostics) && stream.error_count == 0;
}
