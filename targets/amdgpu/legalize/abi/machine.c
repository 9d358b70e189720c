// For passes that read intrinsics or emit the target's own instructions.
#include "targets/amdgpu/legalize/abi/machine.h"

static bool operand_has_shape(const Instr *instr, unsigned index, char shape)
{
    Type type = instr_type(instr, index);
    switch (shape) {
    case 'v':
        return operand_is_reg(&instr->operands[index]) && reg_is_virtual(instr_reg(instr, index));
    case 'b':
        return type_equal(type, S1);
    case 'p':
        return type_is_pointer(type);
    case 'i':
        return instr->operands[index].kind == OPERAND_IMM;
    case 'r':
        return type_is_valid(type) && !type_is_scalable(type);
    case 'q':
        return type_is_pointer(type) && type_bits(type) == 64;
    default:
        return type_equal(type, scalar_type(8 * (unsigned)(shape - '0')));
    }
}

bool intrinsic_has_shape(const Instr *instr, const char *shape)
{
    // The '=' stands where the instruction has the intrinsic's name.
    unsigned name = instr_result_count(instr);
    unsigned count = instr_explicit_count(instr);
    unsigned fixed = (unsigned)strcspn(shape, "*");
    if (count < fixed || (count > fixed && !shape[fixed]) || name >= fixed || shape[name] != '=')
        return false;
    for (unsigned i = 0; i < fixed; i++)
        if (i != name && !operand_has_shape(instr, i, shape[i]))
            return false;
    return true;
}

const char *intrinsic_name(const Instr *instr)
{
    return amdgpu_target.intrinsics[instr_intrinsic(instr)].name;
}

bool intrinsic_name_has(const Instr *instr, const char *part)
{
    return strstr(intrinsic_name(instr), part) != NULL;
}

bool intrinsic_samples(IntrinsicId image_intrinsic)
{
    const char *name = amdgpu_target.intrinsics[image_intrinsic].name;
    return strstr(name, ".sample") || strstr(name, ".gather4") || strstr(name, ".getlod");
}

unsigned intrinsic_dimension(const Instr *instr)
{
    const char *name = intrinsic_name(instr);
    char last = name[strlen(name) - 1];
    return last == 'z' ? 2 : last == 'y' ? 1 : 0;
}

Instr *build_machine_from(Builder *b, Opcode opcode, const Operand *operands, unsigned count)
{
    Instr *instr = build_bare(b, opcode);
    for (unsigned i = 0; i < count; i++)
        instr_add(instr, operands[i]);
    return instr;
}

void copy_memory_operands(Instr *to, const Instr *from)
{
    for (unsigned i = 0; i < from->memory_count; i++)
        instr_add_memory(to, from->memory[i]);
}

Reg new_reg_of_class(Builder *b, Type type, RegClassId reg_class)
{
    Reg reg = new_reg(b, type);
    reg_set_class(b->function, reg, reg_class);
    return reg;
}

void report_unsupported(const Builder *b, Severity severity, const char *what)
{
    const Function *function = b->function;
    Buffer signature = {0};
    put_ir_signature(&signature, function);
    diagnose(function->diagnostics, severity, "<unknown>:0:0: in function %.*s %.*s: %s",
             TEXT_ARG(function->name), TEXT_ARG(buffer_text(&signature)), what);
    buffer_release(&signature);
}
