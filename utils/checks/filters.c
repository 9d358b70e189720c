#include "utils/checks/filters.h"

// Tests spell them for Python, whose \d, (?: and escapes in brackets POSIX lacks.
static const char *as_posix(Arena *arena, Text rest)
{
    Buffer out = {0};
    for (bool is_in_brackets = false; rest.size > 0;) {
        if (text_consume(&rest, "\\d")) {
            put_string(&out, is_in_brackets ? "0-9" : "[0-9]");
        } else if (is_in_brackets && text_consume(&rest, "\\w")) {
            put_string(&out, "[:alnum:]_");
        } else if (is_in_brackets && text_consume(&rest, "\\s")) {
            put_string(&out, "[:space:]");
        } else if (!is_in_brackets && text_consume(&rest, "(?:")) {
            put_char(&out, '(');
        } else {
            size_t size = *rest.data == '\\' && rest.size > 1 ? 2 : 1;
            if (is_in_brackets && size == 2)
                put_format(&out, "[.%c.]", rest.data[1]);
            else
                put_text(&out, (Text){rest.data, size});
            is_in_brackets = *rest.data == '[' || (is_in_brackets && *rest.data != ']');
            rest = (Text){rest.data + size, rest.size - size};
        }
    }
    return buffer_keep(arena, &out).data;
}

bool filters_compile(Arena *arena, Strings words, Filters *filters, Diagnostics *diagnostics)
{
    filters->items = ARENA_ARRAY(arena, Filter, words.count / 2);
    for (uint32_t i = 0; i < words.count; i += 2, filters->count++) {
        Filter *filter = &filters->items[filters->count];
        Text name = text_of(words.items[i]);
        Text expression = text_of(words.items[i + 1]);
        filter->kind = text_is(name, "filter")       ? FILTER_IN
                       : text_is(name, "filter-out") ? FILTER_OUT
                                                     : FILTER_OUT_AFTER;
        if (text_contains(expression, "\n") ||
            regcomp(&filter->expression, as_posix(arena, expression), REG_EXTENDED | REG_NOSUB)) {
            diagnose(diagnostics, SEVERITY_ERROR, "invalid regular expression '%s' in --%s",
                     expression.data, name.data);
            return false;
        }
    }
    return true;
}

void filters_release(Filters *filters)
{
    while (filters->count > 0)
        regfree(&filters->items[--filters->count].expression);
}

static bool matches(const Filter *filter, Text line)
{
    return regexec(&filter->expression, line.data, 0, NULL, 0) == 0;
}

// The first filter that matches decides. Where none does, a line passes unless one asks for lines.
static bool passes(const Filters *filters, Text line)
{
    bool is_wanted = true;
    for (uint32_t i = 0; i < filters->count; i++) {
        const Filter *filter = &filters->items[i];
        if (filter->kind != FILTER_OUT_AFTER && matches(filter, line))
            return filter->kind == FILTER_IN;
        is_wanted &= filter->kind != FILTER_IN;
    }
    return is_wanted;
}

Text filter_lines(Arena *arena, const Filters *filters, Text lines)
{
    Buffer out = {0};
    while (lines.size > 0) {
        Text line = text_copy(arena, text_split(&lines, '\n'));
        if (text_trim(line).size > 0 && passes(filters, line))
            put_format(&out, "%s\n", line.data);
        for (uint32_t i = 0; i < filters->count; i++)
            if (filters->items[i].kind == FILTER_OUT_AFTER && matches(&filters->items[i], line))
                lines.size = 0;
    }
    return buffer_keep(arena, &out);
}
