// The G_VECREDUCE opcodes whose order of evaluation is free.
#include "legalizer/actions/vector/vector.h"

#include "mir/support/bits.h"

static const struct {
    Opcode reduction;
    Opcode step;
} steps[] = {
    {G_VECREDUCE_FADD, G_FADD},         {G_VECREDUCE_FMUL, G_FMUL},
    {G_VECREDUCE_FMAX, G_FMAXNUM},      {G_VECREDUCE_FMIN, G_FMINNUM},
    {G_VECREDUCE_FMAXIMUM, G_FMAXIMUM}, {G_VECREDUCE_FMINIMUM, G_FMINIMUM},
    {G_VECREDUCE_ADD, G_ADD},           {G_VECREDUCE_MUL, G_MUL},
    {G_VECREDUCE_AND, G_AND},           {G_VECREDUCE_OR, G_OR},
    {G_VECREDUCE_XOR, G_XOR},           {G_VECREDUCE_SMAX, G_SMAX},
    {G_VECREDUCE_SMIN, G_SMIN},         {G_VECREDUCE_UMAX, G_UMAX},
    {G_VECREDUCE_UMIN, G_UMIN},
};

static Opcode step_of(Opcode reduction)
{
    for (unsigned i = 0; i < COUNT_OF(steps); i++)
        if (steps[i].reduction == reduction)
            return steps[i].step;
    return NO_OPCODE;
}

// A balanced tree for a power of two of values, else a chain. It overwrites the list.
static Reg build_combined(Builder *b, Opcode step, Type type, RegList values)
{
    Reg *items = values.items;
    if (is_pow2(values.count)) {
        for (size_t count = values.count / 2; count > 0; count /= 2)
            for (size_t i = 0; i < count; i++)
                items[i] = build_op(b, step, type, items[2 * i], items[2 * i + 1]);
    } else {
        for (unsigned i = 1; i < values.count; i++)
            items[0] = build_op(b, step, type, items[0], items[i]);
    }
    return items[0];
}

// As in llc, the steps do not inherit the reduction's flags.
static Outcome fewer_reduction(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index != 1 || type_is_vector(type))
        return OUTCOME_UNABLE;
    RegList elements = build_sub_vectors(b, instr_reg(instr, 1), 1);
    if (!type_equal(instr_type(instr, 0), type))
        return OUTCOME_UNABLE;
    build_copy(b, instr_result(instr), build_combined(b, step_of(instr->opcode), type, elements));
    return OUTCOME_REPLACED;
}

// The reduction of a single element is that element.
static Outcome lower_reduction(Builder *b, Instr *instr)
{
    (void)b;
    Type source = instr_type(instr, 1);
    if (!type_is_scalar(source) || type_bits(source) > type_bits(instr_type(instr, 0)))
        return OUTCOME_UNABLE;
    instr_set_opcode(instr, OP_COPY);
    return OUTCOME_CHANGED;
}

const ActionRow reduce_actions[] = {
    {{G_VECREDUCE_FADD, G_VECREDUCE_FMUL, G_VECREDUCE_FMAX, G_VECREDUCE_FMIN, G_VECREDUCE_FMAXIMUM,
      G_VECREDUCE_FMINIMUM, G_VECREDUCE_ADD, G_VECREDUCE_MUL, G_VECREDUCE_AND, G_VECREDUCE_OR,
      G_VECREDUCE_XOR, G_VECREDUCE_SMAX, G_VECREDUCE_SMIN, G_VECREDUCE_UMAX, G_VECREDUCE_UMIN},
     .fewer = fewer_reduction,
     .lower = lower_reduction},
    {{NO_OPCODE}},
};
