// Operations whose operands and result all have one type.
#include "legalizer/actions/integer/integer.h"

static Outcome widen_by(Builder *b, Instr *instr, Type type, Opcode extension)
{
    unsigned results = instr_result_count(instr);
    for (unsigned i = results; i < instr_explicit_count(instr); i++)
        convert_source(b, instr, i, extension, type);
    for (unsigned i = 0; i < results; i++) {
        if (i > 0)
            builder_move(b, instr->block, b->position ? b->position->previous : instr->block->last);
        convert_result(b, instr, i, G_TRUNC, type);
    }
    return OUTCOME_CHANGED;
}

static Outcome widen_any(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    drop_flags_of_high_bits(instr);
    return widen_by(b, instr, type, G_ANYEXT);
}

static Outcome widen_signed(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    return widen_by(b, instr, type, G_SEXT);
}

static Outcome widen_unsigned(Builder *b, Instr *instr, unsigned type_index, Type type)
{
    (void)type_index;
    return widen_by(b, instr, type, G_ZEXT);
}

static Outcome narrow_logic(Builder *b, Instr *logic, unsigned type_index, Type type)
{
    (void)type_index;
    if (type_is_vector(instr_type(logic, 0)))
        return OUTCOME_UNABLE;
    Split x = build_split(b, instr_reg(logic, 1), type);
    Split y = build_split(b, instr_reg(logic, 2), type);
    RegList xs = split_pieces(b, &x);
    RegList ys = split_pieces(b, &y);
    RegList results = {0};
    for (unsigned i = 0; i < xs.count; i++)
        VEC_PUSH(b->arena, &results,
                 build_op(b, logic->opcode, type_of(b, xs.items[i]), xs.items[i], ys.items[i]));
    build_join_like(b, instr_result(logic), &x, results);
    return OUTCOME_REPLACED;
}

static Outcome bitcast_logic(Builder *b, Instr *logic, unsigned type_index, Type type)
{
    (void)type_index;
    convert_source(b, logic, 1, G_BITCAST, type);
    convert_source(b, logic, 2, G_BITCAST, type);
    convert_result(b, logic, 0, G_BITCAST, type);
    return OUTCOME_CHANGED;
}

const ActionRow integer_arithmetic_actions[] = {
    {{G_ADD, G_SUB, G_MUL}, .widen = widen_any},
    {{G_AND, G_OR, G_XOR}, .widen = widen_any, .narrow = narrow_logic, .bitcast = bitcast_logic},
    {{G_SDIV, G_SREM, G_SDIVREM, G_SMIN, G_SMAX, G_ABS, G_ABDS}, .widen = widen_signed},
    {{G_UDIV, G_UREM, G_UDIVREM, G_UMIN, G_UMAX, G_ABDU}, .widen = widen_unsigned},
    {{NO_OPCODE}},
};
