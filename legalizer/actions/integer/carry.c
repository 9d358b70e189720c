// Addition and subtraction with carries and overflow flags.
#include "legalizer/actions/integer/integer.h"

typedef struct {
    Opcode opcode;
    bool subtracts;
    bool is_signed;
    bool takes_carry;
} Addition;

static const Addition additions[] = {
    {G_ADD, false, false, false},  {G_SUB, true, false, false},   {G_UADDO, false, false, false},
    {G_USUBO, true, false, false}, {G_SADDO, false, true, false}, {G_SSUBO, true, true, false},
    {G_UADDE, false, false, true}, {G_USUBE, true, false, true},  {G_SADDE, false, true, true},
    {G_SSUBE, true, true, true},
};

static Addition addition_of(const Instr *instr)
{
    const Addition *addition = additions;
    while (addition->opcode != instr->opcode)
        addition++;
    return *addition;
}

static Opcode carrying_opcode(bool subtracts, bool is_signed)
{
    if (is_signed)
        return subtracts ? G_SSUBE : G_SADDE;
    return subtracts ? G_USUBE : G_UADDE;
}

// It overflowed if the wide result does not survive a round trip through the narrow type.
static Outcome widen_overflowing(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    Addition addition = addition_of(instr);
    if (type_index == 1) {
        if (addition.takes_carry)
            convert_source(b, instr, 4, G_ZEXT, type);
        convert_result(b, instr, 1, G_TRUNC, type);
        return OUTCOME_CHANGED;
    }

    Opcode extension = addition.is_signed ? G_SEXT : G_ZEXT;
    Reg x = build_op(b, extension, type, instr_reg(instr, 2));
    Reg y = build_op(b, extension, type, instr_reg(instr, 3));
    Reg wide = addition.takes_carry
                   ? build_pair(b, carrying_opcode(addition.subtracts, false), type,
                                instr_type(instr, 1), x, y, instr_reg(instr, 4))
                         .first
                   : build_op(b, addition.subtracts ? G_SUB : G_ADD, type, x, y);
    Reg restored = build_op(b, extension, type, build_trunc(b, instr_type(instr, 0), wide));
    build_icmp(b, ICMP_NE, instr_reg(instr, 1), wide, restored);
    build_trunc(b, instr_result(instr), wide);
    return OUTCOME_REPLACED;
}

static Outcome narrow_addition(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    if (type_index != 0 || type_is_vector(instr_type(instr, 0)))
        return OUTCOME_UNABLE;
    Addition addition = addition_of(instr);
    Split x = build_split(b, instr_source(instr, 0), type);
    Split y = build_split(b, instr_source(instr, 1), type);
    RegList xs = split_pieces(b, &x);
    RegList ys = split_pieces(b, &y);

    RegList sums = {0};
    Reg carry = addition.takes_carry ? instr_source(instr, 2) : NO_REG;
    for (unsigned i = 0; i < xs.count; i++) {
        bool is_top = i + 1 == xs.count;
        Reg sum = new_reg(b, type_of(b, xs.items[i]));
        Reg carry_out =
            is_top && instr_result_count(instr) == 2 ? instr_reg(instr, 1) : new_reg(b, I1);
        if (reg_is_valid(carry))
            build_pair(b, carrying_opcode(addition.subtracts, is_top && addition.is_signed), sum,
                       carry_out, xs.items[i], ys.items[i], carry);
        else
            build_pair(b, addition.subtracts ? G_USUBO : G_UADDO, sum, carry_out, xs.items[i],
                       ys.items[i]);
        VEC_PUSH(b->arena, &sums, sum);
        carry = carry_out;
    }
    build_join_like(b, instr_result(instr), &x, sums);
    return OUTCOME_REPLACED;
}

const ActionRow carry_actions[] = {
    {{G_ADD, G_SUB}, .narrow = narrow_addition},
    {{G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UADDE, G_USUBE, G_SADDE, G_SSUBE},
     .widen = widen_overflowing,
     .narrow = narrow_addition},
    {{NO_OPCODE}},
};
