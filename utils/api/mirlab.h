// The C interface of mirlab: parse MIR, run passes on it, print it, and ask about legality.
//
// A context holds one GPU and one MIR file. Contexts share nothing, so each thread may use its own.
// A call that fails gives false or NULL, and mirlab_messages says why. A string that a call gives
// belongs to the context, and lasts until the next call on it other than mirlab_messages.
#ifndef MIRLAB_H
#define MIRLAB_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mirlab_context mirlab_context;

typedef enum {
    MIRLAB_PRINT_AS_LLC,
    MIRLAB_PRINT_BRIEF, // as `mirlab legalize` does
} mirlab_style;

// Names are spelt as `mirlab explain` takes them.
typedef struct {
    const char *opcode;      // "G_LOAD"
    const char *types;       // "v3s32,p3"
    const char *memory_type; // NULL for the usual one
    unsigned align;          // in bytes; 0 for the natural one
} mirlab_query;

typedef struct {
    // legal, widen, narrow, fewer, more, bitcast, lower, custom or unsupported
    const char *action;
    unsigned type_index; // of the type that the action changes
    const char *type;    // what that becomes; empty for an action that changes none
    const char *rule;    // "float.rules:20", or "no rule"
} mirlab_decision;

const char *mirlab_version(void);
mirlab_context *mirlab_create(void);
// Takes NULL too.
void mirlab_destroy(mirlab_context *context);
// The errors, warnings and notes of the last call, a line or more for each.
const char *mirlab_messages(const mirlab_context *context);

// For later calls of mirlab_parse and mirlab_decide. The three are llc's -mcpu, -mtriple and
// -mattr, and each may be NULL. A processor wins over the attributes of a function.
bool mirlab_set_gpu(mirlab_context *context, const char *processor, const char *triple,
                    const char *features);
// Likewise, the release of LLVM whose answers to give: 22, 23, or 0, as at first, to let the file
// and the triple decide.
bool mirlab_set_release(mirlab_context *context, unsigned release);
// Reads and verifies a file, in place of the last one. The text is copied; `name` is for messages.
bool mirlab_parse(mirlab_context *context, const char *name, const char *text, size_t size);
// Runs passes, named as for -run-pass, on each function. One on which a pass gives up is marked
// failedISel, and makes the call fail.
bool mirlab_run_passes(mirlab_context *context, const char *passes);
const char *mirlab_print(mirlab_context *context, mirlab_style style);
// What the legalizer would do first with such an instruction.
bool mirlab_decide(mirlab_context *context, const mirlab_query *query, mirlab_decision *decision);

#ifdef __cplusplus
}
#endif

#endif
