// What each column makes of one function.
#pragma once

#include "targets/amdgpu/codegen/encode/encode.h"
#include "utils/workbench/comparison.h"

typedef struct {
    Text code; // with registers numbered in order of appearance, and without indentation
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

// `printed` counts the functions that were shown before.
void put_outputs_text(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed);
void put_outputs_json(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed);
void put_outputs_html(const Comparison *comparison, const FunctionOutputs *function,
                      unsigned printed);
