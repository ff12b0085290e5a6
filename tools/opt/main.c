/* main.c: tenure-opt reads MLIR, runs the passes that its flags name, and writes MLIR. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for sched_getaffinity */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/memory.h"
#include "common/messages.h"
#include "common/output.h"
#include "opt/expected.h"
#include "opt/stages.h"

typedef struct {
    Flags flags;
    tn_context *context;
    tn_pipeline *pipeline;
    Stages stages;
    const char *name; /* of the input, for messages */
    Output output;

    /* For input that is split, or that says what to expect. */
    uint32_t lines_before; /* the piece that is being read */
    Expectations expectations;
    bool met_the_unexpected;
} Job;

static void take_diagnostic(void *user, const tn_diagnostic *given)
{
    Job *job = user;
    tn_diagnostic diagnostic = *given;
    /* Until the input is read, a message is about the command line. */
    if (!job->flags.expecting || !job->name) {
        show_diagnostic(PROGRAM, &diagnostic);
        return;
    }
    if (expectations_meet(&job->expectations, &diagnostic) || job->flags.expecting == EXPECT_SOME)
        return;
    char message[1000];
    snprintf(message, sizeof message, "unexpected %s: %s", severity_name(given->severity),
             given->message);
    diagnostic.severity = TN_ERROR;
    diagnostic.message = message;
    show_diagnostic(PROGRAM, &diagnostic);
    job->met_the_unexpected = true;
}

/* `status` is that of reading the module. */
static tn_status transform(Job *job, tn_status status, tn_module *module)
{
    stages_lap(&job->stages, STAGE_READ);
    status = status == TN_OK ? stages_run_passes(&job->stages, module) : status;
    if (status != TN_OK)
        return status;
    /* This opens the output before the printer starts any thread. */
    if (!output_write(&job->output, "", 0))
        return TN_IO_ERROR;
    return stages_print(&job->stages, module, output_write, &job->output);
}

static bool process_piece(Job *job, const char *text, size_t size)
{
    tn_diagnostic place = {.file = job->name, .line = job->lines_before + 1};
    bool ok = !job->flags.expecting || expectations_read(&job->expectations, text, size, place);
    tn_module *module = NULL;
    tn_status status =
        tn_module_parse_piece(job->context, job->name, job->lines_before, text, size, &module);
    status = transform(job, status, module);
    tn_module_destroy(module);
    ok &= (job->flags.expecting && status == TN_INVALID) || succeeded(status);
    return expectations_finish(&job->expectations) && ok && !job->met_the_unexpected;
}

/* The text may hold a NUL, which MLIR takes for a blank, and which stops strstr. */
static const char *find_marker(const char *text, const char *end, const char *marker)
{
    const char *found = NULL;
    while (marker && text < end && !(found = strstr(text, marker)))
        text += strlen(text) + 1;
    return found;
}

/* A piece ends at the marker, and the next starts on the line after it. A failure spares the
 * others. */
static bool process_pieces(Job *job, const char *text, size_t size)
{
    static const char SEPARATOR[] = USUAL_MARKER "\n";
    const char *end = text + size;
    bool ok = true;
    for (const char *stop = NULL; (stop = find_marker(text, end, job->flags.split_marker));) {
        ok &= process_piece(job, text, (size_t)(stop - text));
        ok &= output_write(&job->output, SEPARATOR, strlen(SEPARATOR));
        stop += strcspn(stop, "\r\n");
        stop += stop[0] == '\r' && stop[1] == '\n';
        for (stop += stop < end; text < stop; text++)
            job->lines_before += *text == '\n';
    }
    return process_piece(job, text, (size_t)(end - text)) && ok;
}

static bool process_text(Job *job, FILE *stream)
{
    char *text = NULL, block[BUFSIZ];
    size_t size = 0, count = 0;
    FILE *copy = open_memstream(&text, &size);
    while (copy && (count = fread(block, 1, sizeof block, stream)) && fwrite(block, 1, count, copy))
        continue;
    bool ok = copy && !count && !ferror(stream);
    if (!ok)
        show_error(PROGRAM, "cannot read '%s': %s", job->name, strerror(errno));
    ok = copy && (fclose(copy) == 0 || succeeded(TN_OUT_OF_MEMORY)) && ok &&
         process_pieces(job, text, size);
    free(text);
    return ok;
}

