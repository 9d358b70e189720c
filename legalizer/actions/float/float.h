// The floating-point actions: each file's table, and the classes of G_IS_FPCLASS.
#pragma once

#include "legalizer/actions/actions.h"

// The bits of G_IS_FPCLASS's mask.
enum {
    FPCLASS_SIGNALING_NAN = 1 << 0,
    FPCLASS_QUIET_NAN = 1 << 1,
    FPCLASS_NEGATIVE_INFINITY = 1 << 2,
    FPCLASS_NEGATIVE_NORMAL = 1 << 3,
    FPCLASS_NEGATIVE_SUBNORMAL = 1 << 4,
    FPCLASS_NEGATIVE_ZERO = 1 << 5,
    FPCLASS_POSITIVE_ZERO = 1 << 6,
    FPCLASS_POSITIVE_SUBNORMAL = 1 << 7,
    FPCLASS_POSITIVE_NORMAL = 1 << 8,
    FPCLASS_POSITIVE_INFINITY = 1 << 9,

    FPCLASS_NAN = FPCLASS_SIGNALING_NAN | FPCLASS_QUIET_NAN,
    FPCLASS_INFINITY = FPCLASS_NEGATIVE_INFINITY | FPCLASS_POSITIVE_INFINITY,
    FPCLASS_NORMAL = FPCLASS_NEGATIVE_NORMAL | FPCLASS_POSITIVE_NORMAL,
    FPCLASS_SUBNORMAL = FPCLASS_NEGATIVE_SUBNORMAL | FPCLASS_POSITIVE_SUBNORMAL,
    FPCLASS_ZERO = FPCLASS_NEGATIVE_ZERO | FPCLASS_POSITIVE_ZERO,
    FPCLASS_NEGATIVE_FINITE =
        FPCLASS_NEGATIVE_NORMAL | FPCLASS_NEGATIVE_SUBNORMAL | FPCLASS_NEGATIVE_ZERO,
    FPCLASS_POSITIVE_FINITE =
        FPCLASS_POSITIVE_NORMAL | FPCLASS_POSITIVE_SUBNORMAL | FPCLASS_POSITIVE_ZERO,
    FPCLASS_FINITE = FPCLASS_NEGATIVE_FINITE | FPCLASS_POSITIVE_FINITE,
    FPCLASS_ALL = FPCLASS_FINITE | FPCLASS_INFINITY | FPCLASS_NAN,
};

extern const ActionRow float_arithmetic_actions[];
extern const ActionRow float_compare_actions[];
extern const ActionRow float_conversion_actions[];
extern const ActionRow float_class_actions[];

// For an opcode whose operands all have the result's type.
Outcome widen_float_operands(Builder *b, Instr *instr, unsigned type_index, Type type);
