// Tells whether only LLVM 23 or later could have written a function. Comments do not count, so the
// check lines of a test never change its answer.
#include "mir/text/reader.h"

// As in "i32)" or "<2 x bf16>)".
static bool starts_with_kind(Text text)
{
    if (text_consume(&text, "<")) {
        text_take_digits(&text);
        text_consume(&text, " x ");
    }
    return (text_consume(&text, "i") || text_consume(&text, "f") || text_consume(&text, "bf")) &&
           text_take_digits(&text).size > 0 &&
           (text_starts_with(text, ")") || text_starts_with(text, ">)"));
}

static bool is_new_float(Text constant)
{
    text_split(&constant, ' ');
    if (!text_consume(&constant, "-"))
        text_consume(&constant, "+");
    return constant.size > 0 && strchr("finqs", *constant.data);
}

static bool has_new_spelling(Text line)
{
    if (text_starts_with(line, "INLINEASM"))
        return text_contains(line, "dialect") && !text_contains(line, "/*");
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        Text rest = {line.data + i + 1, line.size - i - 1};
        if (c == ';' || c == '#' || c == '`' || c == '"')
            return false;
        if ((c == '(' && starts_with_kind(rest)) ||
            (c == 'Z' && text_starts_with(rest, "_ZERO_POISON ")))
            return true;
        if (c == 'G' && text_consume(&rest, "_FCONSTANT "))
            return is_new_float(rest);
    }
    return false;
}

static unsigned release_of_document(Text document)
{
    while (document.size > 0) {
        Text line = text_trim(text_split(&document, '\n'));
        if (text_starts_with(line, "noSignedZerosFPMath:"))
            return 22;
        if (text_starts_with(line, "framePointerPolicy:") ||
            text_starts_with(line, "minNumAGPRs:") || has_new_spelling(line))
            return 23;
    }
    return 0;
}

unsigned release_of_file(const MirFile *file)
{
    size_t passed = 0;
    unsigned release = 0;
    for (uint32_t i = 0; i < file->functions.count && release == 0; i++) {
        release = release_of_document(file->functions.items[i].text);
        source_pass_over(file->source, &passed, file->functions.items[i].text.size);
    }
    return release;
}
