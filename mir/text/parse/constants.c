// Reads typed integers and floats, as LLVM IR spells them.
#include "mir/core/limits.h"
#include "mir/text/parse/parser.h"

#include <math.h>
#include <stdlib.h>

static WideInt parse_integer(Scanner *in, unsigned bits)
{
    static const char *const truths[] = {"false", "true", NULL};
    const char *start = in->at;
    int truth = bits == 1 ? scan_choice(in, truths) : -1;
    if (truth >= 0)
        return wide_unsigned(in->arena, 1, (uint64_t)truth);
    scan_accept_prefix(in, "-");
    Text digits = scan_take(in, CHAR_DIGIT);
    if (digits.size == 0 || digits.size > MAX_SCALAR_BITS)
        scan_fail(in, start, "expected an integer literal");
    return wide_parse(in->arena, bits, text_between(start, text_end(digits)), 10);
}

static uint64_t hex_value(const Scanner *in, Text digits, size_t first, size_t count)
{
    if (first + count > digits.size || count == 0 || count > 16)
        scan_fail(in, digits.data, "wrong number of hexadecimal digits for this type");
    return wide_word(wide_parse(in->arena, 64, (Text){digits.data + first, count}, 16), 0);
}

// After "0x" and the format's letter.
static Float parse_float_bits(Scanner *in, FloatFormat format)
{
    Text digits = scan_take(in, CHAR_HEX);
    if (format == FLOAT_X87)
        return (Float){format, hex_value(in, digits, 4, 16), hex_value(in, digits, 0, 4)};
    if (float_format_bits(format) > 64)
        return (Float){format, hex_value(in, digits, 0, 16), hex_value(in, digits, 16, 16)};
    uint64_t bits = hex_value(in, digits, 0, digits.size);
    return (Float){format, format == FLOAT_DOUBLE ? bits : bits & UINT16_MAX};
}

static double parse_decimal(Scanner *in)
{
    const char *end = in->at;
    while (end < in->end && *end && strchr("0123456789+-.eE", *end))
        end++;
    Text number = text_copy(in->arena, text_between(in->at, end));
    char *rest = NULL;
    double value = strtod(number.data, &rest);
    if (!text_contains(number, ".") || *rest)
        scan_expected(in, "a floating point literal, such as 1.0");
    scan_move(in, end);
    return value;
}

// Without a letter of its own, a value is written as a double, and must lose nothing.
static Float parse_float(Scanner *in, FloatFormat format)
{
    const char *start = in->at;
    bool is_hex = scan_accept_prefix(in, "0x");
    if (is_hex && float_hex_letters[format] != ' ' &&
        scan_char(in, 0) == float_hex_letters[format]) {
        in->at++;
        return parse_float_bits(in, format);
    }
    if (float_has_arithmetic(format) && (!is_hex || char_is(scan_char(in, 0), CHAR_HEX))) {
        Float wide = is_hex ? parse_float_bits(in, FLOAT_DOUBLE)
                            : float_from_double(FLOAT_DOUBLE, parse_decimal(in));
        Float value = float_from_double(format, float_to_double(wide));
        if (float_from_double(FLOAT_DOUBLE, float_to_double(value)).bits == wide.bits)
            return value;
    }
    scan_fail(in, start, "floating point constant invalid for type");
}

// After "f0x".
static Float parse_all_bits(Scanner *in, FloatFormat format)
{
    Text digits = scan_take(in, CHAR_HEX);
    size_t count = float_format_bits(format) / 4;
    if (digits.size != count)
        scan_fail(in, digits.data, "wrong number of hexadecimal digits for this type");
    if (count <= 16)
        return (Float){format, hex_value(in, digits, 0, count)};
    return (Float){format, hex_value(in, digits, count - 16, 16),
                   hex_value(in, digits, 0, count - 16)};
}

// An infinity or a NaN, after its sign.
static bool parse_special(Scanner *in, FloatFormat format, Float *value)
{
    enum { INFINITE, PLAIN, QUIET, SIGNALING };
    int which = scan_choice(in, (const char *const[]){"inf", "qnan", "nan", "snan", NULL});
    if (which < 0)
        return false;
    *value = which == PLAIN || which == QUIET ? float_quiet_nan(format) : float_infinity(format);
    if (which >= QUIET) {
        scan_expect(in, '(');
        uint64_t quiet_bit = float_quiet_nan(format).bits & ~float_infinity(format).bits;
        value->bits |= scan_unsigned_or_hex(in, quiet_bit - 1);
        scan_expect(in, ')');
    }
    return true;
}

// A decimal is rounded to the format.
static Float parse_float_of_23(Scanner *in, FloatFormat format)
{
    if (scan_accept_prefix(in, "f0x"))
        return parse_all_bits(in, format);
    if (!float_has_arithmetic(format) || text_starts_with(scan_rest(in), "0x"))
        return parse_float(in, format);
    const char *start = in->at;
    bool is_negative = scan_accept_prefix(in, "-");
    Float value;
    if ((is_negative || scan_accept_prefix(in, "+")) && parse_special(in, format, &value))
        return is_negative ? float_negate(value) : value;
    in->at = start;
    value = float_from_double(format, parse_decimal(in));
    if (isinf(float_to_double(value)))
        scan_fail(in, start, "floating point constant overflows its type");
    return value;
}

bool parse_typed_constant(const Parser *parser, Scanner *in, Operand *constant)
{
    const char *start = in->at;
    if (scan_char(in, 0) == 'i' && char_is(scan_char(in, 1), CHAR_DIGIT)) {
        in->at++;
        unsigned bits = (unsigned)scan_unsigned(in, MAX_SCALAR_BITS);
        if (bits == 0)
            scan_fail(in, start, "an integer type needs at least one bit");
        *constant = int_operand(parse_integer(in, bits));
        return true;
    }
    int format = scan_choice(in, float_type_names);
    if (format >= 0)
        *constant = float_operand(
            (reads_23(parser) ? parse_float_of_23 : parse_float)(in, (FloatFormat)format));
    return format >= 0;
}
