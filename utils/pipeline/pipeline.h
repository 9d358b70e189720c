// Runs passes on a file's functions. A Pipeline says what to do, a Job binds it to a file, and a
// Worker holds what one thread needs. Only the last ever changes, so threads share the other two.
#pragma once

#include "isel/select/isel.h"
#include "legalizer/legalizer.h"
#include "mir/support/map.h"
#include "mir/text/writer.h"
#include "regbank/regbank.h"
#include "utils/workbench/trace.h"

#include <regex.h>

typedef struct {
    const char *label; // as the call spelt it
    Text processor;
    Text triple; // empty for the file's own
    Text features;
    bool overrides_attributes; // a function's "target-cpu" and "target-features" do not count
} Gpu;

#define DEFAULT_CODEGEN_OPTIONS ((CodegenOptions){.opt_level = 2, .insert_is_artifact = true})

// What to do where a pass gives up on a function.
typedef enum {
    ON_FAILURE_MARK,    // set failedISel and go on
    ON_FAILURE_ABORT,   // stop with llc's fatal error
    ON_FAILURE_EXPLAIN, // mark it, and report an error at its line
} FailurePolicy;

typedef struct Pass Pass;

typedef struct {
    Gpu gpu;
    CodegenOptions options;
    VEC(const Pass *) passes;
    BankMode bank_mode;
    FailurePolicy on_failure;
    const regex_t *remarks; // of the passes whose failures get a remark; may be NULL
    bool verifies;          // after each pass
    bool traces;            // each step goes to the diagnostics
    bool warns_of_faults;   // where a pass reproduces one of LLVM's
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
} Worker;

// Where and why a pass gave up.
typedef struct {
    const char *reason; // as llc's remark begins; NULL after success
    const Instr *instr; // may be NULL
    bool is_reported;   // the pass has given an error of its own
    Text notes;         // on how it came to that
} PassFailure;

struct Pass {
    const char *name;        // for -run-pass
    const char *remark_name; // for -pass-remarks-missed
    // Not called for a function that an earlier pass gave up on. `trace` may be NULL.
    PassFailure (*run)(Worker *worker, const Pipeline *pipeline, Function *function, Trace *trace);
    // Called in any case. May be NULL.
    void (*set_properties)(FunctionProperties *properties);
};

// Reports a pass that does not exist.
bool pipeline_add_pass(Arena *arena, Pipeline *pipeline, const char *name,
                       Diagnostics *diagnostics);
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
// False if the run must stop. Other errors are only counted in the function's diagnostics.
bool worker_run_passes(Worker *worker, const Pipeline *pipeline, Function *function);
// Both of these, for function `index` of the job's file. NULL if the run must stop.
Function *worker_process(Worker *worker, const Job *job, size_t index, Diagnostics *diagnostics);
void worker_release(Worker *worker);
// One for each thread.
Worker *workers_create(Arena *arena, const Source *rule_files, unsigned count);
void workers_release(Worker *workers, unsigned count);
