/* report.h: the parts of the report's writer. All work from one JSON value, which docs/reports.md
 * describes: a version is an object with a file, its main function and its usages. */
#ifndef TENURE_DRIVER_EXPORT_REPORT_H
#define TENURE_DRIVER_EXPORT_REPORT_H

#include "driver/export/sink.h"

/* report_data.c. A brief version has no steps, and only the buffers at each peak. NULL if it
 * fails, and the sink then has the status. */
json_t *tn_describe_version(Sink *out, const tn_module *module, const tn_assumptions *assumed,
                            bool is_brief);

/* report_table.c */
void tn_write_table(Sink *out, const json_t *report);

/* report_page.c */
void tn_write_page(Sink *out, const json_t *report);

/* These are generated from the files in page/. */
extern const unsigned char tn_report_html[], tn_report_css[], tn_report_js[];

static inline const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline json_int_t number_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* The stack and the globals count for less than any memory that is allocated and freed. */
static inline bool outranks(const json_t *usage, const json_t *other)
{
    bool is_fixed = json_is_true(json_object_get(usage, "fixed"));
    if (!other || is_fixed != json_is_true(json_object_get(other, "fixed")))
        return !other || !is_fixed;
    return number_in(usage, "peak") > number_in(other, "peak");
}

#endif
