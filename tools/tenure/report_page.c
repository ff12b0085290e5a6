/* report_page.c: writes the page, with its style, script and data in place of their marks. */
#include <string.h>

#include "tenure/report.h"

/* In JSON a `<` can stand only in a string. Escaped, it cannot end the element that holds it. */
static int write_escaped(const char *bytes, size_t size, void *out)
{
    for (const char *angle = NULL; (angle = memchr(bytes, '<', size)); bytes = angle + 1) {
        fwrite(bytes, 1, (size_t)(angle - bytes), out);
        fputs("\\u003c", out);
        size -= (size_t)(angle - bytes) + 1;
    }
    return fwrite(bytes, 1, size, out) == size ? 0 : -1;
}

/* Writes up to the mark, and returns what follows it. */
static const char *write_until(FILE *out, const char *page, const char *mark)
{
    const char *found = strstr(page, mark);
    fwrite(page, 1, (size_t)(found - page), out);
    return found + strlen(mark);
}

bool write_page(FILE *out, const json_t *report)
{
    const char *rest = write_until(out, (const char *)report_html, "/*STYLE*/");
    fputs((const char *)report_css, out);
    rest = write_until(out, rest, "/*DATA*/");
    bool ok = json_dump_callback(report, write_escaped, out, JSON_COMPACT) == 0;
    rest = write_until(out, rest, "/*SCRIPT*/");
    fputs((const char *)report_js, out);
    fputs(rest, out);
    return ok;
}
