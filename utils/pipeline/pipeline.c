// Takes one function from its document through the passes.
#include "utils/pipeline/pipeline.h"

#include "mir/verify/verify.h"
#include "targets/amdgpu/language/language.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/workbench/explain/describe.h"

#include <stdio.h>
#include <stdlib.h>

// Names a file that gets the place of each rule that fires, for measuring what tests cover.
#define FIRED_RULES_VARIABLE "MIRLAB_FIRED_RULES"

// The subtarget that a function's attributes choose, and what resolving it had to say.
typedef struct {
    Subtarget subtarget;
    Text warnings;
} ChosenSubtarget;

bool check_triple(Text triple, Diagnostics *diagnostics)
{
    if (triple.size == 0 || amdgpu_triple_release(triple))
        return true;
    diagnose(diagnostics, SEVERITY_ERROR,
             text_starts_with(triple, "amdgpu")
                 ? "the triple '%.*s' names no GPU that mirlab has"
                 : "the target is '%.*s', but mirlab has only amdgcn",
             TEXT_ARG(triple));
    return false;
}

static bool suits_triple(const Gpu *gpu, Text triple, Diagnostics *diagnostics)
{
    if (gpu->overrides_attributes)
        return true;
    if (gpu->release && gpu->release < amdgpu_triple_release(triple))
        diagnose(diagnostics, SEVERITY_ERROR, "LLVM %u does not have the triple '%.*s'",
                 gpu->release, TEXT_ARG(triple));
    else if (!amdgpu_triple_allows(triple, gpu->processor))
        diagnose(diagnostics, SEVERITY_ERROR, "the triple '%.*s' does not allow the GPU '%.*s'",
                 TEXT_ARG(triple), TEXT_ARG(gpu->processor));
    else
        return true;
    return false;
}

bool gpu_subtarget(const Gpu *gpu, Subtarget *subtarget, Diagnostics *diagnostics)
{
    Text triple = gpu->triple.size > 0 ? gpu->triple : TEXT("amdgcn");
    if (!check_triple(triple, diagnostics) || !suits_triple(gpu, triple, diagnostics) ||
        !amdgpu_resolve_subtarget(subtarget, triple, gpu->processor, gpu->features, diagnostics))
        return false;
    amdgpu_set_release(subtarget, gpu->release ? gpu->release : amdgpu_triple_release(triple));
    return true;
}

static void note_overridden_processor(const Gpu *gpu, const MirFile *file, Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < file->functions.count; i++) {
        Text own;
        if (ir_attribute(file->functions.items[i].ir, "target-cpu", &own) &&
            !text_equal(own, gpu->processor)) {
            diagnose(diagnostics, SEVERITY_NOTE, "-mcpu=%s overrides \"target-cpu\"=\"%.*s\" in %s",
                     gpu->label, TEXT_ARG(own), file->source->name);
            return;
        }
    }
}

static bool check_bank_pass(const Job *job, Diagnostics *diagnostics)
{
    const Pass *pass = job->pipeline->named_bank_pass;
    if (!pass || pass->bank_selector == pipeline_bank_selector(job->pipeline, &job->subtarget))
        return true;
    diagnose(diagnostics, SEVERITY_ERROR,
             "'%s' is in the pipeline only with -new-reg-bank-select=%d", pass->name,
             pass->bank_selector == BANK_SELECTOR_UNIFORM);
    return false;
}

const Job *job_create(Arena *arena, const Pipeline *pipeline, const MirFile *file,
                      Diagnostics *diagnostics)
{
    Job *job = ARENA_NEW(arena, Job);
    *job = (Job){pipeline, file, module_with_options(arena, file->module, pipeline->options)};
    Gpu gpu = pipeline->gpu;
    if (gpu.triple.size == 0)
        gpu.triple = module_triple(file->module);
    if (!gpu.release && (amdgpu_triple_release(module_triple(file->module)) > FIRST_RELEASE ||
                         release_of_file(file) > FIRST_RELEASE))
        gpu.release = LATEST_RELEASE;
    if (gpu.overrides_attributes)
        note_overridden_processor(&gpu, file, diagnostics);
    return gpu_subtarget(&gpu, &job->subtarget, diagnostics) && check_bank_pass(job, diagnostics)
               ? job
               : NULL;
}

