#include "legalizer/actions/operands.h"

void convert_source(Builder *b, Instr *instr, unsigned index, Opcode conversion, Type type)
{
    instr_set_reg(instr, index, build_op(b, conversion, type, instr_reg(instr, index)));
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
    build_op(b, conversion, instr_reg(instr, index), result);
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
    build_first_lanes(b, old, result);
}
