#include "utils/workbench/markup.h"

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

static const char style[] =
    "body{font:15px system-ui,sans-serif;margin:0 24px 96px;color:#1c2128;background:#fff}"
    "h1{font-size:22px}h2{font-size:16px;margin:24px 0 6px}[hidden]{display:none!important}"
    "nav{position:sticky;top:0;background:#fff;padding:8px 0;display:flex;gap:24px;"
    "flex-wrap:wrap;align-items:center}input{font:inherit}#count{color:#57606a}"
    "table{border-collapse:separate;border-spacing:3px}th{text-align:left;padding:2px 8px}"
    "td{padding:3px 8px;vertical-align:top}td.types{width:26em}"
    "td.types,td.features,pre,#rule{font:13px ui-monospace,monospace}"
    "td.cell{padding:0}td.cell button{font:inherit;color:inherit;border:0;border-radius:4px;"
    "padding:3px 8px;width:100%;min-width:8em;text-align:left;cursor:pointer}"
    "pre{margin:0;padding:8px;background:#f6f8fa;border-radius:4px}"
    ".legal{background:#b7ebc0}.widen{background:#c5e0ff}.narrow{background:#dccbff}"
    ".fewer{background:#ffe9a3}.more{background:#b6ecec}.bitcast{background:#dde1e6}"
    ".lower{background:#ffd3a8}.custom{background:#ffcce8}.unsupported{background:#ffb3ad}"
    "#rule{position:fixed;left:0;right:0;bottom:0;padding:14px 24px;background:#1c2128;color:#fff}";

static const char script[] =
    "const [search, only, count, rule] ="
    " ['search', 'only', 'count', 'rule'].map(id => document.getElementById(id));\n"
    "function filter() {\n"
    "  const word = search.value.trim().toLowerCase();\n"
    "  const items = [...document.querySelectorAll('.item')];\n"
    "  for (const item of items)\n"
    "    item.hidden = !item.dataset.name.toLowerCase().includes(word) ||\n"
    "                  (only.checked && item.dataset.differs === '0');\n"
    "  for (const group of document.querySelectorAll('.group'))\n"
    "    group.hidden = !group.querySelector('.item:not([hidden])');\n"
    "  count.textContent = `${items.filter(item => !item.hidden).length} of ${items.length} "
    "shown`;\n"
    "}\n"
    "search.addEventListener('input', filter);\n"
    "only.addEventListener('change', filter);\n"
    "document.addEventListener('click', event => {\n"
    "  const cell = event.target.closest('button');\n"
    "  rule.hidden = !cell && event.target !== rule;\n"
    "  if (cell) rule.textContent = cell.title;\n"
    "});\n"
    "filter();\n";

void put_page_start(Buffer *out, Text title, const char *filter_label)
{
    put_string(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n<title>");
    put_html_text(out, title);
    put_format(out, "</title>\n<style>%s</style></head>\n<body><h1>", style);
    put_html_text(out, title);
    put_format(out,
               "</h1>\n<nav><label>%s <input id=\"search\" type=\"search\"></label>\n"
               "<label><input id=\"only\" type=\"checkbox\" checked> differences only</label>\n"
               "<span id=\"count\"></span></nav>\n",
               filter_label);
}

void put_page_end(Buffer *out)
{
    put_format(
        out,
        "<div id=\"rule\" role=\"status\" hidden></div>\n<script>\n%s</script></body></html>\n",
        script);
}

static bool is_terminal(const char *path)
{
    return (!path || strcmp(path, "-") == 0) && isatty(STDOUT_FILENO);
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