// The key is the release, the triple, the processor and the features, with line ends between them.
static const ChosenSubtarget *resolve_once(Worker *worker, Text key, unsigned release)
{
    ChosenSubtarget *chosen = map_get(&worker->subtargets, key);
    if (chosen)
        return chosen;
    chosen = ARENA_NEW(&worker->lasting, ChosenSubtarget);
    Text rest = text_copy(&worker->lasting, key);
    map_put(&worker->lasting, &worker->subtargets, rest, chosen);
    text_split(&rest, '\n');
    Text triple = text_split(&rest, '\n');
    Text processor = text_split(&rest, '\n');
    Diagnostics warnings = {0};
    amdgpu_resolve_subtarget(&chosen->subtarget, triple, processor, rest, &warnings);
    amdgpu_set_release(&chosen->subtarget, release);
    chosen->warnings = buffer_keep(&worker->lasting, &warnings.text);
    return chosen;
}

// As in llc, a function's processor wins over the call's, and the call's features over the
// function's.
static const Subtarget *choose_subtarget(Worker *worker, const Job *job, const IrValue *ir,
                                         Diagnostics *diagnostics)
{
    const Gpu *gpu = &job->pipeline->gpu;
    Text processor = gpu->processor;
    Text features = {0};
    ir_attribute(ir, "target-cpu", &processor);
    ir_attribute(ir, "target-features", &features);
    if (gpu->overrides_attributes || (text_equal(processor, gpu->processor) && features.size == 0))
        return &job->subtarget;
    Buffer key = {0};
    put_format(&key, "%u\n%.*s\n%.*s\n%.*s%s%.*s", job->subtarget.release,
               TEXT_ARG(job->subtarget.triple), TEXT_ARG(processor), TEXT_ARG(features),
               features.size && gpu->features.size ? "," : "", TEXT_ARG(gpu->features));
    const ChosenSubtarget *chosen = resolve_once(worker, buffer_text(&key), job->subtarget.release);
    buffer_release(&key);
    put_text(&diagnostics->text, chosen->warnings);
    return &chosen->subtarget;
}

// One write, so that the lines of several processes do not mix.
static void record_firing(RuleOrigin origin)
{
    Buffer line = {0};
    put_rule_place(&line, origin);
    put_char(&line, '\n');
    FILE *log = fopen(getenv(FIRED_RULES_VARIABLE), "a");
    if (log) {
        fwrite(line.data, 1, line.size, log);
        fclose(log);
    }
    buffer_release(&line);
}

Rulebook *worker_rules(Worker *worker)
{
    if (worker->rules)
        return worker->rules;
    worker->rules =
        rulebook_open(&worker->lasting, &amdgpu_language, worker->rule_files, &worker->rule_faults);
    if (worker->rules && getenv(FIRED_RULES_VARIABLE))
        rulebook_watch_firing(worker->rules, record_firing);
    return worker->rules;
}

Function *worker_read(Worker *worker, const Job *job, const Document *document,
                      Diagnostics *diagnostics)
{
    const Subtarget *subtarget = choose_subtarget(worker, job, document->ir, diagnostics);
    Function *function =
        function_read(&worker->arena, document, job->module, subtarget, diagnostics);
    return function && verify_function(function, function->diagnostics) ? function : NULL;
}

Function *worker_read_at(Worker *worker, const Job *job, size_t index, Diagnostics *diagnostics)
{
    const Document *document = document_read(&worker->arena, job->file, index, diagnostics);
    return document ? worker_read(worker, job, document, diagnostics) : NULL;
}

static void put_failure(Buffer *out, const Function *function, PassFailure failure,
                        bool names_function)
{
    put_string(out, failure.reason);
    if (failure.instr) {
        put_string(out, ": ");
        size_t start = out->size;
        put_instr_standalone(out, failure.instr);
        buffer_abridge(out, start);
    }
    if (names_function)
        put_format(out, " (in function: %.*s)", TEXT_ARG(function->name));
    put_char(out, '\n');
}

static void report_failure(const Pipeline *pipeline, const Pass *pass, const Function *function,
                           PassFailure failure)
{
    Diagnostics *diagnostics = function->diagnostics;
    Buffer *out = &diagnostics->text;
    if (failure.is_reported)
        return;
    if (pipeline->on_failure == ON_FAILURE_ABORT) {
        put_string(out, "LLVM ERROR: ");
        put_failure(out, function, failure, true);
        diagnostics->error_count++;
    } else if (pipeline->on_failure == ON_FAILURE_EXPLAIN) {
        Buffer message = {0};
        put_failure(&message, function, failure, true);
        diagnose_at(diagnostics, SEVERITY_ERROR, function->source,
                    failure.instr ? failure.instr->source_offset
                                  : function->first_block->source_offset,
                    "%.*s", TEXT_ARG(text_trim(buffer_text(&message))));
        buffer_release(&message);
        put_text(out, failure.notes);
    } else if (pipeline->remarks && pass->remark_name &&
               regexec(pipeline->remarks, pass->remark_name, 0, NULL, 0) == 0) {
        put_string(out, "remark: ");
        put_debug_position(out, failure.instr);
        put_string(out, ": ");
        put_failure(out, function, failure, !failure.instr || !failure.instr->debug_location);
    }
}

