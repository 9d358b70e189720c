// mirlab encode: takes MIR at any stage to machine code.
#include "targets/amdgpu/subtarget/function_info.h"
#include "utils/cli/commands/commands.h"
#include "utils/pipeline/encoding.h"

typedef enum { FORMAT_LISTING, FORMAT_ASM, FORMAT_MIR, FORMAT_OBJ, FORMAT_COUNT } Format;

static const char *const format_names[FORMAT_COUNT] = {"listing", "asm", "mir", "obj"};

typedef struct {
    Format format;
    const Job *job;
    Worker worker;
    Output output;
    ObjectFile object;
    uint64_t section_size;
} Encoder;

static bool choose_format(Call *call, const char *name, Format *format)
{
    Suggestion suggestion = {text_of(name)};
    for (*format = 0; *format < FORMAT_COUNT; (*format)++) {
        if (strcmp(name, format_names[*format]) == 0)
            return true;
        suggestion_offer(&suggestion, text_of(format_names[*format]));
    }
    return report_unknown(call->diagnostics, "format", &suggestion);
}

static void add_function(Encoder *encoder, Arena *arena, const MachineCode *code)
{
    Buffer *out = &encoder->output.pending;
    const Function *function = code->function;
    if (encoder->format == FORMAT_LISTING)
        put_listing(out, code);
    else if (encoder->format == FORMAT_ASM)
        put_assembly(out, code);
    else if (encoder->format == FORMAT_MIR)
        put_function(out, function, encoder->job->pipeline->print);
    else if (encoder->object.symbols.count == 0)
        encoder->object =
            amdgpu_object(arena, function->subtarget, amdgpu_code_object_version(function));
    if (encoder->format == FORMAT_OBJ)
        amdgpu_add_to_object(&encoder->object, code);
    encoder->section_size = code->start + code->size.bytes;
}

// A block's padding depends on all the code before it, so functions are encoded on one thread.
static void encode_functions(Encoder *encoder, Call *call)
{
    const MirFile *file = encoder->job->file;
    for (size_t i = 0; i < file->functions.count; i++) {
        MachineCode code;
        if (file->functions.items[i].text.size > 0 &&
            worker_encode(&encoder->worker, encoder->job, i, encoder->section_size, &code,
                          call->diagnostics))
            add_function(encoder, call->arena, &code);
        diagnostics_flush(call->diagnostics);
        arena_reset(&encoder->worker.arena);
    }
}

// Text on standard output keeps the functions that did encode; a file is written whole or not at
// all.
static Status encode_file(Encoder *encoder, Call *call)
{
    const Job *job = encoder->job;
    encoder->output = output_to(call->output);
    encoder->object = amdgpu_object(call->arena, &job->subtarget, 6);
    if (encoder->format == FORMAT_MIR)
        put_ir_document(&encoder->output.pending, call->arena, job->file, job->subtarget.triple,
                        job->pipeline->print);
    encode_functions(encoder, call);
    if (encoder->format == FORMAT_OBJ)
        put_object(&encoder->output.pending, &encoder->object);
    buffer_release(&encoder->object.code);
    worker_release(&encoder->worker);

    bool has_errors = call->diagnostics->error_count > 0;
    if (has_errors && (encoder->format == FORMAT_OBJ || !is_standard_stream(call->output))) {
        output_discard(&encoder->output);
        return STATUS_FAILED;
    }
    return output_commit(&encoder->output, call->diagnostics) && !has_errors ? STATUS_OK
                                                                             : STATUS_FAILED;
}

static Status run_encode(Call *call)
{
    const char *format = format_names[FORMAT_LISTING];
    const Option options[] = {
        {"format", "FORMAT", "listing (the default), asm, mir or obj", .string = &format},
        PIPELINE_OPTION(call),
        {NULL},
    };
    Pipeline pipeline = {.on_failure = ON_FAILURE_EXPLAIN, .warns_of_faults = true};
    Encoder encoder = {0};
    if (!call_parse(call, options) || !call_gpu(call, &pipeline.gpu) ||
        !call_passes_until(call, "instruction-select", &pipeline))
        return call->status;
    if (!choose_format(call, format, &encoder.format))
        return STATUS_WRONG_CALL;
    if (call->operands.count != 1)
        return call_refuse(call, "name one MIR file, or - for standard input");
    pipeline.options = call->options;
    encoder.worker.rule_files = call_rule_files(call);
    encoder.job =
        encoder.worker.rule_files ? call_read_job(call, &pipeline, call->operands.items[0]) : NULL;
    return encoder.job ? encode_file(&encoder, call) : STATUS_FAILED;
}

const Command encode_command = {
    .name = "encode",
    .usage = "-mcpu=GPU [OPTION...] FILE",
    .summary = "Runs the passes that a file still lacks, and gives machine code",
    .example = "mirlab encode -mcpu=gfx9 --format=asm test.mir",
    .run = run_encode,
};
