// Messages for the user, in the form that LLVM's tools give them.
#define _DEFAULT_SOURCE // for madvise
#include "mir/support/diagnostic.h"

#include "mir/support/bits.h"

#include <sys/mman.h>

// A longer line is cut to this much on each side of the caret.
enum { CONTEXT_BYTES = 200 };

enum { RESIDENT_BYTES = 4 << 20 };

void source_pass_over(const Source *source, size_t *count, size_t bytes)
{
    *count += bytes;
    if (!source->is_mapped || *count < RESIDENT_BYTES)
        return;
    *count = 0;
    madvise((void *)source->text.data, source->text.size, MADV_DONTNEED);
}

SourcePosition source_position(const Source *source, size_t offset)
{
    Text rest = source->text.data ? source->text : TEXT("");
    const char *place = rest.data + MIN(offset, rest.size);
    SourcePosition position = {.line = 1};
    Text line = text_split(&rest, '\n');
    for (; text_end(line) < place && rest.size > 0; position.line++)
        line = text_split(&rest, '\n');
    if (position.line == 1)
        text_consume(&line, BYTE_ORDER_MARK);
    if (source->line_numbers)
        position.line = source->line_numbers[position.line - 1];
    line.size -= text_ends_with(line, "\r");
    position.line_text = line;
    position.column =
        (unsigned)(place < line.data ? 0 : MIN((size_t)(place - line.data), line.size));
    position.column++;
    return position;
}

static void begin_message(Diagnostics *sink, Severity severity)
{
    static const char *const names[] = {"error: ", "warning: ", "note: "};
    sink->error_count += severity == SEVERITY_ERROR;
    put_string(&sink->text, names[severity]);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static void put_line_with_caret(Buffer *out, Text line, size_t caret)
{
    size_t begin = caret > CONTEXT_BYTES ? caret - CONTEXT_BYTES : 0;
    size_t end = MIN(line.size, caret + CONTEXT_BYTES);
    for (size_t i = begin; i < end; i++) {
        bool is_control = (unsigned char)line.data[i] < ' ' && line.data[i] != '\t';
        put_text(out, is_control ? TEXT("?") : (Text){line.data + i, 1});
    }
    put_char(out, '\n');
    for (size_t i = begin; i < caret; i++)
        if (!continues_character(line.data[i]))
            put_string(out, line.data[i] == '\t' ? "\t" : " ");
    put_string(out, "^\n");
}

static void put_message(Buffer *out, const char *format, va_list arguments)
{
    size_t start = out->size;
    put_format_list(out, format, arguments);
    buffer_abridge(out, start);
    put_char(out, '\n');
}

void diagnose(Diagnostics *sink, Severity severity, const char *format, ...)
{
    begin_message(sink, severity);
    va_list arguments;
    va_start(arguments, format);
    put_message(&sink->text, format, arguments);
    va_end(arguments);
}

void diagnose_at_list(Diagnostics *sink, Severity severity, const Source *source, size_t offset,
                      const char *format, va_list arguments)
{
    SourcePosition position = source_position(source, offset);
    begin_message(sink, severity);
    put_format(&sink->text, "%s%s:%u:%u: ", source->name, source->is_derived ? " (as MIR)" : "",
               position.line, position.column);
    put_message(&sink->text, format, arguments);
    put_line_with_caret(&sink->text, position.line_text, position.column - 1);
}

void diagnose_at(Diagnostics *sink, Severity severity, const Source *source, size_t offset,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose_at_list(sink, severity, source, offset, format, arguments);
    va_end(arguments);
}

void diagnostics_append(Diagnostics *sink, const Diagnostics *more)
{
    put_text(&sink->text, buffer_text(&more->text));
    sink->error_count += more->error_count;
}
