#include "legalizer/actions/operands.h"

// Since LLVM 23 the conversions around a widened float operation share its flags.
static InstrFlags conversion_flags(const Instr *instr, Opcode conversion)
{
    bool is_float = conversion == G_FPEXT || conversion == G_FPTRUNC;
    return is_float && is_since_23(instr->function) ? instr->flags : NO_FLAGS;
}

void convert_source(Builder *b, Instr *instr, unsigned index, Opcode conversion, Type type)
{
    InstrFlags flags = conversion_flags(instr, conversion);
    instr_set_reg(instr, index, build_flagged(b, conversion, type, flags, instr_reg(instr, index)));
}

static void step_forward(Builder *b)
{
    if (b->position)
        b->position = b->position->next;
}

void convert_result(Builder *b, Instr *instr, unsigned index, Opcode conversion, Type type)
{
    Reg result = new_reg(b, type);
    step_forward(b);
    build_flagged(b, conversion, instr_reg(instr, index), conversion_flags(instr, conversion),
                  result);
    instr_set_reg(instr, index, result);
}

void pad_source(Builder *b, Instr *instr, unsigned index, Type type)
{
    instr_set_reg(instr, index, build_padded(b, type, instr_reg(instr, index)));
}

void pad_result(Builder *b, Instr *instr, unsigned index, Type type)
{
    Reg old = instr_reg(instr, index);
    Reg result = new_reg(b, type);
    step_forward(b);
    instr_set_reg(instr, index, result);
    build_first_elements(b, old, result);
}
