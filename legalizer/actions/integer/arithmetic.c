// Operations whose operands and result all have one type.
#include "legalizer/actions/integer/integer.h"

// As in llc, flags such as nuw stay, although the new high bits may break their promise.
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

static Outcome lower_remainder(Builder *b, Instr *remainder)
{
    Reg x = instr_source(remainder, 0);
    Reg y = instr_source(remainder, 1);
    Type type = type_of(b, x);

    Reg quotient = build_op(b, remainder->opcode == G_SREM ? G_SDIV : G_UDIV, type, x, y);
    build_sub(b, instr_result(remainder), x, build_mul(b, type, quotient, y));
    return OUTCOME_REPLACED;
}

static Outcome lower_divide_with_remainder(Builder *b, Instr *divide)
{
    bool is_signed = divide->opcode == G_SDIVREM;
    Reg x = instr_source(divide, 0);
    Reg y = instr_source(divide, 1);

    build_op(b, is_signed ? G_SDIV : G_UDIV, instr_reg(divide, 0), x, y);
    build_op(b, is_signed ? G_SREM : G_UREM, instr_reg(divide, 1), x, y);
    return OUTCOME_REPLACED;
}

static Outcome lower_min_max(Builder *b, Instr *choice)
{
    Reg x = instr_source(choice, 0);
    Reg y = instr_source(choice, 1);
    Opcode opcode = choice->opcode;
    Predicate predicate = opcode == G_SMIN || opcode == G_UMIN ? ICMP_SLT : ICMP_SGT;
    if (opcode == G_UMIN || opcode == G_UMAX)
        predicate = predicate_unsigned(predicate);

    Reg takes_x = build_icmp(b, predicate, condition_type(type_of(b, x)), x, y);
    build_select(b, instr_result(choice), takes_x, x, y);
    return OUTCOME_REPLACED;
}

static Outcome lower_abs(Builder *b, Instr *abs)
{
    Reg x = instr_source(abs, 0);
    Type type = type_of(b, x);

    Reg sign = build_ashr(b, type, x, build_constant(b, type, type_element_bits(type) - 1));
    Reg biased = build_add(b, type, x, sign);
    build_xor(b, instr_result(abs), biased, sign);
    return OUTCOME_REPLACED;
}

static Outcome lower_difference(Builder *b, Instr *difference)
{
    bool is_signed = difference->opcode == G_ABDS;
    Reg x = instr_source(difference, 0);
    Reg y = instr_source(difference, 1);
    Type type = type_of(b, x);

    Reg larger = build_op(b, is_signed ? G_SMAX : G_UMAX, type, x, y);
    Reg smaller = build_op(b, is_signed ? G_SMIN : G_UMIN, type, x, y);
    build_sub(b, instr_result(difference), larger, smaller);
    return OUTCOME_REPLACED;
}

const ActionRow integer_arithmetic_actions[] = {
    {{G_ADD, G_SUB, G_MUL}, .widen = widen_any},
    {{G_AND, G_OR, G_XOR}, .widen = widen_any, .narrow = narrow_logic, .bitcast = bitcast_logic},
    {{G_SDIV, G_SREM, G_SDIVREM, G_SMIN, G_SMAX, G_ABS, G_ABDS}, .widen = widen_signed},
    {{G_UDIV, G_UREM, G_UDIVREM, G_UMIN, G_UMAX, G_ABDU}, .widen = widen_unsigned},
    {{G_SREM, G_UREM}, .lower = lower_remainder},
    {{G_SDIVREM, G_UDIVREM}, .lower = lower_divide_with_remainder},
    {{G_SMIN, G_SMAX, G_UMIN, G_UMAX}, .lower = lower_min_max},
    {{G_ABS}, .lower = lower_abs},
    {{G_ABDS, G_ABDU}, .lower = lower_difference},
    {{0}},
};
