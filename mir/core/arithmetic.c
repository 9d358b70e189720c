#include "mir/core/arithmetic.h"

typedef WideInt (*Binary)(Arena *arena, WideInt x, WideInt y);

static WideInt shift_left(Arena *arena, WideInt x, WideInt y)
{
    return wide_shl(arena, x, wide_limited(y, x.bits));
}

static WideInt shift_right(Arena *arena, WideInt x, WideInt y)
{
    return wide_lshr(arena, x, wide_limited(y, x.bits));
}

static WideInt shift_right_signed(Arena *arena, WideInt x, WideInt y)
{
    return wide_ashr(arena, x, wide_limited(y, x.bits));
}

static WideInt add_offset(Arena *arena, WideInt x, WideInt y)
{
    return wide_add(arena, x, wide_sext(arena, y, x.bits));
}

static const Binary binaries[FIRST_TARGET_OPCODE] = {
    [G_ADD] = wide_add,
    [G_SUB] = wide_sub,
    [G_MUL] = wide_mul,
    [G_AND] = wide_and,
    [G_OR] = wide_or,
    [G_XOR] = wide_xor,
    [G_UDIV] = wide_udiv,
    [G_SDIV] = wide_sdiv,
    [G_UREM] = wide_urem,
    [G_SREM] = wide_srem,
    [G_SHL] = shift_left,
    [G_LSHR] = shift_right,
    [G_ASHR] = shift_right_signed,
    [G_PTR_ADD] = add_offset,
};

static bool is_choice(Opcode opcode)
{
    return opcode == G_SMIN || opcode == G_SMAX || opcode == G_UMIN || opcode == G_UMAX;
}

bool opcode_is_plain_binary(Opcode opcode)
{
    return opcode < FIRST_TARGET_OPCODE && (binaries[opcode] || is_choice(opcode));
}

bool evaluate_binary(Arena *arena, Opcode opcode, WideInt x, WideInt y, WideInt *result)
{
    bool has_own_width =
        opcode == G_SHL || opcode == G_LSHR || opcode == G_ASHR || opcode == G_PTR_ADD;
    if (!has_own_width)
        y = wide_zext(arena, y, x.bits);
    if (is_choice(opcode)) {
        bool is_signed = opcode == G_SMIN || opcode == G_SMAX;
        bool is_less = (is_signed ? wide_compare_signed : wide_compare_unsigned)(x, y) < 0;
        *result = is_less == (opcode == G_SMIN || opcode == G_UMIN) ? x : y;
        return true;
    }
    bool divides = opcode == G_UDIV || opcode == G_SDIV || opcode == G_UREM || opcode == G_SREM;
    if (divides && wide_is_zero(y))
        return false;
    *result = binaries[opcode](arena, x, y);
    return true;
}

bool opcode_float_operation(Opcode opcode, FloatOperation *operation)
{
    static const Opcode opcodes[] = {
        [FLOAT_ADD] = G_FADD,           [FLOAT_SUB] = G_FSUB,         [FLOAT_MUL] = G_FMUL,
        [FLOAT_DIV] = G_FDIV,           [FLOAT_REM] = G_FREM,         [FLOAT_MINNUM] = G_FMINNUM,
        [FLOAT_MAXNUM] = G_FMAXNUM,     [FLOAT_MINIMUM] = G_FMINIMUM, [FLOAT_MAXIMUM] = G_FMAXIMUM,
        [FLOAT_COPYSIGN] = G_FCOPYSIGN,
    };
    if (!opcode_is(opcode, OPCODE_FLOAT))
        return false;
    for (unsigned i = 0; i < COUNT_OF(opcodes); i++) {
        if (opcodes[i] == opcode) {
            *operation = (FloatOperation)i;
            return true;
        }
    }
    return false;
}
