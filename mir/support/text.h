// Borrowed text, and a growing buffer to write text into.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "mir/support/arena.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

// Not terminated by NUL. Print one with "%.*s" and TEXT_ARG.
typedef struct {
    const char *data;
    size_t size;
} Text;

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
#define TEXT_ARG(text) (int)(text).size, ((text).data ? (text).data : "")

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *begin, const char *end)
{
    return (Text){begin, (size_t)(end - begin)};
}

static inline const char *text_end(Text text)
{
    return text.data + text.size;
}

// Does `part` start inside `whole`, or at its end?
static inline bool text_is_within(Text part, Text whole)
{
    return (uintptr_t)part.data - (uintptr_t)whole.data <= whole.size;
}

static inline bool text_equal(Text a, Text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    // Searches through tables of names mostly end here, without measuring the string.
    if (text.size > 0 && text.data[0] != string[0])
        return false;
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    if (text.size > 0 && prefix[0] && text.data[0] != prefix[0])
        return false;
    size_t size = strlen(prefix);
    return text.size >= size && (size == 0 || memcmp(text.data, prefix, size) == 0);
}

// Removes the prefix if it is there.
static inline bool text_consume(Text *text, const char *prefix)
{
    if (!text_starts_with(*text, prefix))
        return false;
    *text = text_between(text->data + strlen(prefix), text->data + text->size);
    return true;
}

static inline bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

// Of a decimal or hexadecimal digit.
static inline unsigned digit_value(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
}

static inline Text text_trim_start(Text text)
{
    size_t count = 0;
    while (count < text.size && is_space(text.data[count]))
        count++;
    return count ? (Text){text.data + count, text.size - count} : text;
}

// Is it empty, but for white space and a comment that starts with '#'?
static inline bool line_is_blank(Text line)
{
    line = text_trim_start(line);
    return line.size == 0 || line.data[0] == '#';
}

bool text_ends_with(Text text, const char *suffix);
bool text_contains(Text text, const char *needle);
Text text_trim(Text text);
// How many spaces it begins with. A tab ends them.
size_t text_indentation(Text text);
// Takes what stands before the next separator, and the separator, off the front of `rest`.
Text text_split(Text *rest, char separator);
Text text_take_digits(Text *rest);
// These three results are terminated by NUL.
Text text_copy(Arena *arena, Text text);
Text text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
Text text_format_list(Arena *arena, const char *format, va_list arguments);
// Decimal digits only; false if there is anything else, or the number does not fit.
bool text_to_unsigned(Text text, uint64_t *value);

// Finds the candidate nearest to a misspelt word: offer each, then read `best`.
typedef struct {
    Text word;
    Text best; // empty while nothing is near enough
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, Text candidate);

// On the heap. A zeroed Buffer is empty.
typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_release(Buffer *buffer);
// Copies the text to the arena, and releases the buffer.
Text buffer_keep(Arena *arena, Buffer *buffer);

static inline void put_text(Buffer *out, Text text)
{
    if (text.size == 0)
        return;
    if (out->capacity - out->size < text.size)
        buffer_grow(out, text.size);
    memcpy(out->data + out->size, text.data, text.size);
    out->size += text.size;
}

static inline void put_string(Buffer *out, const char *string)
{
    put_text(out, text_of(string));
}

static inline void put_char(Buffer *out, char c)
{
    if (out->size == out->capacity)
        buffer_grow(out, 1);
    out->data[out->size++] = c;
}

// For messages: if what was put since `start` is very long, "..." replaces its middle.
void buffer_abridge(Buffer *buffer, size_t start);
void put_unsigned(Buffer *out, uint64_t value);
void put_signed(Buffer *out, int64_t value);
void put_repeated(Buffer *out, char c, size_t count);
void put_format(Buffer *out, const char *format, ...) PRINTF_LIKE(2);
void put_format_list(Buffer *out, const char *format, va_list arguments);

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer->data, buffer->size};
}
