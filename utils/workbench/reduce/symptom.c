#include "utils/workbench/reduce/symptom.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/compiler.h"
#include "utils/pipeline/temporaries.h"
#include "utils/workbench/compare/code.h"
#include "utils/workbench/judge/known_faults.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// Finding the rule takes a run for each step, which a larger function does not repay.
enum { MAX_INSTRS_FOR_BLAME = 64 };

const char *const symptom_names[SYMPTOM_COUNT] = {
    [SYMPTOM_NONE] = "none",       [SYMPTOM_WRONG] = "wrong", [SYMPTOM_STUCK] = "stuck",
    [SYMPTOM_CRASH] = "crash",     [SYMPTOM_HANG] = "hang",   [SYMPTOM_INVALID] = "invalid",
    [SYMPTOM_DIFFERS] = "differs", [SYMPTOM_TEST] = "test"};

Specimen specimen_read(Worker *worker, const Examiner *examiner, Text mir)
{
    Arena *arena = &worker->arena;
    Diagnostics unwanted = {0};
    Specimen specimen = {worker, examiner, text_copy(arena, mir)};
    const Source *source = arena_copy(arena, &(Source){"<test>", specimen.mir}, sizeof(Source));
    const MirFile *file = mir_file_read(arena, source, &amdgpu_target, &unwanted);
    specimen.job = file ? job_create(arena, &examiner->pipeline, file, &unwanted) : NULL;
    for (unsigned i = 0; specimen.job && !specimen.document && i < file->functions.count; i++)
        if (file->functions.items[i].text.size > 0)
            specimen.document = document_read(arena, file, i, &unwanted);
    if (specimen.document)
        specimen.function = worker_read(worker, specimen.job, specimen.document, &unwanted);
    if (specimen.function)
        specimen.function->diagnostics = NULL;
    buffer_release(&unwanted.text);
    return specimen;
}

// The passes that the function gets, through the named one if that is among them.
static Strings arguments_for(const Specimen *specimen, const char *program, Text last)
{
    Pipeline pipeline = specimen->examiner->pipeline;
    pipeline.passes = pipeline_schedule(&pipeline, specimen->function);
    pipeline.kind = PIPELINE_LLC;
    pipeline.picks_bank_selector = pipeline.skips_past_stages = false;
    for (unsigned i = 0; i < pipeline.passes.count; i++)
        if (text_is(last, pipeline.passes.items[i]->name))
            pipeline.passes.count = i + 1;
    if (pipeline.gpu.triple.size == 0)
        pipeline.gpu.triple = specimen->job->subtarget.triple;
    return compiler_arguments(&specimen->worker->arena, &pipeline, program);
}

// Our passes are llc's, so a rule that is wrong in ours stands for the compiler's too.
static Symptom examine_meaning(const Specimen *specimen, Diagnostics *diagnostics)
{
    const Examiner *examiner = specimen->examiner;
    Trial trial = {specimen->worker, specimen->job, specimen->document, examiner->options};
    trial.skips_blame = specimen->function->instr_id_count > MAX_INSTRS_FOR_BLAME;
    Auditor llc = {examiner->llc, examiner->limits};
    Audit audit = audit_function(&trial, examiner->llc ? &llc : NULL, diagnostics);
    if (audit.verdict.kind != VERDICT_WRONG)
        return (Symptom){0};
    const char *known = faults_behind(&trial, NULL);
    if (!known) { // a known fault in an earlier pass must not take the blame
        Trial fixed = trial_with_all_fixed(&trial);
        Audit own = audit_function(&fixed, NULL, diagnostics);
        if (own.verdict.kind == VERDICT_WRONG)
            audit = own;
    }
    Buffer details = {0};
    put_audit(&details, &trial, &audit);
    put_faults_behind(&details, known);
    return (Symptom){SYMPTOM_WRONG, text_of(audit.pass), audit.rule, text_of(known ? known : ""),
                     buffer_keep(&specimen->worker->arena, &details)};
}

// Drops a message's numbers and register names, which change as the function shrinks.
static Text gist_of(Arena *arena, Text message)
{
    Buffer gist = {0};
    for (Text line = text_split(&message, '\n'); line.size > 0;) {
        Text word = text_split(&line, ' ');
        bool is_plain = word.size > 0;
        for (size_t i = 0; i < word.size; i++)
            is_plain &= isalpha((unsigned char)word.data[i]) || word.data[i] == '_' ||
                        word.data[i] == ':' || word.data[i] == '-';
        if (is_plain)
            put_format(&gist, "%s%.*s", gist.size > 0 ? " " : "", TEXT_ARG(word));
    }
    return buffer_keep(arena, &gist);
}

// The result of all passes, or else the symptom that kept them from one.
typedef struct {
    Symptom symptom;
    const Function *function;
} Run;

