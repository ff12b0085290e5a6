/* report_page.c: writes the page, with its style, script and data in place of their marks. */
#include "driver/export/report.h"

/* In JSON a `<` can stand only in a string. Escaped, it cannot end the element that holds it. */
static bool write_escaped(void *out, const char *json, size_t size)
{
    const char *end = json + size;
    for (const char *angle = NULL; (angle = memchr(json, '<', (size_t)(end - json)));
         json = angle + 1) {
        tn_sink_write(out, json, (size_t)(angle - json));
        tn_sink_text(out, "\\u003c");
    }
    return tn_sink_write(out, json, (size_t)(end - json));
}

/* Writes up to the mark, and returns what follows it. */
static const char *write_until(Sink *out, const char *page, const char *mark)
{
    const char *found = strstr(page, mark);
    tn_sink_write(out, page, (size_t)(found - page));
    return found + strlen(mark);
}

void tn_write_page(Sink *out, const json_t *report)
{
    const char *rest = write_until(out, (const char *)tn_report_html, "/*STYLE*/");
    tn_sink_text(out, (const char *)tn_report_css);
    rest = write_until(out, rest, "/*DATA*/");
    Sink escaped = {write_escaped, out, TN_OK};
    tn_sink_json(&escaped, report, JSON_COMPACT);
    tn_sink_note(out, escaped.status);
    rest = write_until(out, rest, "/*SCRIPT*/");
    tn_sink_text(out, (const char *)tn_report_js);
    tn_sink_text(out, rest);
}
