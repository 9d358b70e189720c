// Command lines.
#include "utils/cli/options.h"

#include <limits.h>

enum { HELP_COLUMN = 30 };

bool report_unknown(Diagnostics *diagnostics, const char *what, const Suggestion *suggestion)
{
    if (suggestion->best.size > 0)
        diagnose(diagnostics, SEVERITY_ERROR, "unknown %s '%.*s'; did you mean '%.*s'?", what,
                 TEXT_ARG(suggestion->word), TEXT_ARG(suggestion->best));
    else
        diagnose(diagnostics, SEVERITY_ERROR, "unknown %s '%.*s'", what,
                 TEXT_ARG(suggestion->word));
    return false;
}

const char *strings_join(Arena *arena, Strings strings, char separator)
{
    Buffer joined = {0};
    for (uint32_t i = 0; i < strings.count; i++) {
        put_repeated(&joined, separator, i > 0);
        put_string(&joined, strings.items[i]);
    }
    return buffer_keep(arena, &joined).data;
}

static const Option *find_option(const Option *const *lists, Text name)
{
    for (; *lists; lists++)
        for (const Option *option = *lists; option->name; option++)
            if (text_is(name, option->name))
                return option;
    return NULL;
}

static bool report_unknown_option(const Option *const *lists, Text name, Diagnostics *diagnostics)
{
    Suggestion suggestion = {name};
    for (; *lists; lists++)
        for (const Option *option = *lists; option->name; option++)
            suggestion_offer(&suggestion, text_of(option->name));
    return report_unknown(diagnostics, "option", &suggestion);
}

// False if the option cannot have this value.
static bool set_value(Arena *arena, const Option *option, const char *value)
{
    Text text = text_of(value);
    uint64_t number = 0;
    if (option->is_given)
        *option->is_given = true;
    if (option->flag) {
        *option->flag = text_is(text, "true") || text_is(text, "1");
        return *option->flag || text_is(text, "false") || text_is(text, "0");
    }
    if (option->number) {
        bool is_number = text_to_unsigned(text, &number) && number <= UINT_MAX;
        *option->number = (unsigned)number;
        return is_number;
    }
    if (option->string)
        *option->string = value;
    if (option->tagged) {
        VEC_PUSH(arena, option->tagged, option->name);
        VEC_PUSH(arena, option->tagged, value);
    }
    while (option->list && text.size > 0)
        VEC_PUSH(arena, option->list, text_copy(arena, text_split(&text, ',')).data);
    return true;
}

// Takes the option at the front of `words`, and its value.
static bool parse_option(Arena *arena, Strings *words, const Option *const *lists,
                         Diagnostics *diagnostics)
{
    const char *word = words->items[0] + (words->items[0][1] == '-' ? 2 : 1);
    const char *value = strchr(word, '=');
    Text name = value ? text_between(word, value++) : text_of(word);
    const Option *option = find_option(lists, name);
    if (!option && !value && name.size > 1 && is_digit(word[1]) &&
        (option = find_option(lists, (Text){word, 1})))
        value = word + 1; // as in -O0 and -j4
    if (!option)
        return report_unknown_option(lists, name, diagnostics);

    if (!value && option->flag) {
        value = "true";
    } else if (!value && words->count > 1) {
        value = *++words->items;
        words->count--;
    }
    if (!value)
        diagnose(diagnostics, SEVERITY_ERROR, "option '-%s' needs a value", option->name);
    else if (set_value(arena, option, value))
        return true;
    else
        diagnose(diagnostics, SEVERITY_ERROR, "option '-%s' takes %s, not '%s'", option->name,
                 option->flag ? "true or false" : "a number", value);
    return false;
}

bool options_parse(Arena *arena, Strings words, const Option *const *lists, Strings *operands,
                   Diagnostics *diagnostics)
{
    for (bool has_options = true; words.count > 0; words.items++, words.count--) {
        const char *word = words.items[0];
        if (!has_options || word[0] != '-' || word[1] == '\0')
            VEC_PUSH(arena, operands, word);
        else if (strcmp(word, "--") == 0)
            has_options = false;
        else if (!parse_option(arena, &words, lists, diagnostics))
            return false;
    }
    return true;
}

void put_option_usage(Buffer *out, const Option *option)
{
    bool is_letter = option->name[1] == '\0';
    put_format(out, "%s%s", is_letter ? "-" : "--", option->name);
    if (option->value_name)
        put_format(out, "%c%s", is_letter ? ' ' : '=', option->value_name);
}

void put_options_help(Buffer *out, const Option *options)
{
    for (const Option *option = options; option->name; option++) {
        if (!option->help)
            continue;
        size_t start = out->size;
        put_string(out, "  ");
        put_option_usage(out, option);
        size_t width = out->size - start;
        put_repeated(out, ' ', width < HELP_COLUMN ? HELP_COLUMN - width : 1);
        put_format(out, "%s\n", option->help);
    }
}
