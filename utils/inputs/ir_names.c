#include "utils/inputs/ir_names.h"

#include <ctype.h>

static bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-' || c == '$';
}

Text take_ir_name(Text *rest)
{
    const char *start = rest->data;
    if (text_consume(rest, "\"")) {
        text_split(rest, '"');
        return text_between(start, rest->data);
    }
    while (rest->size > 0 && is_name_char(*rest->data))
        *rest = (Text){rest->data + 1, rest->size - 1};
    return text_between(start, rest->data);
}
