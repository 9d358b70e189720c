// The ways to make a function smaller. Each walks its sites in a fixed order, and changes those
// that are chosen. What it leaves need not be valid, or smaller: the reducer checks both.
#pragma once

#include "mir/build/ops.h"

typedef struct {
    unsigned first;
    unsigned count; // 0 only counts the sites
    unsigned seen;
} Sites;

// Call it once for each site.
static inline bool site_is_chosen(Sites *sites)
{
    return sites->seen++ - sites->first < sites->count;
}

// Results that are still used become inputs. The first makes outputs of the values that lose their
// last use, and the second lets them die.
void cut_instrs(Function *function, Sites *sites);
void drop_instrs(Function *function, Sites *sites);
// An instruction's result becomes one of its sources.
void bypass_instrs(Function *function, Sites *sites);
// A source becomes the instruction's first source, and an implicit use goes.
void merge_operands(Function *function, Sites *sites);
void drop_flags(Function *function, Sites *sites);
// Debug locations, and all that refers to the IR's values, blocks and metadata.
void drop_annotations(Function *function, Sites *sites);

// A conditional branch goes one way only.
void fold_branches(Function *function, Sites *sites);
void merge_blocks(Function *function, Sites *sites);

// Fewer elements, or fewer bits, for all values of a type.
void shrink_types(Function *function, Sites *sites);

// These work on the text of a file with one function.
void drop_header_fields(Buffer *out, Text mir, Sites *sites);
// Makes declarations of the IR's other functions, since llc crashes on one that has no MIR.
void put_with_one_definition(Buffer *out, Text mir);
// All of the IR, or all that the function's body does not lead to.
void drop_ir(Buffer *out, Text mir, Sites *sites);

// Is it there only to bring a value in or out?
bool is_boundary_instr(const Instr *instr);
// Defines the register at the function's start, from physical registers where it fits them.
void build_argument(Function *function, Reg reg, bool is_uniform);
// A use before `position` that keeps the register alive, and that checks compare.
void build_output(Instr *position, Reg reg);
// Also the live-in registers that nothing reads.
void remove_dead_code(Function *function);