static Symptom own_failure(const Specimen *specimen, const Pass *pass, Function *function)
{
    Arena *arena = &specimen->worker->arena;
    PassFailure failure =
        pass->run(specimen->worker, &specimen->examiner->pipeline, function, NULL);
    if (pass->set_properties)
        pass->set_properties(&function->properties);
    Symptom symptom = {.pass = text_of(pass->name)};
    Buffer details = {0};
    if (failure.reason) {
        symptom.kind = failure.is_reported ? SYMPTOM_HANG : SYMPTOM_STUCK;
        put_format(&details, "%s: ", failure.reason);
        if (failure.instr) {
            symptom.cause = rule_root_name(&amdgpu_target, failure.instr->opcode,
                                           instr_intrinsic(failure.instr));
            put_instr(&details, failure.instr);
        }
        put_format(&details, "\n%.*s", TEXT_ARG(failure.notes));
    } else if (!is_valid_output(function, &details)) {
        symptom.kind = SYMPTOM_INVALID;
        symptom.cause = gist_of(arena, buffer_text(&details));
    }
    symptom.details = buffer_keep(arena, &details);
    return symptom;
}

static Run run_own(const Specimen *specimen)
{
    Diagnostics unwanted = {0};
    Function *function =
        worker_read(specimen->worker, specimen->job, specimen->document, &unwanted);
    PassList passes = pipeline_schedule(&specimen->examiner->pipeline, function);
    Run run = {.function = function};
    for (unsigned i = 0; i < passes.count && !run.symptom.kind && function->first_block; i++) {
        unsigned met = function->faults.count;
        run.symptom = own_failure(specimen, passes.items[i], function);
        if (run.symptom.kind == SYMPTOM_INVALID && function->faults.count > met)
            run.symptom.known = text_of(VEC_LAST(&function->faults).name);
    }
    function->diagnostics = NULL;
    buffer_release(&unwanted.text);
    return run;
}

// A crash names its pass, and perhaps an assertion or an error before that.
static Symptom crash_of(Arena *arena, Text errors)
{
    Symptom symptom = {SYMPTOM_CRASH};
    for (Text rest = errors; rest.size > 0;) {
        Text line = text_split(&rest, '\n');
        if (text_contains(line, "Running pass '") && text_contains(line, "on function")) {
            text_split(&line, '\'');
            symptom.pass = text_split(&line, '\'');
        } else if (symptom.details.size == 0 &&
                   (text_contains(line, "rror") || text_contains(line, "ERROR") ||
                    text_contains(line, "Assertion") || text_contains(line, "Bad machine code"))) {
            symptom.details = line;
            symptom.cause = gist_of(arena, line);
        }
    }
    return symptom;
}

static Symptom stuck_of(Arena *arena, Text errors)
{
    for (Text rest = errors; rest.size > 0;) {
        Text line = text_split(&rest, '\n');
        if (text_starts_with(line, "remark:"))
            return (Symptom){SYMPTOM_STUCK, .cause = gist_of(arena, line), .details = line};
    }
    return (Symptom){SYMPTOM_STUCK};
}

static Run run_compiler(const Specimen *specimen, Diagnostics *diagnostics)
{
    const Examiner *examiner = specimen->examiner;
    Arena *arena = &specimen->worker->arena;
    Strings words = arguments_for(specimen, examiner->llc, (Text){0});
    VEC_PUSH(arena, &words, "-pass-remarks-missed=gisel|amdgpu-regbank");
    ProcessResult result =
        process_run_limited(arena, words, specimen->mir, examiner->limits, diagnostics);
    if (is_interrupted()) // which may have ended the compiler too
        return (Run){0};
    if (result.end == PROCESS_TIMED_OUT)
        return (Run){{SYMPTOM_HANG}};
    if (result.end != PROCESS_SUCCEEDED)
        return (Run){result.end == PROCESS_FAILED ? crash_of(arena, result.errors) : (Symptom){0}};
    if (output_has_failed_isel(result.output))
        return (Run){stuck_of(arena, result.errors)};
    const Function *function = specimen_read(specimen->worker, examiner, result.output).function;
    if (function)
        return (Run){.function = function};
    Symptom own = run_own(specimen).symptom;
    return (Run){own.kind == SYMPTOM_INVALID ? own : (Symptom){SYMPTOM_INVALID}};
}

