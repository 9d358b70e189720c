// The tables of floating-point actions.
#include "legalizer/actions/float/float.h"

const ActionRow *const float_actions[] = {
    float_arithmetic_actions,
    float_compare_actions,
    float_conversion_actions,
    float_class_actions,
    NULL,
};