static bool process_stream(Job *job, FILE *stream)
{
    if (job->flags.split_marker || job->flags.expecting)
        return process_text(job, stream);
    tn_module *module = NULL;
    tn_status status = tn_module_read(job->context, job->name, stream, &module);
    return succeeded(transform(job, status, module));
}

static bool process_files(Job *job)
{
    const char *input = job->flags.input, *output = job->flags.output ? job->flags.output : "-";
    for (size_t i = 0; i < job->flags.definition_count; i++)
        if (!output_spares(PROGRAM, output, job->flags.definitions[i]))
            return false;
    bool is_piped = !input || strcmp(input, "-") == 0;
    FILE *stream = is_piped ? stdin : fopen(input, "rb");
    if (!stream)
        return show_error(PROGRAM, "cannot open '%s': %s", input, strerror(errno));
    job->name = is_piped ? "<stdin>" : input;
    job->output = output_to(output);
    bool ok = process_stream(job, stream);
    if (!is_piped)
        fclose(stream);
    if (!output_close(&job->output, ok))
        return show_error(PROGRAM, "cannot write '%s': %s",
                          strcmp(output, "-") == 0 ? "<stdout>" : output,
                          strerror(job->output.error));
    return ok;
}

static bool answer_question(const Flags *flags)
{
    if (flags->on[HELP]) {
        show_help();
    } else if (flags->on[VERSION]) {
        printf(PROGRAM " %s\n", tn_version());
    } else {
        for (size_t i = 0; tn_dialect_name(i); i++)
            printf("%s%s", i ? "," : "Available Dialects: ", tn_dialect_name(i));
        putchar('\n');
    }
    return fflush(stdout) == 0 || show_error(PROGRAM, "cannot write: %s", strerror(errno));
}

/* On Linux, a process may be confined to some of them. */
static unsigned processor_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

static bool run(Job *job, char **words)
{
    const Flags *flags = &job->flags;
    tn_context_set_handler(job->context, take_diagnostic, job);
    if (!succeeded(tn_pipeline_create(job->context, &job->pipeline)) ||
        !read_flags(&job->flags, job->context, job->pipeline, words))
        return false;
    if (flags->on[HELP] || flags->on[VERSION] || flags->on[SHOW_DIALECTS])
        return answer_question(flags);
    tn_context_set(job->context, TN_ALLOW_UNREGISTERED_DIALECTS, flags->on[ALLOW_UNREGISTERED]);
    tn_context_set(job->context, TN_VERIFY_EACH, flags->on[VERIFY_EACH]);
    tn_context_set(job->context, TN_REMARKS, flags->on[REMARKS]);
    tn_context_set(job->context, TN_UNKNOWN_OPS_BORROW, flags->unknown_ops_borrow);
    tn_context_set(job->context, TN_THREADS_ON_SMALL_INPUT, flags->on[THREADS_ON_SMALL_INPUT]);
    if (!flags->on[DISABLE_THREADING])
        tn_context_set_threads(job->context, flags->threads ? flags->threads : processor_count());
    if (!stages_start(&job->stages, flags, job->pipeline))
        return false;
    bool ok = process_files(job);
    stages_finish(&job->stages);
    return ok;
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    Slabs slabs = slabs_start();
    tn_allocator allocator = {slabs_resize, &slabs};
    Job job = {.context = tn_context_create(TENURE_CHECKED ? NULL : &allocator),
               .flags.definitions = calloc((size_t)argc + 1, sizeof(char *)),
               .flags.on[VERIFY_EACH] = TENURE_CHECKED};
    bool ok = job.context && job.flags.definitions ? run(&job, argv + (argc > 0))
                                                   : succeeded(TN_OUT_OF_MEMORY);
    free(job.flags.definitions);
    /* Exiting returns the memory sooner than freeing it would. A checked build looks for leaks. */
    if (TENURE_CHECKED)
        tn_context_destroy(job.context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
