// Functions as llc dumps them and as people paste them: from -print-after-all, -debug or the
// verifier, with no YAML. They are rewritten as MIR, whose lines keep their numbers in messages.
#pragma once

#include "mir/support/diagnostic.h"
#include "mir/support/vec.h"

typedef struct {
    Text function;
    Text properties; // "IsSSA, TracksLiveness"
    Text pass;       // that it comes after; empty if the log does not say
    Text text;       // from the line after its heading
    unsigned line;   // of its heading
    unsigned first;  // the index of the first dump of this function
} Dump;

typedef struct {
    const Source *source;
    VEC(Dump) dumps;
    Text module; // the log's last dump of the whole IR; may be empty
} DumpLog;

// A log has no dumps if the source is MIR, or nothing that we know.
DumpLog dump_log_read(Arena *arena, const Source *source);
// Is some function dumped more than once?
bool dump_log_has_repeats(const DumpLog *log);
// MIR with one of the dumps, or with the first of each function.
const Source *dump_as_mir(Arena *arena, const DumpLog *log, unsigned index);
const Source *first_dumps_as_mir(Arena *arena, const DumpLog *log);

// Without its slot index and indentation.
Text dump_take_line(Text *rest);
// An instruction or a block's heading, as MIR has it, with what needs the IR left out.
void put_dump_line(Buffer *out, Text rest);
// Whether it is a kernel or a shader, as a word of LLVM IR and a space, or "".
const char *dump_calling_convention(const Dump *dump);
// A kernel's machineFunctionInfo, as far as its live-in registers tell.
void put_dump_function_info(Buffer *out, const Dump *dump);
// What follows "Function Live Ins:".
Text dump_live_ins(const Dump *dump);