// The cause is the pair of opcodes at the first difference.
static Symptom compare_runs(Arena *arena, Run own, Run theirs)
{
    if (own.symptom.kind || theirs.symptom.kind || !theirs.function) {
        Text cause =
            text_format(arena, "mirlab: %s; the compiler: %s", symptom_names[own.symptom.kind],
                        symptom_names[theirs.symptom.kind]);
        bool has_answer = theirs.function || theirs.symptom.kind == SYMPTOM_STUCK;
        return has_answer && own.symptom.kind != theirs.symptom.kind
                   ? (Symptom){SYMPTOM_DIFFERS, .cause = cause, .details = cause}
                   : (Symptom){0};
    }
    const Code codes[] = {code_of(arena, own.function), code_of(arena, theirs.function)};
    if (text_equal(codes[0].text, codes[1].text))
        return (Symptom){0};
    CodeLine lines[2];
    unsigned index = 0;
    do {
        for (unsigned side = 0; side < 2; side++)
            lines[side] = index < codes[side].lines.count ? codes[side].lines.items[index]
                                                          : (CodeLine){TEXT("(the end)")};
        index++;
    } while (text_equal(lines[0].text, lines[1].text));
    return (Symptom){SYMPTOM_DIFFERS,
                     .cause = text_format(arena, "%s %s", lines[0].opcode ? lines[0].opcode : "",
                                          lines[1].opcode ? lines[1].opcode : ""),
                     .details = text_format(arena, "mirlab:       %.*s\nthe compiler: %.*s",
                                            TEXT_ARG(lines[0].text), TEXT_ARG(lines[1].text))};
}

static Symptom run_test(const Specimen *specimen, Diagnostics *diagnostics)
{
    static atomic_uint count;
    Arena *arena = &specimen->worker->arena;
    const char *folder = getenv("TMPDIR");
    const char *path = text_format(arena, "%s/mirlab-%ld-%u.mir", folder ? folder : "/tmp",
                                   (long)getpid(), atomic_fetch_add(&count, 1))
                           .data;
    int descriptor = temporary_create(path);
    if (descriptor < 0) {
        diagnose(diagnostics, SEVERITY_ERROR, "cannot create '%s'", path);
        return (Symptom){0};
    }
    close(descriptor);
    Strings words = {(const char *[]){specimen->examiner->test, path}, 2};
    bool succeeds =
        file_write(path, specimen->mir, diagnostics) &&
        process_run_limited(arena, words, (Text){0}, specimen->examiner->limits, diagnostics).end ==
            PROCESS_SUCCEEDED;
    temporary_remove(path);
    return (Symptom){succeeds ? SYMPTOM_TEST : SYMPTOM_NONE};
}

Symptom examine(const Specimen *specimen, SymptomKind kind, Diagnostics *diagnostics)
{
    if (kind == SYMPTOM_WRONG)
        return examine_meaning(specimen, diagnostics);
    if (kind == SYMPTOM_TEST)
        return run_test(specimen, diagnostics);
    Run run = specimen->examiner->llc ? run_compiler(specimen, diagnostics) : run_own(specimen);
    if (kind == SYMPTOM_DIFFERS)
        return compare_runs(&specimen->worker->arena, run_own(specimen), run);
    if (kind == SYMPTOM_ANY_FAILURE && run.symptom.kind != SYMPTOM_STUCK)
        return run.symptom;
    return run.symptom.kind == kind ? run.symptom : (Symptom){0};
}

bool symptoms_agree(const Symptom *a, const Symptom *b)
{
    return a->kind == b->kind && text_equal(a->pass, b->pass) &&
           (a->known.size > 0 ? b->known.size > 0 && text_contains(b->known, a->known.data)
                              : b->known.size == 0) &&
           (a->known.size > 0 || a->cause.size == 0 || b->cause.size == 0 ||
            text_equal(a->cause, b->cause));
}

Symptom symptom_copy(Arena *arena, Symptom symptom)
{
    return (Symptom){symptom.kind, text_copy(arena, symptom.pass), text_copy(arena, symptom.cause),
                     text_copy(arena, symptom.known), text_copy(arena, symptom.details)};
}

void put_symptom(Buffer *out, const Specimen *specimen, const Symptom *symptom)
{
    const Examiner *examiner = specimen->examiner;
    Strings words = arguments_for(specimen, "llc", symptom->pass);
    put_string(out, examiner->rules_folder && !examiner->llc ? "# RUN: mirlab" : "# RUN:");
    for (unsigned i = 0; i < words.count && strcmp(words.items[i], "-global-isel-abort=0") != 0;
         i++) {
        put_char(out, ' ');
        put_shell_word(out, text_of(words.items[i]));
    }
    if (examiner->rules_folder && !examiner->llc) {
        put_string(out, " --rules=");
        put_shell_word(out, text_of(examiner->rules_folder));
    }
    put_format(out, "%s %%s -o -\n",
               symptom->kind == SYMPTOM_INVALID ? " -verify-machineinstrs" : "");
    if (symptom->kind != SYMPTOM_WRONG)
        put_format(out, "# %s%s%.*s\n", symptom_names[symptom->kind],
                   symptom->pass.size > 0 ? " in " : "", TEXT_ARG(symptom->pass));
    put_comment(out, symptom->details);
}
