// A cursor over MIR or LLVM IR, whose words, numbers, strings and comments are alike. It always
// rests on the start of a token. An error is reported once and leaves through `escape`; all memory
// is in arenas, so nothing needs cleaning up on the way.
#pragma once

#include "mir/support/diagnostic.h"

#include <setjmp.h>

typedef struct {
    const char *at;
    const char *end;
    size_t origin; // where errors point if the text is not a piece of the file
    const Source *source;
    Diagnostics *diagnostics;
    Arena *arena;
    jmp_buf *escape;
} Scanner;

enum {
    CHAR_DIGIT = 1 << 0,
    CHAR_HEX = 1 << 1,
    CHAR_REG_NAME = 1 << 2,
    CHAR_WORD = 1 << 3,  // those of a register's name, and '.'
    CHAR_BLANK = 1 << 4, // white space, and what may begin a comment
    CHAR_NESTS = 1 << 5, // what matters when skipping over brackets
};

extern const uint8_t char_classes[256];

static inline bool char_is(char c, unsigned classes)
{
    return (char_classes[(unsigned char)c] & classes) != 0;
}

size_t scan_offset(const Scanner *in, const char *at);
_Noreturn void scan_fail(const Scanner *in, const char *at, const char *format, ...) PRINTF_LIKE(3);
// "expected WHAT", at the cursor.
_Noreturn void scan_expected(const Scanner *in, const char *what);

void scan_skip_blanks(Scanner *in);

static inline void scan_move(Scanner *in, const char *to)
{
    in->at = to + (to < in->end && *to == ' ');
    if (in->at < in->end && char_is(*in->at, CHAR_BLANK))
        scan_skip_blanks(in);
}

static inline void scan_start(Scanner *in, Text text)
{
    in->end = text_end(text);
    scan_move(in, text.data);
}

// A second cursor, over other text.
static inline Scanner scan_within(const Scanner *in, Text text)
{
    Scanner inner = *in;
    scan_start(&inner, text);
    return inner;
}

static inline bool scan_is_done(const Scanner *in)
{
    return in->at == in->end;
}

// The character `ahead` places past the cursor; NUL past the end.
static inline char scan_char(const Scanner *in, size_t ahead)
{
    if ((size_t)(in->end - in->at) > ahead)
        return in->at[ahead];
    return '\0';
}

static inline Text scan_rest(const Scanner *in)
{
    return text_between(in->at, in->end);
}

// The characters of these classes from `from` on. The cursor stays.
static inline Text scan_span(const Scanner *in, const char *from, unsigned classes)
{
    const char *to = from;
    while (to < in->end && char_is(*to, classes))
        to++;
    return text_between(from, to);
}

static inline Text scan_take(Scanner *in, unsigned classes)
{
    Text text = scan_span(in, in->at, classes);
    scan_move(in, text_end(text));
    return text;
}

static inline Text scan_peek_word(const Scanner *in)
{
    return scan_span(in, in->at, CHAR_WORD);
}

// Empty where there is no word.
static inline Text scan_word(Scanner *in)
{
    return scan_take(in, CHAR_WORD);
}

static inline bool scan_accept(Scanner *in, char c)
{
    if (in->at == in->end || *in->at != c)
        return false;
    scan_move(in, in->at + 1);
    return true;
}

// Steps over the start of a token, such as "%stack.".
static inline bool scan_accept_prefix(Scanner *in, const char *prefix)
{
    if (!text_starts_with(scan_rest(in), prefix))
        return false;
    in->at += strlen(prefix);
    return true;
}

static inline bool scan_accept_word(Scanner *in, const char *word)
{
    if (!text_starts_with(scan_rest(in), word) || char_is(scan_char(in, strlen(word)), CHAR_WORD))
        return false;
    scan_move(in, in->at + strlen(word));
    return true;
}

static inline void scan_expect(Scanner *in, char c)
{
    if (!scan_accept(in, c))
        scan_fail(in, in->at, "expected '%c'", c);
}

void scan_expect_word(Scanner *in, const char *word);
void scan_expect_end(const Scanner *in);
// The index of the next word in a list that ends in NULL, or -1, and then the cursor stays.
int scan_choice(Scanner *in, const char *const *words);

// Decimal, and at most `limit`.
uint64_t scan_unsigned(Scanner *in, uint64_t limit);
// The same, or hexadecimal after "0x".
uint64_t scan_unsigned_or_hex(Scanner *in, uint64_t limit);
// Values from 2^63 up to 2^64 wrap.
int64_t scan_signed(Scanner *in);
// Without the quotes, and with escapes resolved.
Text scan_string(Scanner *in);
// A word or a string.
Text scan_name(Scanner *in);

// Steps over a word, a string, a pair of brackets with all it holds, or else one character. Gives
// that text.
Text scan_skip(Scanner *in);
// The rest of the line, and of further lines while a bracket is open, without a final comment.
Text scan_statement(Scanner *in);

// The inverses of scan_string and scan_name.
void put_quoted(Buffer *out, Text text);
void put_name(Buffer *out, Text name);
