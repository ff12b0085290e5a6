/* report.c: `tenure report` shows where a program's memory goes, as a table, JSON or a page. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/messages.h"
#include "tenure/command.h"

static bool read_count(const Job *job, const char *name, int64_t *count)
{
    const char *text = job_option(job, name);
    char *end = NULL;
    if (!text)
        return true;
    errno = 0;
    *count = strtoll(text, &end, 10);
    return (!errno && !*end && *count > 0) ||
           show_error(PROGRAM, "--%s takes a whole number above 0, not '%s'", name, text);
}

static bool wants_page(const Job *job)
{
    const char *path = job_option(job, "o"), *ending = path ? strrchr(path, '.') : NULL;
    return job_option(job, "html") ||
           (ending && !job_option(job, "json") &&
            (strcasecmp(ending, ".html") == 0 || strcasecmp(ending, ".htm") == 0));
}

static tn_module *read_other(const Job *job, const char *path)
{
    tn_module *module = NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        show_error(PROGRAM, "cannot open '%s': %s", path, strerror(errno));
        return NULL;
    }
    succeeded(tn_module_read(job->context, path, stream, &module));
    fclose(stream);
    return module;
}

static bool run(Job *job)
{
    tn_report_options options = {.function = job_option(job, "function")};
    if (job_option(job, "json") && job_option(job, "html"))
        return show_error(PROGRAM, "--json and --html cannot both be given");
    if (!read_count(job, "assume-size", &options.assumed.size) ||
        !read_count(job, "assume-trips", &options.assumed.trips))
        return false;
    options.format = wants_page(job)           ? TN_REPORT_PAGE
                     : job_option(job, "json") ? TN_REPORT_JSON
                                               : TN_REPORT_TABLE;
    const char *other = job_option(job, "compare");
    const tn_module *module = job_read_module(job);
    return module && (!other || (options.compare = read_other(job, other))) &&
           succeeded(tn_module_write_report(module, &options, write_to_stream, job->output));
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
            {"function", "NAME", "Show this function, not the largest that nothing calls", false},
            {"compare", "FILE", "Show another version of the program too", false},
            {"assume-size", "N", "Take each dynamic dimension to be at most N", false},
            {"assume-trips", "N", "Take each loop of unknown length to run at most N times", false},
            {"json", NULL, "Write every function's figures as JSON", false},
            {"html", NULL, "Write the page, whatever the output's name", false},
            {0}},
    .reads_mlir = true,
    .run = run,
};
