// Borrowed text, and a growing buffer to write text into.
#include "mir/support/text.h"

#include "mir/support/bits.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

bool text_ends_with(Text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size &&
           (size == 0 || memcmp(text.data + text.size - size, suffix, size) == 0);
}

bool text_contains(Text text, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t i = 0; i + size <= text.size; i++)
        if (size == 0 || (text.data[i] == *needle && memcmp(text.data + i, needle, size) == 0))
            return true;
    return false;
}

Text text_trim(Text text)
{
    text = text_trim_start(text);
    while (text.size > 0 && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

size_t text_indentation(Text text)
{
    size_t count = 0;
    while (count < text.size && text.data[count] == ' ')
        count++;
    return count;
}

Text text_split(Text *rest, char separator)
{
    Text whole = *rest;
    if (whole.size == 0)
        return whole;
    const char *end = text_end(whole);
    const char *found = memchr(whole.data, separator, whole.size);
    *rest = text_between(found ? found + 1 : end, end);
    return text_between(whole.data, found ? found : end);
}

Text text_take_digits(Text *rest)
{
    Text digits = {rest->data, 0};
    while (digits.size < rest->size && is_digit(rest->data[digits.size]))
        digits.size++;
    if (digits.size > 0)
        *rest = (Text){rest->data + digits.size, rest->size - digits.size};
    return digits;
}

Text text_copy(Arena *arena, Text text)
{
    char *copy = arena_alloc(arena, text.size + 1);
    if (text.size > 0)
        memcpy(copy, text.data, text.size);
    return (Text){copy, text.size};
}

Text text_format_list(Arena *arena, const char *format, va_list arguments)
{
    Buffer out = {0};
    put_format_list(&out, format, arguments);
    return buffer_keep(arena, &out);
}

Text text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool text_to_unsigned(Text text, uint64_t *value)
{
    uint64_t number = 0;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    *value = number;
    return text.size > 0;
}

enum { LONGEST_SUGGESTION = 96 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours, with case disregarded.
static size_t edit_distance(Text a, Text b, size_t limit)
{
    size_t rows[3][LONGEST_SUGGESTION + 1] = {0};
    for (size_t i = 0; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t replace = above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
            row[j] = MIN(replace, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
        // Distances never fall along the diagonal that ends in the result.
        if (i + b.size >= a.size && row[i + b.size - a.size] > limit)
            return limit + 1;
    }
    return rows[a.size % 3][b.size];
}

void suggestion_offer(Suggestion *suggestion, Text candidate)
{
    if (suggestion->word.size > LONGEST_SUGGESTION || candidate.size > LONGEST_SUGGESTION)
        return;
    size_t limit = suggestion->best.size ? suggestion->distance : (suggestion->word.size + 2) / 3;
    size_t distance = edit_distance(suggestion->word, candidate, limit);
    if (distance <= limit && (suggestion->best.size == 0 || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void buffer_grow(Buffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->size >= extra)
        return;
    buffer->capacity = MAX(2 * buffer->capacity, buffer->size + extra + 256);
    buffer->data = heap_resize(buffer->data, buffer->capacity);
}

void buffer_release(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}

Text buffer_keep(Arena *arena, Buffer *buffer)
{
    Text text = text_copy(arena, buffer_text(buffer));
    buffer_release(buffer);
    return text;
}

void buffer_abridge(Buffer *buffer, size_t start)
{
    enum { HEAD_BYTES = 500, TAIL_BYTES = 200, MAX_BYTES = 1500 };
    static const char gap[] = " ... ";
    if (buffer->size - start <= MAX_BYTES)
        return;
    char *head_end = buffer->data + start + HEAD_BYTES;
    memcpy(head_end, gap, sizeof gap - 1);
    memmove(head_end + sizeof gap - 1, buffer->data + buffer->size - TAIL_BYTES, TAIL_BYTES);
    buffer->size = start + HEAD_BYTES + sizeof gap - 1 + TAIL_BYTES;
}

void put_unsigned(Buffer *out, uint64_t value)
{
    enum { MOST_DIGITS = 20 };
    if (out->capacity - out->size < MOST_DIGITS)
        buffer_grow(out, MOST_DIGITS);
    size_t digits = value < 10 ? 1 : value < 100 ? 2 : value < 1000 ? 3 : 4;
    for (uint64_t rest = value / 10000; rest > 0; rest /= 10)
        digits++;
    char *first = out->data + out->size;
    out->size += digits;
    for (; digits > 1; value /= 10)
        first[--digits] = (char)('0' + value % 10);
    *first = (char)('0' + value);
}

void put_signed(Buffer *out, int64_t value)
{
    if (value < 0)
        put_char(out, '-');
    put_unsigned(out, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void put_repeated(Buffer *out, char c, size_t count)
{
    if (count == 0)
        return;
    buffer_grow(out, count);
    memset(out->data + out->size, c, count);
    out->size += count;
}

void put_format_list(Buffer *out, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    buffer_grow(out, 1);
    size_t room = out->capacity - out->size;
    int written = vsnprintf(out->data + out->size, room, format, arguments);
    size_t size = written > 0 ? (size_t)written : 0;
    if (size >= room) {
        buffer_grow(out, size + 1);
        (void)vsnprintf(out->data + out->size, size + 1, format, again);
    }
    out->size += size;
    va_end(again);
}

void put_format(Buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_format_list(out, format, arguments);
    va_end(arguments);
}
