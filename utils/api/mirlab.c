// The C interface, on top of a pipeline and one worker.
#pragma GCC visibility push(default)
#include "utils/api/mirlab.h"
#pragma GCC visibility pop

#include "mir/core/type_spelling.h"
#include "targets/amdgpu/language/language.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/cli/call.h"
#include "utils/workbench/explain/describe.h"
#include "utils/workbench/samples/sample.h"

#include <locale.h>
#include <stdlib.h>

struct mirlab_context {
    Pipeline pipeline; // without passes
    Worker worker;     // its arena holds the file and its functions
    const Job *job;    // NULL while there is no file
    VEC(Function *) functions;
    Diagnostics diagnostics;
    Buffer result;
    Arena scratch;         // for one call
    locale_t plain_locale; // MIR has a decimal point in any locale
    locale_t host_locale;  // of the calling thread
};

static void begin_call(mirlab_context *context)
{
    context->diagnostics.text.size = 0;
    context->diagnostics.error_count = 0;
    context->result.size = 0;
    arena_reset(&context->scratch);
    context->host_locale = uselocale(context->plain_locale);
}

// True if there was no error.
static bool end_call(mirlab_context *context)
{
    uselocale(context->host_locale);
    put_char(&context->diagnostics.text, '\0');
    return context->diagnostics.error_count == 0;
}

static Text copy_of(Arena *arena, const char *string)
{
    return text_copy(arena, text_of(string ? string : ""));
}

static const char *take_result(mirlab_context *context)
{
    Text result = text_copy(&context->scratch, buffer_text(&context->result));
    context->result.size = 0;
    return result.data;
}

static bool has_file(mirlab_context *context)
{
    if (!context->job)
        diagnose(&context->diagnostics, SEVERITY_ERROR, "no file has been parsed");
    return context->job != NULL;
}

const char *mirlab_version(void)
{
    return MIRLAB_VERSION;
}

mirlab_context *mirlab_create(void)
{
    mirlab_context *context = heap_resize(NULL, sizeof *context);
    *context = (mirlab_context){
        .pipeline = {.options = DEFAULT_CODEGEN_OPTIONS, .on_failure = ON_FAILURE_EXPLAIN},
        .worker = {amdgpu_rule_files},
        .plain_locale = newlocale(LC_ALL_MASK, "C", NULL),
    };
    begin_call(context);
    end_call(context);
    return context;
}

void mirlab_destroy(mirlab_context *context)
{
    if (!context)
        return;
    worker_release(&context->worker);
    buffer_release(&context->diagnostics.text);
    buffer_release(&context->result);
    arena_release(&context->scratch);
    freelocale(context->plain_locale);
    free(context);
}

const char *mirlab_messages(const mirlab_context *context)
{
    return context->diagnostics.text.data;
}

bool mirlab_set_gpu(mirlab_context *context, const char *processor, const char *triple,
                    const char *features)
{
    Arena *arena = &context->worker.lasting;
    Text name = copy_of(arena, processor);
    Gpu gpu = {name.data,
               name,
               copy_of(arena, triple),
               copy_of(arena, features),
               name.size > 0,
               context->pipeline.gpu.release};
    begin_call(context);
    if (check_gpu(&gpu, &context->diagnostics))
        context->pipeline.gpu = gpu;
    return end_call(context);
}

bool mirlab_set_release(mirlab_context *context, unsigned release)
{
    begin_call(context);
    if (release == 0 || (release >= FIRST_RELEASE && release <= LATEST_RELEASE))
        context->pipeline.gpu.release = release;
    else
        diagnose(&context->diagnostics, SEVERITY_ERROR, "mirlab has LLVM %d to %d, not %u",
                 FIRST_RELEASE, LATEST_RELEASE, release);
    return end_call(context);
}

static const Job *read_file(mirlab_context *context, const char *name, Text text)
{
    Arena *arena = &context->worker.arena;
    Source *source = ARENA_NEW(arena, Source);
    *source = (Source){copy_of(arena, name).data, text_copy(arena, text)};
    const Pipeline *pipeline = arena_copy(arena, &context->pipeline, sizeof *pipeline);
    const MirFile *file = mir_file_read(arena, source, &amdgpu_target, &context->diagnostics);
    const Job *job = file ? job_create(arena, pipeline, file, &context->diagnostics) : NULL;
    for (size_t i = 0; job && i < file->functions.count; i++) {
        Function *function = worker_process(&context->worker, job, i, &context->diagnostics);
        if (!function)
            return NULL;
        VEC_PUSH(arena, &context->functions, function);
    }
    return job;
}

