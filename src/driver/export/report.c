/* report.c: chooses the function that a report is about, and writes it in the format asked for. */
#include "driver/export/report.h"

#include "driver/driver.h"

/* Makes the function with this name the version's main one or, with no name, the largest that
 * nothing calls. False if there is no such function. */
static bool choose_function(json_t *version, const char *name)
{
    const json_t *usages = json_object_get(version, "usages"), *usage = NULL, *best = NULL;
    for (size_t i = 0; (usage = json_array_get(usages, i)); i++) {
        const char *function = text_in(usage, "function");
        if (*function &&
            (name ? strcmp(function + 1, name + (*name == '@')) == 0
                  : !json_is_true(json_object_get(usage, "called"))) &&
            outranks(usage, best))
            best = usage;
    }
    /* The key is there already, so setting it takes no memory. */
    return best && !json_object_set(version, "function", json_object_get(best, "function"));
}

typedef struct {
    const tn_module *module;
    const tn_report_options *options;
} Request;

static tn_status refuse_function(tn_context *context, void *data)
{
    const Request *request = data;
    return tn_refuse(context, "no function named '%s' allocates memory in '%s'",
                     request->options->function, request->module->module.source->name);
}

static void add_comparison(Sink *out, json_t *report, const tn_report_options *options)
{
    json_t *other = tn_describe_version(out, options->compare, &options->assumed,
                                        options->format == TN_REPORT_TABLE);
    if (!other)
        return;
    if (!choose_function(other, text_in(report, "function")))
        choose_function(other, NULL);
    if (json_object_set_new(report, "compare", other))
        tn_sink_note(out, TN_OUT_OF_MEMORY);
}

static void write_in_format(Sink *out, const json_t *report, tn_report_format format)
{
    if (format == TN_REPORT_TABLE)
        tn_write_table(out, report);
    else if (format == TN_REPORT_PAGE)
        tn_write_page(out, report);
    else if (tn_sink_json(out, report, JSON_COMPACT))
        tn_sink_text(out, "\n");
}

tn_status tn_module_write_report(const tn_module *module, const tn_report_options *options,
                                 tn_writer writer, void *user)
{
    Sink out = {writer, user, TN_OK};
    json_t *report =
        tn_describe_version(&out, module, &options->assumed, options->format == TN_REPORT_TABLE);
    if (!report)
        return out.status;
    if (!choose_function(report, options->function) && options->function)
        out.status =
            tn_guarded(module->owned.context, refuse_function, &(Request){module, options});
    else if (options->compare)
        add_comparison(&out, report, options);
    if (out.status == TN_OK)
        write_in_format(&out, report, options->format);
    json_decref(report);
    return out.status;
}
