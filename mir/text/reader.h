// Reads MIR in three steps: a file is split into documents, a document's YAML is read, and a
// function is built from it for one subtarget. A file and a document never change once they are
// read, so threads may share them, and one document serves any number of subtargets.
#pragma once

#include "mir/core/module.h"

typedef struct YamlNode YamlNode;
typedef struct RegisterRow RegisterRow;

typedef struct {
    Text name;
    const IrValue *ir;
    Text text; // empty for a function that only the IR defines
} FunctionEntry;

typedef struct {
    const Source *source;
    const Module *module;
    VEC(FunctionEntry) functions; // in the order in which llc prints them
} MirFile;

typedef struct {
    const Source *source;
    const YamlNode *header; // NULL for a function that only the IR defines
    Text name;
    const IrValue *ir;
    Text body;       // in the file, with its comments and indentation
    VEC(Text) lines; // of the body, without blank lines, comment lines and indentation
    size_t body_offset;
    // The first rows of `registers`, if layout_read took them. `header` then has only the later
    // ones.
    const RegisterRow *register_rows;
    uint32_t register_row_count;
} Document;

// Refuses UTF-16, bare CRs, and a file too large for its offsets. mir_file_read does this too.
bool check_encoding(const Source *source, Diagnostics *diagnostics);
// Each of these three gives NULL after an error.
const MirFile *mir_file_read(Arena *arena, const Source *source, const Target *target,
                             Diagnostics *diagnostics);
const Document *document_read(Arena *arena, const MirFile *file, size_t index,
                              Diagnostics *diagnostics);
// `module` is the file's, with the run's options. The function is not verified.
Function *function_read(Arena *arena, const Document *document, const Module *module,
                        const Subtarget *subtarget, Diagnostics *diagnostics);

const Module *module_with_options(Arena *arena, const Module *module, CodegenOptions options);
// The only release of LLVM that could have written the file's functions, or 0 if any could.
unsigned release_of_file(const MirFile *file);
// Empty if the IR names none.
Text module_triple(const Module *module);
// Empty if none is near enough to the misspelt name.
Text nearest_opcode_name(const Target *target, Text name);
