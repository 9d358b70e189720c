#include "utils/workbench/compare/markup.h"

#include "utils/pipeline/files.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

void put_json_string(Buffer *out, Text text)
{
    put_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '"' || c == '\\')
            put_format(out, "\\%c", c);
        else if ((unsigned char)c < ' ')
            put_format(out, "\\u%04x", c);
        else
            put_char(out, c);
    }
    put_char(out, '"');
}

void put_html_text(Buffer *out, Text text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\'')
            put_format(out, "&#%d;", c);
        else
            put_char(out, c);
    }
}

bool is_terminal(const char *path)
{
    return is_standard_stream(path) && isatty(STDOUT_FILENO);
}

bool wants_colour(const char *path)
{
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(path) && !(refusal && *refusal);
}

unsigned output_width(const char *path)
{
    struct winsize size = {0};
    if (is_terminal(path) && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        return size.ws_col;
    return 240;
}
