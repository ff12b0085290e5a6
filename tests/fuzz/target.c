#include "target.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char *at;
    size_t size;
} Output;

static void record(void *user, const tn_diagnostic *diagnostic)
{
    Run *run = user;
    if (diagnostic->severity != TN_ERROR)
        return;
    run->located_errors += diagnostic->line > 0;
    if (!run->errors++)
        snprintf(run->first_error, sizeof run->first_error, "%s, at %u:%u", diagnostic->message,
                 diagnostic->line, diagnostic->column);
}

void run_open(Run *run)
{
    *run = (Run){.context = tn_context_create(NULL)};
    require(run, run->context, "there is no context", NULL);
    tn_context_set_handler(run->context, record, run);
    tn_context_set(run->context, TN_ALLOW_UNREGISTERED_DIALECTS, true);
}

void run_close(Run *run)
{
    tn_context_destroy(run->context);
}

Run *shared_run(void)
{
    /* A context keeps each text that it has read, so it cannot serve for ever. */
    enum { INPUTS_PER_CONTEXT = 1000 };
    static Run run;
    static size_t inputs;
    if (inputs++ % INPUTS_PER_CONTEXT == 0) {
        run_close(&run);
        run_open(&run);
    }
    return &run;
}

void require(const Run *run, bool holds, const char *what, const char *text)
{
    if (holds)
        return;
    fprintf(stderr, "%s\nFAILED: %s: %s\n", text ? text : "", what,
            run->errors ? run->first_error : "no error was reported");
    abort();
}

tn_module *parse_input(Run *run, const void *text, size_t size)
{
    tn_module *module = NULL;
    run->errors = run->located_errors = 0;
    tn_status status = tn_module_parse(run->context, "input", text, size, &module);
    if (status == TN_OK)
        require(run, !run->errors, "the text is accepted despite an error", NULL);
    else
        require(run, status == TN_INVALID && run->located_errors, "a refusal has no place", NULL);
    return module;
}

static bool write_to(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

static Output print(Run *run, const tn_module *module, unsigned flags)
{
    Output output = {0};
    FILE *stream = open_memstream(&output.at, &output.size);
    tn_status status = tn_module_print(module, flags, write_to, stream);
    require(run, fclose(stream) == 0 && status == TN_OK, "printing fails", NULL);
    return output;
}

void require_fixed_point(Run *run, const tn_module *module, unsigned flags)
{
    Output first = print(run, module, flags);
    tn_module *again = parse_input(run, first.at, first.size);
    require(run, again, "the output is refused", first.at);
    Output second = print(run, again, flags);
    bool same = first.size == second.size && memcmp(first.at, second.at, first.size) == 0;
    if (!same)
        fprintf(stderr, "%s\n// ----- then became\n", first.at);
    require(run, same, "the output is no fixed point", second.at);
    tn_module_destroy(again);
    free(first.at);
    free(second.at);
}
