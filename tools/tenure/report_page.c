/* report_page.c: writes the page, with its style, script and data in place of their marks. */
#include <string.h>

#include "tenure/report.h"

/* In JSON a `<` can stand only in a string. Escaped, it cannot end the element that holds it. */
static void write_escaped(FILE *out, const char *json)
{
    for (const char *angle = NULL; (angle = strchr(json, '<')); json = angle + 1) {
        fwrite(json, 1, (size_t)(angle - json), out);
        fputs("\\u003c", out);
    }
    fputs(json, out);
}

/* Writes up to the mark, and returns what follows it. */
static const char *write_until(FILE *out, const char *page, const char *mark)
{
    const char *found = strstr(page, mark);
    fwrite(page, 1, (size_t)(found - page), out);
    return found + strlen(mark);
}

void write_page(FILE *out, const char *json)
{
    const char *rest = write_until(out, (const char *)report_html, "/*STYLE*/");
    fputs((const char *)report_css, out);
    rest = write_until(out, rest, "/*DATA*/");
    write_escaped(out, json);
    rest = write_until(out, rest, "/*SCRIPT*/");
    fputs((const char *)report_js, out);
    fputs(rest, out);
}
