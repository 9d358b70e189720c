// One instruction as machine words and as assembly.
#pragma once

#include "targets/amdgpu/codegen/encode/encode.h"

#define NOP_WORD UINT32_C(0xbf800000)

static const Role source_roles[] = {ROLE_SRC0, ROLE_SRC1, ROLE_SRC2};
static const Role modifier_roles[] = {ROLE_SRC0_MODIFIERS, ROLE_SRC1_MODIFIERS,
                                      ROLE_SRC2_MODIFIERS};

// How a relocation and the assembler each name the part of an address that an operand wants.
typedef struct {
    uint32_t relocation;
    const char *suffix;
    bool is_long; // takes a literal of 64 bits
} SymbolPart;

// Is it a meta instruction, which takes no bytes?
bool has_no_code(const Instr *instr);
// NO_OPCODE for a pseudo instruction.
Opcode machine_opcode(const Instr *instr);
// Gives what keeps the GPU from encoding the instruction, or NULL. A branch's distance is in words.
const char *pack_instr(const Instr *instr, int64_t branch_distance, PackedInstr *packed);

// The block that it names, or NULL.
const Block *branch_target(const Instr *instr);
// The srcN_modifiers of source 0, 1 or 2, with the op_sel bits of any 16-bit registers.
unsigned source_modifiers(const Instr *instr, unsigned source);
// The operand of this name, or 0. As in llc, it loses hints and channels that the GPU lacks.
int64_t encoded_immediate(const Instr *instr, Role role);
// NULL if the operand is no symbol.
const SymbolPart *symbol_part(const Operand *operand);
Text symbol_name(const Operand *operand);

// Does the export read its source of this number, from 0 to 3?
bool exports_source(const Instr *instr, unsigned source);
// Would the assembler make the same words of our text?
bool has_exact_assembly(const PackedInstr *packed);

void put_symbol_name(Buffer *out, Text name);
void put_block_label(Buffer *out, const MachineCode *code, const Block *block);
void put_packed_instr(Buffer *out, const MachineCode *code, const PackedInstr *packed);
// What follows the operands, each with a space before it.
void put_modifiers(Buffer *out, const PackedInstr *packed, const char *syntax);

// A real opcode that has no operand of this name may still set the field.
bool sets_fixed_field(const Encoding *encoding, Role role);
// Does the GPU act as if this flag were set, with neither a field nor a word for it?
bool is_implied(const Subtarget *subtarget, Role role);

static inline bool is_high_half(const Operand *operand)
{
    return operand && operand_is_reg(operand) && amdgpu_reg_first_half(operand->reg) % 2;
}
