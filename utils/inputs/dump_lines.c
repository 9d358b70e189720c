// Rewrites one line of a dump as MIR. A dump names values and metadata of the IR, which it lacks.
#include "utils/inputs/dump.h"
#include "utils/inputs/ir_names.h"

// "!7", "<0x55ec8c5df998>" or "!DILocation(...)".
static void skip_metadata(Text *rest)
{
    if (text_consume(rest, "<"))
        text_split(rest, '>');
    else if (text_consume(rest, "!"))
        take_ir_name(rest);
    if (text_consume(rest, "("))
        text_split(rest, ')');
}

// With the comma or space before it.
static bool skip_attachment(Text *rest)
{
    static const char *const keywords[] = {"debug-location ", "pcsections ", "mmra ",
                                           "heap-alloc-marker "};
    Text after = *rest;
    text_consume(&after, ",");
    if (!text_consume(&after, " "))
        return false;
    bool is_attachment = false;
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        is_attachment = is_attachment || text_consume(&after, keywords[i]);
    if (!is_attachment && text_consume(&after, "!"))
        is_attachment = take_ir_name(&after).size > 0 && text_consume(&after, " ");
    if (is_attachment) {
        skip_metadata(&after);
        *rest = after;
    }
    return is_attachment;
}

static void put_block_heading(Buffer *out, Text line)
{
    text_consume(&line, "bb.");
    Text number = text_take_digits(&line);
    put_format(out, "bb.%.*s:", TEXT_ARG(number));
}

void put_dump_line(Buffer *out, Text rest)
{
    if (text_starts_with(rest, "bb.")) {
        put_block_heading(out, rest);
        return;
    }
    while (rest.size > 0 && *rest.data != ';') {
        if (skip_attachment(&rest))
            continue;
        if (text_consume(&rest, "%ir.")) {
            take_ir_name(&rest);
            put_string(out, "unknown-address");
        } else if (text_consume(&rest, "%stack.")) {
            Text number = text_take_digits(&rest);
            put_format(out, "%%stack.%.*s", TEXT_ARG(number));
            take_ir_name(&rest);
        } else if (text_consume(&rest, "<regmask")) { // cut short, so taken for the usual one
            text_split(&rest, '>');
            put_string(out, "csr_amdgpu");
        } else if (*rest.data == '"') {
            put_text(out, take_ir_name(&rest));
        } else {
            put_char(out, *rest.data);
            rest = (Text){rest.data + 1, rest.size - 1};
        }
    }
}
