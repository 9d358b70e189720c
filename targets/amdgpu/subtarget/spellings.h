// Names that AMDGPU's MIR has for numbers.
#pragma once

#include "mir/core/instr.h"
#include "mir/core/target.h"
#include "mir/text/scanner.h"

bool amdgpu_parse_mnemonic(Scanner *in, Opcode opcode, int64_t *value);
bool amdgpu_put_mnemonic(Buffer *out, const Instr *instr, int64_t value);
void amdgpu_put_asm_class(Buffer *out, const Subtarget *subtarget, unsigned number);
bool amdgpu_asm_class_named(const Subtarget *subtarget, Text name, unsigned *number);
