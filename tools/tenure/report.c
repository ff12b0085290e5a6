/* report.c: `tenure report` shows where a program's memory goes, as a table, JSON or a page. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/input.h"
#include "tenure/command.h"

static bool read_count(const Job *job, const char *name, int64_t *count)
{
    const char *text = flag_value(&job->line, name);
    char *end = NULL;
    if (!text)
        return true;
    errno = 0;
    *count = strtoll(text, &end, 10);
    return (!errno && !*end && *count > 0) ||
           show_error("--%s takes a whole number above 0, not '%s'", name, text);
}

static bool wants_page(const Job *job)
{
    const char *path = flag_value(&job->line, "o"), *ending = path ? strrchr(path, '.') : NULL;
    return flag_value(&job->line, "html") ||
           (ending && !flag_value(&job->line, "json") &&
            (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0));
}

static tn_module *read_other(const Job *job, const char *path)
{
    tn_module *module = NULL;
    FILE *stream = open_file(path);
    if (!stream)
        return NULL;
    succeeded(tn_module_read(job->context, path, stream, &module));
    fclose(stream);
    return module;
}

static bool run(Job *job)
{
    tn_report_options options = {.function = flag_value(&job->line, "function")};
    if (flag_value(&job->line, "json") && flag_value(&job->line, "html"))
        return show_error("--json and --html cannot both be given");
    if (!read_count(job, "assume-size", &options.assumed.size) ||
        !read_count(job, "assume-trips", &options.assumed.trips))
        return false;
    options.format = wants_page(job)                  ? TN_REPORT_PAGE
                     : flag_value(&job->line, "json") ? TN_REPORT_JSON
                                                      : TN_REPORT_TABLE;
    const char *other = flag_value(&job->line, "compare");
    return (!other || (options.compare = read_other(job, other))) &&
           succeeded(tn_module_write_report(job->module, &options, write_to_stream, job->output));
}

const Command REPORT_COMMAND = {
    .name = "report",
    .usage = "[options] [FILE]",
    .summary = "Show the peak of memory, and the buffers that make it",
    .description = "Shows a function's peak in each memory, the least that it could be, and the\n"
                   "largest buffers at the peak. With '-o NAME.html' it writes a page that also\n"
                   "has the curve, each buffer's lifetime and each arena's layout.",
    .options =
        (const Option[]){
            {"function", "NAME",
             .summary = "Show this function, not the largest that nothing calls"},
            {"compare", "FILE", .summary = "Show another version of the program too"},
            {"assume-size", "N", .summary = "Take each dynamic dimension to be at most N"},
            {"assume-trips", "N",
             .summary = "Take each loop of unknown length to run at most N times"},
            {"json", .summary = "Write every function's figures as JSON"},
            {"html", .summary = "Write the page, whatever the output's name"},
            {0}},
    .reads_mlir = true,
    .run = run,
};
