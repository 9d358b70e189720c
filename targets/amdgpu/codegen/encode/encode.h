// Machine code for allocated MIR, and the formats in which it is shown.
#pragma once

#include "isel/object/elf.h"
#include "targets/amdgpu/isa/isa.h"

typedef struct {
    const Instr *instr; // NULL for an s_nop that aligns a block or pads a branch
    Opcode opcode;      // differs from the instruction's where that stands for one of two
    uint32_t offset;    // in bytes, from the start of the function
    uint32_t words[5];
    unsigned word_count;
    unsigned literal_words; // the last ones
    const Operand *symbol;  // whose address the literal awaits; may be NULL
} PackedInstr;

// Each count of registers is one more than the highest number that the code names.
typedef struct {
    uint32_t bytes;
    unsigned sgprs;
    unsigned vgprs;
    unsigned agprs;
} CodeSize;

typedef struct {
    const Function *function;
    uint64_t start; // in the section
    uint64_t align;
    VEC(PackedInstr) instrs;
    uint32_t *block_offsets; // by block number
    CodeSize size;
} MachineCode;

// Has it neither virtual registers nor pseudo instructions?
bool amdgpu_is_allocated(const Function *function);
// Places the function behind `section_size` bytes of earlier code. Reports, in the function's
// diagnostics, the first instruction that the GPU cannot encode.
bool amdgpu_encode(const Function *function, uint64_t section_size, MachineCode *code);

void put_listing(Buffer *out, const MachineCode *code);
void put_assembly(Buffer *out, const MachineCode *code);

ObjectFile amdgpu_object(Arena *arena, const Subtarget *subtarget, unsigned code_object_version);
void amdgpu_add_to_object(ObjectFile *object, const MachineCode *code);
