// Spells float constants.
#include "mir/support/bits.h"
#include "mir/text/print/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_DIGITS = 6 };

// llc rounds only after it has cut the exact digits, taken as an integer, down to about 20 bits.
// Where six digits are left, it has in effect rounded toward zero: 0.7 comes out as 0.699999.
static bool keeps_rounding_digit(double magnitude, long decimal_exponent)
{
    int exponent = 0;
    uint64_t significand = (uint64_t)ldexp(frexp(magnitude, &exponent), 53);
    int places = MAX(53 - exponent - __builtin_ctzll(significand), 0);
    int bits = (int)floor(log2(magnitude) + places * log2(10)) + 1;
    return decimal_exponent + 1 + places - MAX(bits - 20, 0) * 59 / 196 > SHOWN_DIGITS;
}

// False, with nothing put, unless the digits give the very value when they are read in this format.
static bool put_decimal(Buffer *out, double value, FloatFormat format)
{
    if (!isfinite(value))
        return false;
    char exact[48];
    char shown[32];
    snprintf(exact, sizeof exact, "%.30e", fabs(value));
    long exponent = strtol(strchr(exact, 'e') + 1, NULL, 10);
    snprintf(shown, sizeof shown, "%.*se%ld", SHOWN_DIGITS + 1, exact, exponent);
    double rounded = strtod(shown, NULL);
    if (value != 0 && exact[SHOWN_DIGITS + 1] >= '5' && keeps_rounding_digit(fabs(value), exponent))
        rounded += pow(10, (double)(exponent + 1 - SHOWN_DIGITS));
    snprintf(shown, sizeof shown, "%.5e", copysign(rounded, value));
    if (float_to_double(float_from_double(format, strtod(shown, NULL))) != value)
        return false;
    const char *end = strchr(shown, 'e');
    put_format(out, "%.*s0%s", (int)(end - shown), shown, end);
    return true;
}

// A single is written as the double that it equals.
static void put_as_in_22(Buffer *out, Float value)
{
    char letter = float_hex_letters[value.format];
    if (letter == ' ') {
        double wide = float_to_double(value);
        if (!put_decimal(out, wide, FLOAT_DOUBLE))
            put_format(out, "0x%" PRIX64, float_from_double(FLOAT_DOUBLE, wide).bits);
    } else if (float_format_bits(value.format) == 16) {
        put_format(out, "0x%c%04" PRIX64, letter, value.bits);
    } else if (value.format == FLOAT_X87) {
        put_format(out, "0x%c%04" PRIX64 "%016" PRIX64, letter, value.high_bits, value.bits);
    } else {
        put_format(out, "0x%c%016" PRIX64 "%016" PRIX64, letter, value.bits, value.high_bits);
    }
}

static void put_special(Buffer *out, Float value)
{
    uint64_t quiet_bit = float_quiet_nan(value.format).bits & ~float_infinity(value.format).bits;
    uint64_t payload = value.bits & (quiet_bit - 1);
    put_char(out, float_is_negative(value) ? '-' : '+');
    if (payload == 0)
        put_string(out, float_is_nan(value) ? "qnan" : "inf");
    else
        put_format(out, "%snan(0x%" PRIX64 ")", float_is_signaling(value) ? "s" : "", payload);
}

// A quad whose value a double holds. Only those can have six digits that mean them.
static bool narrow_quad(Float quad, double *value)
{
    int exponent = (int)(quad.high_bits >> 48 & 0x7fff) - 16383;
    uint64_t fraction = quad.high_bits & low_bits_mask(48);
    bool is_zero = exponent == -16383 && fraction == 0;
    *value = is_zero ? 0 : ldexp(1 + ldexp((double)fraction, -48), exponent);
    *value = quad.high_bits >> 63 ? -*value : *value;
    return quad.format == FLOAT_QUAD && quad.bits == 0 && (is_zero || abs(exponent) < 20) &&
           (fraction & low_bits_mask(28)) == 0;
}

static void put_as_in_23(Buffer *out, Float value)
{
    int digits = (int)float_format_bits(value.format) / 4;
    double narrow = 0;
    if (!float_has_arithmetic(value.format)) {
        if (!narrow_quad(value, &narrow) || !put_decimal(out, narrow, FLOAT_DOUBLE))
            put_format(out, "f0x%0*" PRIX64 "%016" PRIX64, digits - 16, value.high_bits,
                       value.bits);
    } else if (!isfinite(float_to_double(value))) {
        put_special(out, value);
    } else if (!put_decimal(out, float_to_double(value), value.format)) {
        put_format(out, "f0x%0*" PRIX64, digits, value.bits);
    }
}

void print_float(const Printer *printer, Float value)
{
    put_string(printer->out, float_type_names[value.format]);
    put_char(printer->out, ' ');
    (is_since_23(printer->function) ? put_as_in_23 : put_as_in_22)(printer->out, value);
}
