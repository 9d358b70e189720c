// Tokens of MIR and LLVM IR.
#include "mir/text/scanner.h"

enum {
    W = CHAR_WORD,
    L = CHAR_REG_NAME | W,
    H = CHAR_HEX | L,
    D = CHAR_DIGIT | H,
    B = CHAR_BLANK,
    N = CHAR_NESTS,
    C = B | N,
};

// clang-format off
const uint8_t char_classes[256] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, B, B, 0, 0, B, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    B, 0, N, 0, L, 0, 0, 0, N, N, 0, 0, 0, L, W, B, D, D, D, D, D, D, D, D, D, D, 0, C, N, 0, N, 0,
    0, H, H, H, H, H, H, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, N, 0, N, 0, L,
    0, H, H, H, H, H, H, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, L, N, 0, N, 0, 0,
};
// clang-format on

size_t scan_offset(const Scanner *in, const char *at)
{
    size_t offset = (uintptr_t)at - (uintptr_t)in->source->text.data;
    return offset <= in->source->text.size ? offset : in->origin;
}

void scan_fail(const Scanner *in, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_at_list(in->diagnostics, SEVERITY_ERROR, in->source, scan_offset(in, at), format,
                     arguments);
    va_end(arguments);
    longjmp(*in->escape, 1);
}

void scan_expected(const Scanner *in, const char *what)
{
    scan_fail(in, in->at, "expected %s", what);
}

static const char *find_or_end(const Scanner *in, const char *from, char c)
{
    const char *found = memchr(from, c, (size_t)(in->end - from));
    return found ? found : in->end;
}

static void skip_block_comment(Scanner *in)
{
    const char *slash = in->end - in->at > 3 ? find_or_end(in, in->at + 3, '/') : in->end;
    while (slash < in->end && slash[-1] != '*')
        slash = find_or_end(in, slash + 1, '/');
    if (slash == in->end)
        scan_fail(in, in->at, "this comment is never closed");
    in->at = slash + 1;
}

void scan_skip_blanks(Scanner *in)
{
    while (char_is(scan_char(in, 0), CHAR_BLANK)) {
        if (*in->at == ';')
            in->at = find_or_end(in, in->at, '\n');
        else if (*in->at != '/')
            in->at++;
        else if (scan_char(in, 1) == '*')
            skip_block_comment(in);
        else
            return;
    }
}

void scan_expect_word(Scanner *in, const char *word)
{
    if (!scan_accept_word(in, word))
        scan_fail(in, in->at, "expected '%s'", word);
}

void scan_expect_end(const Scanner *in)
{
    if (!scan_is_done(in))
        scan_expected(in, "nothing more here");
}

int scan_choice(Scanner *in, const char *const *words)
{
    char first = scan_char(in, 0);
    for (int i = 0; first && words[i]; i++)
        if (words[i][0] == first && scan_accept_word(in, words[i]))
            return i;
    return -1;
}

static inline uint64_t scan_digits(Scanner *in, unsigned base, uint64_t limit)
{
    Text digits = scan_take(in, base == 16 ? CHAR_HEX : CHAR_DIGIT);
    if (digits.size == 0)
        scan_fail(in, digits.data, "expected an integer literal");
    uint64_t value = 0;
    for (size_t i = 0; i < digits.size; i++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit_value(digits.data[i]), &value) || value > limit)
            scan_fail(in, digits.data, "this number is too large: the limit is %llu",
                      (unsigned long long)limit);
    return value;
}

uint64_t scan_unsigned(Scanner *in, uint64_t limit)
{
    // Nine digits cannot overflow, so they are added up as they are found.
    const char *at = in->at;
    const char *end = in->end - at > 9 ? at + 9 : in->end;
    uint64_t value = 0;
    while (at < end && is_digit(*at))
        value = 10 * value + (unsigned)(*at++ - '0');
    if (at == in->at || at - in->at == 9 || value > limit)
        return scan_digits(in, 10, limit);
    scan_move(in, at);
    return value;
}

uint64_t scan_unsigned_or_hex(Scanner *in, uint64_t limit)
{
    if (scan_accept_prefix(in, "0x") || scan_accept_prefix(in, "0X"))
        return scan_digits(in, 16, limit);
    return scan_unsigned(in, limit);
}

int64_t scan_signed(Scanner *in)
{
    if (scan_accept_prefix(in, "-"))
        return (int64_t)(0 - scan_unsigned(in, UINT64_C(1) << 63));
    return (int64_t)scan_unsigned(in, UINT64_MAX);
}

