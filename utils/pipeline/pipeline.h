// Runs passes on a file's functions. A Pipeline says what to do, a Job binds it to a file, and a
// Worker holds what one thread needs. Only the last ever changes, so threads share the other two.
#pragma once

#include "isel/select/isel.h"
#include "legalizer/legalizer.h"
#include "mir/support/map.h"
#include "mir/text/writer.h"
#include "regbank/regbank.h"
#include "utils/workbench/explain/trace.h"

#include <regex.h>

typedef struct {
    const char *label; // as the call spelt it
    Text processor;
    Text triple; // empty for the file's own
    Text features;
    bool overrides_attributes; // a function's "target-cpu" and "target-features" do not count
    unsigned
        release; // of LLVM; 0 for the first that has the triple and could have written the file
} Gpu;

#define DEFAULT_CODEGEN_OPTIONS ((CodegenOptions){.opt_level = 2, .insert_is_artifact = true})

// What to do where a pass gives up on a function.
typedef enum {
    ON_FAILURE_MARK,    // set failedISel and go on
    ON_FAILURE_ABORT,   // stop with llc's fatal error
    ON_FAILURE_EXPLAIN, // mark it, and report an error at its line
} FailurePolicy;

typedef struct Pass Pass;
typedef VEC(const Pass *) PassList;

// regbankselect, or the two passes of -new-reg-bank-select. The default depends on the release.
typedef enum { BANK_SELECTOR_DEFAULT, BANK_SELECTOR_CLASSIC, BANK_SELECTOR_UNIFORM } BankSelector;

typedef enum {
    PIPELINE_LLC,
    PIPELINE_PLAIN, // only what selection cannot do without, and the last pass
} PipelineKind;

// The first three end with the pass that sets a property: legalized, regBankSelected, selected.
typedef enum { STAGE_LEGALIZE, STAGE_BANKS, STAGE_SELECT, STAGE_ENCODE } Stage;

typedef struct {
    Gpu gpu;
    CodegenOptions options;
    PassList passes; // pipeline_schedule says which of them a function gets
    PipelineKind kind;
    bool picks_bank_selector; // the list has both, of which one is to run
    bool skips_past_stages;   // those whose property a function has already
    bool needs_lane_masks;    // even the plain pipeline lowers divergent conditions
    BankSelector bank_selector;
    const Pass *named_bank_pass; // by -start-* or -stop-*; it must be of the chosen selector
    BankMode bank_mode;
    FailurePolicy on_failure;
    const regex_t *remarks; // of the passes whose failures get a remark; may be NULL
    bool verifies;          // after each pass
    TraceOptions trace;
    bool warns_of_faults;  // where a pass reproduces one of LLVM's
    PassList dumps_before; // -print-before
    PassList dumps_after;
    bool shows_known_bits; // after the passes
    PrintOptions print;
} Pipeline;

typedef struct {
    const Pipeline *pipeline;
    const MirFile *file;
    const Module *module;
    Subtarget subtarget; // of the functions whose attributes do not choose another
} Job;

// With `rule_files` set and the rest zeroed, it is ready.
typedef struct {
    const Source *rule_files;
    Arena arena; // for functions; the owner resets it between them
    Arena lasting;
    Rulebook *rules;
    Diagnostics rule_faults;
    Map subtargets;
    History *history; // if set, it gets the steps of the passes
} Worker;

// Where and why a pass gave up.
typedef struct {
    const char *reason; // as llc's remark begins; NULL after success
    const Instr *instr; // may be NULL
    bool is_reported;   // the pass has given an error of its own
    Text notes;         // on how it came to that
} PassFailure;

struct Pass {
    const char *name;  // for -run-pass
    const char *title; // for -print-after
    Stage stage;
    // Not called for a function that an earlier pass gave up on. `trace` may be NULL.
    PassFailure (*run)(Worker *worker, const Pipeline *pipeline, Function *function, Trace *trace);
    // Called in any case. May be NULL.
    void (*set_properties)(FunctionProperties *properties);
    const char *remark_name;    // for -pass-remarks-missed; NULL if it never gives up
    BankSelector bank_selector; // the one that it is part of, if any
    RuleKind rule_kind;         // of its rules, if it has any
    bool is_optional;           // it only improves the code
    bool makes_lane_masks;      // the uniform bank selector needs them
};

// In llc's order, with both bank selectors. The list ends in a NULL name.
extern const Pass llc_passes[];

// Both report a pass that does not exist.
const Pass *pass_named(const char *name, Diagnostics *diagnostics);
bool pipeline_add_pass(Arena *arena, Pipeline *pipeline, const char *name,
                       Diagnostics *diagnostics);
// The passes of llc from `first` up to but without `end`, which is NULL for all.
void pipeline_add_stretch(Arena *arena, Pipeline *pipeline, const Pass *first, const Pass *end);
// Those up to and with `last`. In a plain pipeline, an optional pass runs alone.
void pipeline_add_until(Arena *arena, Pipeline *pipeline, const Pass *last, PipelineKind kind);
BankSelector pipeline_bank_selector(const Pipeline *pipeline, const Subtarget *subtarget);
// Is it the plain pipeline that stops after the legalizer?
bool pipeline_only_legalizes(const Pipeline *pipeline);
// The value of -run-pass with which llc does the same to MIR that has been through no pass.
const char *pipeline_pass_names(Arena *arena, const Pipeline *pipeline);
// The passes that this function is to get, in order. Ask before any of them has run.
PassList pipeline_schedule(const Pipeline *pipeline, const Function *function);

// An empty triple is fine.
bool check_triple(Text triple, Diagnostics *diagnostics);
// For work without a file.
bool gpu_subtarget(const Gpu *gpu, Subtarget *subtarget, Diagnostics *diagnostics);

// NULL after an error.
const Job *job_create(Arena *arena, const Pipeline *pipeline, const MirFile *file,
                      Diagnostics *diagnostics);
// Reads, processes and prints each function in turn. After an error, a file at `path` is untouched.
bool job_print(const Job *job, const Source *rule_files, unsigned threads, const char *path,
               Diagnostics *diagnostics);

Rulebook *worker_rules(Worker *worker);
// Builds the function in the worker's arena, and verifies it. NULL after an error.
Function *worker_read(Worker *worker, const Job *job, const Document *document,
                      Diagnostics *diagnostics);
// The same for function `index` of the job's file.
Function *worker_read_at(Worker *worker, const Job *job, size_t index, Diagnostics *diagnostics);
// False if the run must stop. Other errors are only counted in the function's diagnostics.
bool worker_run_pass(Worker *worker, const Pipeline *pipeline, const Pass *pass,
                     Function *function);
// The same for each pass of the function's schedule.
bool worker_run_passes(Worker *worker, const Pipeline *pipeline, Function *function);
// Reads and runs the passes on function `index` of the job's file. NULL if the run must stop.
Function *worker_process(Worker *worker, const Job *job, size_t index, Diagnostics *diagnostics);
void worker_release(Worker *worker);
// One for each thread.
Worker *workers_create(Arena *arena, const Source *rule_files, unsigned count);
void workers_release(Worker *workers, unsigned count);
