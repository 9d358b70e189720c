// The three helpers of float division. The first scales an operand so that no step of the
// refinement overflows or loses digits, the second undoes that in the last step, and the third puts
// right the special cases.
#include "targets/amdgpu/isa/meaning/eval.h"

#include <math.h>

typedef struct {
    int step;       // of the scaling, as a power of two
    int widest_gap; // between the exponents of an unscaled division
    int digits;     // after the point
    int least_exponent;
} Limits;

static Limits limits_of(FloatFormat format)
{
    if (format == FLOAT_HALF)
        return (Limits){0, 0, 10, -14};
    return format == FLOAT_SINGLE ? (Limits){64, 96, 23, -126} : (Limits){128, 768, 52, -1022};
}

// A denormal counts as just below the least normal number.
static int exponent_of(Limits limits, double x)
{
    return ilogb(x) < limits.least_exponent ? limits.least_exponent - 1 : ilogb(x);
}

void amdgpu_div_scale(Lane *lane)
{
    Limits limits = limits_of(lane->format);
    double x = lane->real[0];
    double y = lane->real[1];
    double least = ldexp(1, limits.least_exponent);
    int x_steps = 0;
    int y_steps = 0;
    if (x == 0 || y == 0) {
        x = y = NAN;
    } else if (!isfinite(x) || !isfinite(y)) {
        x_steps = y_steps = 0;
    } else if (exponent_of(limits, x) - exponent_of(limits, y) >= limits.widest_gap) {
        y_steps = 1;
    } else if (fabs(y) < least) {
        x_steps = y_steps = 1;
    } else if (fabs(1 / y) < least) {
        x_steps = fabs(x / y) < least ? 0 : -1;
        y_steps = -1;
    } else if (fabs(x / y) < least) {
        x_steps = 1;
    } else if (exponent_of(limits, x) < limits.least_exponent + limits.digits) {
        x_steps = y_steps = 1;
    }
    lane->real_result =
        lane_word(lane, 2) ? ldexp(x, x_steps * limits.step) : ldexp(y, y_steps * limits.step);
    lane_give(lane, 1, x_steps != y_steps);
}

// The scaled sum is rounded once.
void amdgpu_div_fmas(Lane *lane)
{
    const double *x = lane->real;
    double sum = fused_multiply_add(lane->format, x[0], x[1], x[2]);
    int step = wide_bit(lane->x[3], 0) ? limits_of(lane->format).step : 0;
    step = fabs(x[2]) >= 1 ? step : -step;
    lane->real_result = ldexp(sum, step);
    double lost = sum - ldexp(lane->real_result, -step);
    double residue = fma(x[0], x[1], x[2] - sum);
    if (lane->format == FLOAT_DOUBLE && fabs(lost) == ldexp(1, -1075 - step) && lost != 0 &&
        residue != 0 && signbit(residue) == signbit(lost))
        lane->real_result = nextafter(lane->real_result, copysign(INFINITY, lost));
}

void amdgpu_div_fixup(Lane *lane)
{
    Limits limits = limits_of(lane->format);
    double quotient = lane->real[0];
    double y = lane->real[1];
    double x = lane->real[2];
    if (x == 0 || y == 0 || !isfinite(x) || !isfinite(y)) {
        lane->real_result = x / y;
        return;
    }
    if (ilogb(x) - ilogb(y) < limits.least_exponent - limits.digits - 1)
        quotient = 0;
    lane->real_result = copysign(isnan(quotient) ? INFINITY : quotient, x / y);
}
