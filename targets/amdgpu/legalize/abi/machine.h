// For passes that read intrinsics or emit the target's own instructions.
#pragma once

#include "legalizer/actions/actions.h"
#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/subtarget/function_info.h"

static inline bool builds_for(const Builder *b, FeatureId feature)
{
    return has_feature(b->function->subtarget, feature);
}

static inline Reg trap_temporary(unsigned number)
{
    return amdgpu_regs(FILE_TTMP, number, 1);
}

// The verifier knows no intrinsic's operands, so a lowering checks them before it reads them. A
// shape has a character for each result, '=', and one for each argument:
//   v  a virtual register    r  a typed one    b  an s1    2 4 8  a scalar of that many bytes
//   p  a pointer             q  a 64-bit one   i  an immediate
// A final '*' allows more arguments.
bool intrinsic_has_shape(const Instr *instr, const char *shape);
const char *intrinsic_name(const Instr *instr);
bool intrinsic_name_has(const Instr *instr, const char *part);
// Does it take a sampler after the image?
bool intrinsic_samples(IntrinsicId image_intrinsic);
// 0, 1 or 2 for a name that ends in x, y or z.
unsigned intrinsic_dimension(const Instr *instr);

static inline Reg intrinsic_argument(const Instr *instr, unsigned index)
{
    return instr_source(instr, 1 + index);
}

// A target instruction with these explicit operands, results among them.
Instr *build_machine_from(Builder *b, Opcode opcode, const Operand *operands, unsigned count);
#define build_machine(b, opcode, ...) build_machine_from(b, opcode, OPERANDS(__VA_ARGS__))

void copy_memory_operands(Instr *to, const Instr *from);
// A new register with both a type and a class.
Reg new_reg_of_class(Builder *b, Type type, RegClassId reg_class);
// Tells the user of something that the function cannot do on this target.
void report_unsupported(const Builder *b, Severity severity, const char *what);
