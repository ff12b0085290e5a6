/* main.c: tenure-opt reads MLIR, runs the passes that its flags name, and writes MLIR. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/input.h"
#include "common/memory.h"
#include "common/messages.h"
#include "common/output.h"
#include "common/processors.h"
#include "opt/expected.h"
#include "opt/options.h"
#include "opt/stages.h"

#define USUAL_MARKER "// -----"

const char PROGRAM[] = "tenure-opt";

typedef struct {
    CommandLine line;
    tn_context *context;
    tn_pipeline *pipeline;
    Stages stages;
    const char *name; /* of the input, for messages */
    Output output;

    /* For input that is split, or that says what to expect. */
    const char *split_marker; /* NULL if the input is one piece */
    bool is_expecting, allows_unexpected;
    uint32_t lines_before; /* the piece that is being read */
    Expectations expectations;
    bool met_the_unexpected;
} Job;

static void take_diagnostic(void *user, const tn_diagnostic *given, tn_origin origin)
{
    Job *job = user;
    tn_diagnostic diagnostic = *given;
    /* Until the input is opened, a message is about the command line. */
    if (!job->is_expecting || !job->name) {
        show_with_origin(NULL, &diagnostic, origin);
        return;
    }
    if (expectations_meet(&job->expectations, &diagnostic) || job->allows_unexpected)
        return;
    char message[1000];
    snprintf(message, sizeof message, "unexpected %s: %s", severity_name(given->severity),
             given->message);
    diagnostic.severity = TN_ERROR;
    diagnostic.message = message;
    show_with_origin(NULL, &diagnostic, origin);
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
    bool ok = !job->is_expecting || expectations_read(&job->expectations, text, size, place);
    tn_module *module = NULL;
    tn_status status =
        tn_module_parse_piece(job->context, job->name, job->lines_before, text, size, &module);
    status = transform(job, status, module);
    tn_module_destroy(module);
    ok &= (job->is_expecting && status == TN_INVALID) || succeeded(status);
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
    for (const char *stop = NULL; (stop = find_marker(text, end, job->split_marker));) {
        ok &= process_piece(job, text, (size_t)(stop - text));
        ok &= output_write(&job->output, SEPARATOR, strlen(SEPARATOR));
        stop += strcspn(stop, "\r\n");
        stop += stop[0] == '\r' && stop[1] == '\n';
        for (stop += stop < end; text < stop; text++)
            job->lines_before += *text == '\n';
    }
    return process_piece(job, text, (size_t)(end - text)) && ok;
}

static bool process_stream(Job *job, FILE *stream)
{
    if (!job->split_marker && !job->is_expecting) {
        tn_module *module = NULL;
        tn_status status = tn_module_read(job->context, job->name, stream, &module);
        return succeeded(transform(job, status, module));
    }
    size_t size = 0;
    char *text = read_whole(job->name, stream, 0, &size);
    bool ok = text && process_pieces(job, text, size);
    free(text);
    return ok;
}

static bool process_files(Job *job)
{
    const char *output = output_path(&job->line);
    FILE *stream = output ? open_input(job->line.input, &job->name) : NULL;
    if (!stream)
        return false;
    job->output = output_to(output);
    bool ok = process_stream(job, stream);
    fclose(stream);
    return output_close(&job->output, ok) && ok;
}

/* False if the flags ask no question. */
static bool answer_question(const CommandLine *line)
{
    if (flag_value(line, "help"))
        show_help(line);
    else if (flag_value(line, "version"))
        printf("%s %s\n", PROGRAM, tn_version());
    else if (flag_value(line, "show-dialects"))
        for (size_t i = 0; tn_dialect_name(i); i++)
            printf("%s%s%s", i ? "" : "Available Dialects: ", tn_dialect_name(i),
                   tn_dialect_name(i + 1) ? "," : "\n");
    else
        return false;
    return true;
}

static bool set_threads(const Job *job)
{
    const char *given = flag_value(&job->line, "threads");
    unsigned long count = given ? strtoul(given, NULL, 10) : processor_count();
    if (given && (!count || given[strspn(given, "0123456789")]))
        return show_error("--threads takes a number from 1 up, not '%s'", given);
    if (!flag_value(&job->line, "mlir-disable-threading"))
        tn_context_set_threads(job->context, count < UINT_MAX ? (unsigned)count : UINT_MAX);
    return true;
}

static bool run(Job *job, char **words)
{
    const CommandLine *line = &job->line;
    tn_context_set_origin_handler(job->context, take_diagnostic, job);
    if (!succeeded(tn_pipeline_create(job->context, &job->pipeline)) ||
        !read_options(&job->line, job->pipeline, words) || !set_threads(job) ||
        !read_choice(line, "verify-diagnostics", "all", "only-expected", &job->allows_unexpected) ||
        !prepare_context(line, job->context))
        return false;
    if (answer_question(line))
        return finish_answer();
    const char *marker = flag_value(line, "split-input-file");
    job->split_marker = marker && !*marker ? USUAL_MARKER : marker;
    job->is_expecting = flag_value(line, "verify-diagnostics");
    tn_context_set(job->context, TN_VERIFY_EACH, flag_value(line, "verify-each"));
    tn_context_set(job->context, TN_REMARKS, flag_value(line, "remarks"));
    tn_context_set(job->context, TN_THREADS_ON_SMALL_INPUT,
                   flag_value(line, "threads-on-small-input"));
    if (!stages_start(&job->stages, line, job->pipeline))
        return false;
    bool ok = process_files(job);
    stages_finish(&job->stages);
    return ok;
}

int main(int argc, char **argv)
{
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    HugeHeap heap;
    tn_allocator allocator = huge_heap_start(&heap);
    Job job = {.context = tn_context_create(TENURE_CHECKED ? NULL : &allocator)};
    bool ok = job.context ? run(&job, argv + (argc > 0)) : succeeded(TN_OUT_OF_MEMORY);
    free(job.line.flags);
    /* Exiting returns the memory sooner than freeing it would. A checked build looks for leaks. */
    if (TENURE_CHECKED)
        tn_context_destroy(job.context);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
