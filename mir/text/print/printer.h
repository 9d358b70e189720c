// The state of printing one function.
#pragma once

#include "mir/text/header.h"
#include "mir/text/writer.h"
#include "mir/text/yaml/writer.h"

// Gives metadata the numbers that llc does.
typedef struct {
    Arena *arena;
    const Module *module;
    bool as_written;
    Map slots;                   // of the nodes that only the function reaches, by address
    VEC(const Metadata *) nodes; // those nodes, in order
} Numbering;

typedef struct {
    Buffer *out;
    const Function *function;
    PrintOptions options;
    bool is_standalone;
    YamlWriter yaml;
    Numbering numbering;
} Printer;

void number_function_metadata(Numbering *numbering, const Function *function);
void put_metadata(Buffer *out, const Numbering *numbering, const Metadata *node);
// "!7 = ...".
void put_metadata_definition(Buffer *out, const Numbering *numbering, const Metadata *node);

// Leaves out those that have their default, where the options say so.
void print_fields(Printer *printer, const Field *fields, const void *record);
// If it is empty, it is printed only with `keep_empty`.
void print_reg_list(Printer *printer, Text key, RegList regs, NestKind kind, bool keep_empty);
void print_block_entry(Printer *printer, Text key, const Block *block);
void print_frame(Printer *printer);
void print_stack_objects(Printer *printer, bool is_fixed);

void print_reg(const Printer *printer, Reg reg);
void print_frame_reference(const Printer *printer, int index);
// Registers are printed bare.
void print_operand(const Printer *printer, const Operand *operand);
void print_memory_operand(const Printer *printer, const MemoryOperand *memory);
void print_float(const Printer *printer, Float value);
void print_asm_immediate(const Printer *printer, const Instr *instr, unsigned index);
void print_instr(const Printer *printer, const Instr *instr);
void put_block_heading(Buffer *out, const Block *block);
// Their probabilities add up to one.
const Successor *normalized_successors(const Block *block);
// False if there are none.
bool print_block_live_ins(const Printer *printer, const Block *block, const char *heading);
void print_blocks(const Printer *printer);
