// The state of reading one function. Parser functions are named after what they read, take it from
// the scanner that they are given, and leave through scan_fail on an error.
#pragma once

#include "mir/core/edit.h"
#include "mir/text/header.h"
#include "mir/text/reader.h"

enum { RECENT_OPCODES = 256 };

// What the text has said so far about a virtual register.
typedef struct {
    Text spelling;    // of its first mention, without the '%'
    bool is_declared; // it has a class, a bank or `_`
} RegMention;

typedef struct {
    Scanner in; // the model for cursors over the header's values and the body's lines
    Function *function;
    FunctionHeader *header;
    const Module *module;
    const Target *target;

    VEC(RegMention) mentions; // by register index
    // Each gives 1 + a register's index. Small numbers, nearly all, avoid the hash map.
    uint32_t *small_numbers;
    uint32_t small_number_limit;
    Map large_numbers;
    Map reg_names;

    // By the ids in the text. The last four give pointers to ints.
    Map blocks;
    Map stack_objects;
    Map fixed_objects;
    Map constants;
    Map jump_tables;

    Opcode recent_opcodes[RECENT_OPCODES]; // by a hash of the name
    bool has_locals;
    IrLocals locals;
    MetadataTable metadata;
    VEC(Operand) operands; // of the instruction that is being read
} Parser;

static inline bool reads_23(const Parser *parser)
{
    return is_since_23(parser->function) || parser->module->options.is_tolerant;
}

// For a name that a later LLVM may have added. A tolerant run gets a note in place of the error.
_Noreturn void reject_unknown(const Parser *parser, const Scanner *in, const char *what, Text name,
                              Text nearest);

Reg parse_physical_reg(Parser *parser, Scanner *in);
// After the '%'.
Reg parse_virtual_reg_name(Parser *parser, Scanner *in);
// Either kind, with its sigil.
Reg parse_reg(Parser *parser, Scanner *in);
// A class, a bank or `_`.
void parse_reg_constraint(Parser *parser, Scanner *in, Reg reg);
bool reg_operand_is_next(const Scanner *in);
// The tie is left in `tied_to`, on this operand alone.
Operand parse_reg_operand(Parser *parser, Scanner *in, unsigned reg_flags);
SubRegId parse_sub_reg(const Parser *parser, Scanner *in);
Type parse_type(Parser *parser, Scanner *in);
void check_regs_are_declared(const Parser *parser);

Operand parse_operand(Parser *parser, Scanner *in);
// A typed integer or float, such as `i32 7`. False if something else comes next.
bool parse_typed_constant(const Parser *parser, Scanner *in, Operand *constant);
// `open_group` is the index of the group that operands are counted into, and starts as 0.
Operand parse_asm_operand(Parser *parser, Scanner *in, unsigned *open_group);
Operand parse_cfi_directive(Scanner *in);
Block *parse_block_reference(Parser *parser, Scanner *in);
// Reads %stack.N or %fixed-stack.N.
int parse_frame_reference(Parser *parser, Scanner *in);
const Metadata *parse_metadata(Parser *parser, Scanner *in);
// Reads "+ 4" or "- 4" if that comes next.
int64_t parse_offset(Scanner *in);
uint64_t parse_alignment(Scanner *in);
// The value of a name in a list; `what` is for the error.
uint32_t named_value(const Scanner *in, const NamedValue *list, Text name, const char *what);
// NULL if the function's IR has no such argument, instruction or block.
const IrValue *find_ir_local(Parser *parser, Text name);
// After "%ir." or "%ir-block.".
const IrValue *parse_ir_local(Parser *parser, Scanner *in, bool is_block);

const MemoryOperand *parse_memory_operand(Parser *parser, Scanner *in);
Instr *parse_instr(Parser *parser, Scanner *in);
// Blocks are made first, since the header and earlier blocks may name them.
void parse_block_labels(Parser *parser, const Document *document);
void parse_body(Parser *parser, const Document *document);
