/* report.c: `tenure report` shows where a program's memory goes, as a table, JSON or a page. */
#include "tenure/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/messages.h"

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

/* The function with this name, or with none the largest that nothing calls. False if none is. */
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
    return best && !json_object_set(version, "function", json_object_get(best, "function"));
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

static bool add_comparison(const Job *job, json_t *report, const tn_assumptions *assumed,
                           bool is_brief)
{
    const char *path = job_option(job, "compare");
    if (!path)
        return true;
    const tn_module *module = read_other(job, path);
    json_t *other = module ? describe_version(module, path, assumed, is_brief) : NULL;
    if (!other)
        return false;
    if (!choose_function(other, text_in(report, "function")))
        choose_function(other, NULL);
    return !json_object_set_new(report, "compare", other) || succeeded(TN_OUT_OF_MEMORY);
}

static bool write_report(Job *job, const json_t *report, bool is_brief)
{
    if (is_brief) {
        write_table(job->output, report);
        return true;
    }
    char *json = json_dumps(report, JSON_COMPACT);
    if (!json)
        return succeeded(TN_OUT_OF_MEMORY);
    if (wants_page(job))
        write_page(job->output, json);
    else
        fprintf(job->output, "%s\n", json);
    free(json);
    return true;
}

static bool run(Job *job)
{
    tn_assumptions assumed = {0};
    if (job_option(job, "json") && job_option(job, "html"))
        return show_error(PROGRAM, "--json and --html cannot both be given");
    if (!read_count(job, "assume-size", &assumed.size) ||
        !read_count(job, "assume-trips", &assumed.trips))
        return false;
    bool is_brief = !wants_page(job) && !job_option(job, "json");
    const tn_module *module = job_read_module(job);
    json_t *report = module ? describe_version(module, job->input_name, &assumed, is_brief) : NULL;
    if (!report)
        return false;
    const char *name = job_option(job, "function");
    bool ok = choose_function(report, name) || !name ||
              show_error(PROGRAM, "no function named '%s' allocates memory in '%s'", name,
                         job->input_name);
    ok = ok && add_comparison(job, report, &assumed, is_brief) &&
         write_report(job, report, is_brief);
    json_decref(report);
    return ok;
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
