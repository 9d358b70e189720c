// What goes wrong with a function, and whether that is the same as with another.
#pragma once

#include "utils/workbench/judge/audit.h"

typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_WRONG,
    SYMPTOM_STUCK, // a pass gives up
    SYMPTOM_CRASH,
    SYMPTOM_HANG,
    SYMPTOM_INVALID, // a pass leaves what is no valid MIR
    SYMPTOM_DIFFERS, // from the other compiler
    SYMPTOM_TEST,    // the user's program succeeds on it
    SYMPTOM_COUNT,
    SYMPTOM_ANY_FAILURE, // only to ask for: a crash, a hang or invalid output
} SymptomKind;

extern const char *const symptom_names[SYMPTOM_COUNT];

typedef struct {
    SymptomKind kind;
    Text pass;    // each of these may be empty
    Text cause;   // the rule, the opcode or the message
    Text known;   // the faults of LLVM that explain it
    Text details; // for people
} Symptom;

typedef struct {
    Pipeline pipeline;
    const char *llc;  // whose passes are examined; NULL for ours
    const char *test; // for SYMPTOM_TEST
    ProcessLimits limits;
    CheckOptions options;
    const char *rules_folder;
} Examiner;

// A file with one function, read in the worker's arena.
typedef struct {
    Worker *worker;
    const Examiner *examiner;
    Text mir;
    const Job *job;
    const Document *document;
    Function *function; // NULL if the file is not valid
} Specimen;

Specimen specimen_read(Worker *worker, const Examiner *examiner, Text mir);
// Of that kind, or of none. It lives in the worker's arena. Only a program that cannot be run is an
// error.
Symptom examine(const Specimen *specimen, SymptomKind kind, Diagnostics *diagnostics);
// A cause that is not known agrees with any.
bool symptoms_agree(const Symptom *a, const Symptom *b);
Symptom symptom_copy(Arena *arena, Symptom symptom);
// Comment lines: the RUN line that shows it, and what is seen.
void put_symptom(Buffer *out, const Specimen *specimen, const Symptom *symptom);