static const char *closing_quote(const Scanner *in, const char *opening)
{
    const char *quote = find_or_end(in, opening + 1, '"');
    if (quote == in->end)
        scan_fail(in, opening, "this string is never closed");
    return quote;
}

static Text unescape(Arena *arena, Text text)
{
    char *plain = arena_alloc(arena, text.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *at = text.data + i;
        plain[size] = *at;
        if (*at == '\\' && i + 1 < text.size && at[1] == '\\') {
            i++;
        } else if (*at == '\\' && i + 2 < text.size && char_is(at[1], CHAR_HEX) &&
                   char_is(at[2], CHAR_HEX)) {
            plain[size] = (char)(digit_value(at[1]) * 16 + digit_value(at[2]));
            i += 2;
        }
        size++;
    }
    return (Text){plain, size};
}

Text scan_string(Scanner *in)
{
    if (scan_char(in, 0) != '"')
        scan_expected(in, "a string in double quotes");
    Text text = text_between(in->at + 1, closing_quote(in, in->at));
    scan_move(in, text.data + text.size + 1);
    return memchr(text.data, '\\', text.size) ? unescape(in->arena, text) : text;
}

Text scan_name(Scanner *in)
{
    if (scan_char(in, 0) == '"')
        return scan_string(in);
    if (!char_is(scan_char(in, 0), CHAR_WORD))
        scan_expected(in, "a name");
    return scan_word(in);
}

static bool opens_group(char c)
{
    return c == '(' || c == '[' || c == '{' || c == '<';
}

// The next bracket, quote or semicolon; `end` if there is none.
static const char *next_nesting(const char *at, const char *end)
{
    const unsigned char *bytes = (const unsigned char *)at;
    for (; (const char *)bytes + 4 <= end; bytes += 4)
        if ((char_classes[bytes[0]] | char_classes[bytes[1]] | char_classes[bytes[2]] |
             char_classes[bytes[3]]) &
            CHAR_NESTS)
            break;
    for (at = (const char *)bytes; at < end && !char_is(*at, CHAR_NESTS);)
        at++;
    return at;
}

static const char *end_of_group(const Scanner *in, const char *opener)
{
    size_t depth = 0;
    for (const char *at = opener; at < in->end; at = next_nesting(at + 1, in->end)) {
        if (*at == '"')
            at = closing_quote(in, at);
        else if (*at == ';')
            at = find_or_end(in, at, '\n') - 1;
        else if (opens_group(*at))
            depth++;
        else if (--depth == 0)
            return at + 1;
    }
    scan_fail(in, opener, "this bracket is never closed");
}

Text scan_skip(Scanner *in)
{
    if (scan_is_done(in))
        scan_fail(in, in->at, "the text ends too soon");
    if (char_is(*in->at, CHAR_WORD))
        return scan_word(in);
    Text text = {in->at, 1};
    if (*in->at == '"')
        text = text_between(in->at, closing_quote(in, in->at) + 1);
    else if (opens_group(*in->at))
        text = text_between(in->at, end_of_group(in, in->at));
    scan_move(in, text_end(text));
    return text;
}

Text scan_statement(Scanner *in)
{
    const char *start = in->at;
    const char *at = start;
    for (const char *line_end = at; at < in->end && *at != ';' && *at != '\n';) {
        if (*at == '"')
            at = closing_quote(in, at) + 1;
        else if (opens_group(*at))
            at = end_of_group(in, at);
        else
            at++;
        if (at > line_end)
            line_end = find_or_end(in, at, '\n');
        at = next_nesting(at, line_end);
    }
    scan_move(in, at);
    return text_trim(text_between(start, at));
}

void put_quoted(Buffer *out, Text text)
{
    put_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c == '\\')
            put_string(out, "\\\\");
        else if (c < ' ' || c > '~' || c == '"')
            put_format(out, "\\%02X", c);
        else
            put_char(out, (char)c);
    }
    put_char(out, '"');
}

void put_name(Buffer *out, Text name)
{
    bool is_plain = name.size > 0 && !char_is(name.data[0], CHAR_DIGIT);
    for (size_t i = 0; is_plain && i < name.size; i++)
        is_plain = char_is(name.data[i], CHAR_WORD) && name.data[i] != '$';
    if (is_plain)
        put_text(out, name);
    else
        put_quoted(out, name);
}
