// What each column makes of one function.
#pragma once

#include "targets/amdgpu/codegen/encode/encode.h"
#include "utils/workbench/compare/code.h"
#include "utils/workbench/compare/comparison.h"

// A function after one pass.
typedef struct {
    const char *pass;
    Code code;
    const char **makers; // for each line, the rule that made it, or NULL
} CodeStage;

typedef struct {
    Code code;
    VEC(CodeStage) stages; // for HTML only
    unsigned instr_count;
    bool gave_up;
    bool is_encoded;
    CodeSize size;
    unsigned same_as; // the first column with this very code, which may be this one
} ColumnOutput;

typedef struct {
    const Source *source;
    Text name;
    Columns columns;
    const ColumnOutput *outputs;
    bool differs;
} FunctionOutputs;

// "12 instructions; 48 bytes, 4 SGPRs, 3 VGPRs"
void put_facts(Buffer *out, const ColumnOutput *output);
// "fiji = gfx900"
void put_sharers(Buffer *out, const FunctionOutputs *function, unsigned first);
// The counts of the opcodes in which the columns differ.
void put_opcode_counts(Buffer *out, const FunctionOutputs *function);
// Each column that differs, against the one before it.
void put_diffs(const Comparison *comparison, const FunctionOutputs *function);
// On the page, in the place of its functions.
void put_failed_file(Buffer *out, const char *path, Text errors);

// `printed` counts the functions that were shown before.
void put_outputs_text(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed);
void put_outputs_json(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed);
void put_outputs_html(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed);
