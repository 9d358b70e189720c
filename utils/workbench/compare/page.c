#include "utils/workbench/compare/page.h"

extern const Source page_files[];

static void put_page_file(Buffer *out, const char *name)
{
    for (const Source *file = page_files; file->name; file++)
        if (strcmp(file->name, name) == 0)
            put_text(out, file->text);
}

void put_attribute(Buffer *out, const char *name, Text text)
{
    put_format(out, " %s=\"", name);
    put_html_text(out, text);
    put_char(out, '"');
}

void put_page_start(const Comparison *comparison, PageKind kind)
{
    Buffer *out = comparison->out;
    const char *title = kind == PAGE_OF_CODE           ? "Generated code, compared"
                        : comparison->is_past_legality ? "Rules, compared"
                                                       : "Legality rules, compared";
    put_format(out,
               "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
               "<meta name=\"viewport\" content=\"width=device-width\">\n"
               "<title>%s</title>\n<style>\n",
               title);
    put_page_file(out, "style.css");
    put_format(out, "</style></head>\n<body data-columns=\"%u\"><h1>%s</h1>\n",
               comparison->columns.count, title);
    put_page_file(out, kind == PAGE_OF_CODE ? "code.html" : "rules.html");
    put_string(out, "<p id=\"empty\" hidden></p>\n");
}

void put_page_end(const Comparison *comparison, PageKind kind)
{
    Buffer *out = comparison->out;
    put_string(out, "<div id=\"rule\" role=\"status\" hidden></div>\n<script>\n");
    put_page_file(out, "view.js");
    put_page_file(out, kind == PAGE_OF_CODE ? "code.js" : "rules.js");
    put_string(out, "</script></body></html>\n");
}
