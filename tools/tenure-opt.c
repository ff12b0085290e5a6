/* tenure-opt.c: reads MLIR, runs the passes that its flags name, and writes MLIR. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "common/messages.h"
#include "common/output.h"
#include "tenure.h"

#define PROGRAM "tenure-opt"

typedef enum {
    ALLOW_UNREGISTERED,
    PRINT_GENERIC,
    PRINT_LOCATIONS,
    VERIFY_EACH,
    HELP,
    VERSION,
    SWITCH_COUNT
} Switch;

static const struct {
    const char *name, *summary;
} SWITCHES[SWITCH_COUNT] = {
    [ALLOW_UNREGISTERED] = {"allow-unregistered-dialect",
                            "Accept dialects that MLIR does not know"},
    [PRINT_GENERIC] = {"mlir-print-op-generic", "Print every op in generic form"},
    [PRINT_LOCATIONS] = {"mlir-print-debuginfo", "Print source locations"},
    [VERIFY_EACH] = {"verify-each", "Verify the IR after every pass"},
    [HELP] = {"help", "Show this help"},
    [VERSION] = {"version", "Show the version"},
};

typedef struct {
    tn_context *context;
    tn_pipeline *pipeline;
    const char *input, *output;
    bool on[SWITCH_COUNT];
} Job;

static void show_help(void)
{
    printf("usage: " PROGRAM " [options] [passes] [FILE]\n\n"
           "Reads MLIR from FILE or standard input, runs the passes in order, and writes MLIR.\n"
           "A flag takes one dash or two.\n\nOptions:\n"
           "  %-40s%s\n",
           "-o FILE", "Write to FILE, which is replaced only on success");
    printf("  %-40s%s\n", "--unknown-ops=borrow", "Promise that no undeclared op keeps a buffer");
    for (size_t i = 0; i < SWITCH_COUNT; i++)
        printf("  --%-38s%s\n", SWITCHES[i].name, SWITCHES[i].summary);
    printf("\nPasses, with options as in --pass='name=value other=value':\n");
    for (size_t i = 0; tn_pass_name(i); i++)
        printf("  --%-38s%s\n", tn_pass_name(i), tn_pass_summary(i));
}

static bool succeeded(tn_status status)
{
    return status == TN_OUT_OF_MEMORY ? show_error(PROGRAM, "out of memory") : status == TN_OK;
}

static bool set_switch(Job *job, size_t which, const char *value)
{
    job->on[which] = !value || strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    return job->on[which] || strcmp(value, "false") == 0 || strcmp(value, "0") == 0 ||
           show_error(PROGRAM, "--%s takes true or false, not '%s'", SWITCHES[which].name, value);
}

static bool set_unknown_ops(const Job *job, const char *value)
{
    bool borrow = value && strcmp(value, "borrow") == 0;
    tn_context_set(job->context, TN_UNKNOWN_OPS_BORROW, borrow);
    return borrow || (value && strcmp(value, "capture") == 0) ||
           show_error(PROGRAM, "write --unknown-ops=capture or --unknown-ops=borrow");
}

static bool take_flag(Job *job, const char *name, const char *value)
{
    if (strcmp(name, "unknown-ops") == 0)
        return set_unknown_ops(job, value);
    for (size_t i = 0; i < SWITCH_COUNT; i++)
        if (strcmp(name, SWITCHES[i].name) == 0 || (i == HELP && strcmp(name, "h") == 0))
            return set_switch(job, i, value);
    for (size_t i = 0; tn_pass_name(i); i++)
        if (strcmp(name, tn_pass_name(i)) == 0)
            return succeeded(tn_pipeline_add(job->pipeline, name, value));
    return show_error(PROGRAM, "unknown flag '--%s'; see '" PROGRAM " --help'", name);
}

static bool take_path(const char **slot, const char *path, const char *what)
{
    if (!path || !*path)
        return show_error(PROGRAM, "the %s file's name is missing", what);
    if (*slot)
        return show_error(PROGRAM, "two %s files are given: '%s' and '%s'", what, *slot, path);
    *slot = path;
    return true;
}

static bool read_arguments(Job *job, char **words)
{
    bool ok = true, flags_ended = false;
    for (; ok && *words; words++) {
        char *word = *words;
        if (flags_ended || word[0] != '-' || !word[1]) {
            ok = take_path(&job->input, word, "input");
            continue;
        }
        char *name = word + (word[1] == '-' ? 2 : 1), *value = strchr(name, '=');
        if (value)
            *value++ = '\0';
        if (!*name && !value)
            flags_ended = true;
        else if (strcmp(name, "o") == 0)
            ok = take_path(&job->output, value || !words[1] ? value : *++words, "output");
        else
            ok = take_flag(job, name, value);
    }
    return ok;
}

static bool read_input(const Job *job, tn_module **module)
{
    if (!job->input || strcmp(job->input, "-") == 0)
        return succeeded(tn_module_read(job->context, "<stdin>", stdin, module));
    FILE *stream = fopen(job->input, "rb");
    if (!stream)
        return show_error(PROGRAM, "cannot open '%s': %s", job->input, strerror(errno));
    tn_status status = tn_module_read(job->context, job->input, stream, module);
    fclose(stream);
    return succeeded(status);
}

static bool write_output(const Job *job, const tn_module *module)
{
    const char *path = job->output ? job->output : "-";
    unsigned flags = (job->on[PRINT_GENERIC] ? TN_PRINT_GENERIC : 0) |
                     (job->on[PRINT_LOCATIONS] ? TN_PRINT_LOCATIONS : 0);
    Output output;
    bool ok = output_open(&output, path) &&
              succeeded(tn_module_print(module, flags, output_write, &output));
    if (!output_close(&output, ok))
        return show_error(PROGRAM, "cannot write '%s': %s", path, strerror(output.error));
    return ok;
}

static bool run(Job *job, char **words)
{
    tn_context_set_handler(job->context, show_diagnostic, PROGRAM);
    if (!succeeded(tn_pipeline_create(job->context, &job->pipeline)) || !read_arguments(job, words))
        return false;
    if (job->on[HELP])
        show_help();
    else if (job->on[VERSION])
        printf(PROGRAM " %s\n", tn_version());
    if (job->on[HELP] || job->on[VERSION])
        return true;
    tn_context_set(job->context, TN_ALLOW_UNREGISTERED_DIALECTS, job->on[ALLOW_UNREGISTERED]);
    tn_context_set(job->context, TN_VERIFY_EACH, job->on[VERIFY_EACH]);
    tn_module *module = NULL;
    return read_input(job, &module) && succeeded(tn_pipeline_run(job->pipeline, module)) &&
           write_output(job, module);
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    Slabs slabs = {0};
    tn_allocator allocator = {slabs_resize, &slabs};
    Job job = {.context = tn_context_create(TENURE_CHECKED ? NULL : &allocator),
               .on[VERIFY_EACH] = TENURE_CHECKED};
    bool ok = job.context ? run(&job, argv + (argc > 0)) : succeeded(TN_OUT_OF_MEMORY);
    /* Exiting returns the memory sooner than freeing it would. A checked build looks for leaks. */
    if (TENURE_CHECKED)
        tn_context_destroy(job.context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