bool mirlab_parse(mirlab_context *context, const char *name, const char *text, size_t size)
{
    arena_reset(&context->worker.arena);
    context->functions.count = context->functions.capacity = 0;
    begin_call(context);
    context->job = read_file(context, name, (Text){text, size});
    return end_call(context);
}

static bool add_passes(mirlab_context *context, Pipeline *pipeline, Text names)
{
    while (names.size > 0) {
        Text name = text_copy(&context->scratch, text_split(&names, ','));
        if (!pipeline_add_pass(&context->scratch, pipeline, name.data, &context->diagnostics))
            return false;
    }
    return true;
}

bool mirlab_run_passes(mirlab_context *context, const char *passes)
{
    begin_call(context);
    Pipeline pipeline = context->pipeline;
    if (has_file(context) && add_passes(context, &pipeline, text_of(passes)))
        for (uint32_t i = 0; i < context->functions.count; i++)
            worker_run_passes(&context->worker, &pipeline, context->functions.items[i]);
    return end_call(context);
}

const char *mirlab_print(mirlab_context *context, mirlab_style style)
{
    begin_call(context);
    if (has_file(context)) {
        const Job *job = context->job;
        PrintOptions options = {.brief = style == MIRLAB_PRINT_BRIEF};
        put_ir_document(&context->result, &context->scratch, job->file, job->subtarget.triple,
                        options);
        for (uint32_t i = 0; i < context->functions.count; i++)
            if (!options.brief || job->file->functions.items[i].text.size > 0)
                put_function(&context->result, context->functions.items[i], options);
        put_char(&context->result, '\0');
    }
    return end_call(context) ? context->result.data : NULL;
}

static Type read_type(Text word, Diagnostics *diagnostics)
{
    Type type = type_from_spelling(&amdgpu_target, text_trim(word));
    if (!type_is_valid(type))
        diagnose(diagnostics, SEVERITY_ERROR, "'%.*s' is no type", TEXT_ARG(word));
    return type;
}

static bool read_query(const mirlab_query *query, Sample *sample, Diagnostics *diagnostics)
{
    *sample = (Sample){shared_opcode_named(text_of(query->opcode)), .align = query->align};
    if (!opcode_needs_legalizing(sample->opcode)) {
        diagnose(diagnostics, SEVERITY_ERROR, "'%s' is no opcode with rules", query->opcode);
        return false;
    }
    unsigned most = opcode_type_count(&shared_opcodes[sample->opcode]);
    unsigned count = 0;
    Text rest = text_of(query->types);
    while (rest.size > 0 && count < most)
        sample->types[count++] = read_type(text_split(&rest, ','), diagnostics);
    if (query->memory_type)
        sample->memory_type = read_type(text_of(query->memory_type), diagnostics);
    if (diagnostics->error_count > 0)
        return false;
    if (rest.size > 0 || (count < most && (count == 0 || !sample_complete(sample, count))))
        diagnose(diagnostics, SEVERITY_ERROR, "%s takes %u type%s", query->opcode, most,
                 most == 1 ? "" : "s");
    if (query->align & (query->align - 1))
        diagnose(diagnostics, SEVERITY_ERROR, "an alignment is a power of two");
    return diagnostics->error_count == 0;
}

bool mirlab_decide(mirlab_context *context, const mirlab_query *query, mirlab_decision *decision)
{
    begin_call(context);
    Sample sample;
    Subtarget subtarget;
    if (!read_query(query, &sample, &context->diagnostics) ||
        !gpu_subtarget(&context->pipeline.gpu, &subtarget, &context->diagnostics))
        return end_call(context);
    for (unsigned i = 0; subtarget.release < 23 && i < MAX_TYPE_INDICES; i++)
        sample.types[i] = type_with_kind(sample.types[i], TYPE_ANY);
    Query asked = sample_query(&sample);
    RuleContext rule_context = {&subtarget, &context->pipeline.options};
    Decision answer = rulebook_decide(worker_rules(&context->worker), &rule_context, &asked);
    *decision = (mirlab_decision){action_name(answer.action), answer.type_index};
    if (action_retypes(answer.action))
        put_short_type(&context->result, answer.type);
    decision->type = take_result(context);
    put_rule_place(&context->result, answer.origin);
    decision->rule = take_result(context);
    return end_call(context);
}