static PassFailure run_pass(Worker *worker, const Pipeline *pipeline, const Pass *pass,
                            Function *function)
{
    if (!pipeline->trace.prints && !worker->history)
        return pass->run(worker, pipeline, function, NULL);
    Trace trace = {.options = pipeline->trace,
                   .history = worker->history,
                   .kind = pass->rule_kind,
                   .pass = pass->name,
                   .function = function};
    trace_begin(&trace);
    PassFailure failure = pass->run(worker, pipeline, function, &trace);
    trace_end(&trace);
    return failure;
}

// Passes rely on valid input, so what the user's own rules made is always verified.
static bool verify_output(Worker *worker, const Pipeline *pipeline, const Function *function)
{
    const Rule *edited = worker->rules ? rulebook_take_edited_rule(worker->rules) : NULL;
    if ((!pipeline->verifies && !edited) || verify_function(function, function->diagnostics))
        return true;
    if (edited)
        diagnose_rule(function->diagnostics, SEVERITY_NOTE, edited->origin,
                      "this is the last of your rules that the pass applied");
    return false;
}

static void warn_of_faults(Worker *worker, const Function *function, unsigned first)
{
    for (unsigned i = first; i < function->faults.count; i++) {
        FaultMet met = function->faults.items[i];
        Buffer description = {0};
        put_fault_description(&description, worker_rules(worker), text_of(met.name));
        diagnose_at(function->diagnostics, SEVERITY_WARNING, function->source, met.source_offset,
                    "LLVM's known fault %s: %.*s", met.name, TEXT_ARG(buffer_text(&description)));
        diagnose(function->diagnostics, SEVERITY_NOTE, "--fix=%s gives correct code", met.name);
        buffer_release(&description);
    }
}

static void dump_if_listed(PassList listed, const char *when, const Pass *pass,
                           const Function *function)
{
    Buffer *out = &function->diagnostics->text;
    for (uint32_t i = 0; i < listed.count; i++) {
        if (listed.items[i] != pass)
            continue;
        put_format(out, "# *** IR Dump %s %s (%s) ***:\n", when, pass->title, pass->name);
        put_function_dump(out, function);
        return;
    }
}

bool worker_run_pass(Worker *worker, const Pipeline *pipeline, const Pass *pass, Function *function)
{
    PassFailure failure = {0};
    unsigned earlier_faults = function->faults.count;
    dump_if_listed(pipeline->dumps_before, "Before", pass, function);
    if (!function->properties.failed_isel && function->first_block)
        failure = run_pass(worker, pipeline, pass, function);
    if (pipeline->warns_of_faults)
        warn_of_faults(worker, function, earlier_faults);
    if (failure.reason) {
        function->properties.failed_isel = true;
        report_failure(pipeline, pass, function, failure);
    }
    if (pass->set_properties)
        pass->set_properties(&function->properties);
    if (failure.reason && pipeline->on_failure == ON_FAILURE_ABORT)
        return false;
    dump_if_listed(pipeline->dumps_after, "After", pass, function);
    return verify_output(worker, pipeline, function);
}

bool worker_run_passes(Worker *worker, const Pipeline *pipeline, Function *function)
{
    PassList passes = pipeline_schedule(pipeline, function);
    for (uint32_t i = 0; i < passes.count; i++)
        if (!worker_run_pass(worker, pipeline, passes.items[i], function))
            return false;
    if (pipeline->shows_known_bits)
        put_known_bits(&function->diagnostics->text, function);
    return true;
}

Function *worker_process(Worker *worker, const Job *job, size_t index, Diagnostics *diagnostics)
{
    Function *function = worker_read_at(worker, job, index, diagnostics);
    return function && worker_run_passes(worker, job->pipeline, function) ? function : NULL;
}

void worker_release(Worker *worker)
{
    arena_release(&worker->arena);
    arena_release(&worker->lasting);
    buffer_release(&worker->rule_faults.text);
}

Worker *workers_create(Arena *arena, const Source *rule_files, unsigned count)
{
    Worker *workers = ARENA_ARRAY(arena, Worker, count);
    for (unsigned i = 0; i < count; i++)
        workers[i].rule_files = rule_files;
    return workers;
}

void workers_release(Worker *workers, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        worker_release(&workers[i]);
}
