/* host.h: what the tests of the public interface share: a log of messages, and short cuts. */
#ifndef TENURE_TESTS_HOST_H
#define TENURE_TESTS_HOST_H

#include "fixture.h"

typedef struct {
    char text[8192];
    size_t size;
} Log;

static inline bool append(void *log, const char *bytes, size_t size)
{
    Log *self = log;
    if (size >= sizeof self->text - self->size)
        return false;
    memcpy(self->text + self->size, bytes, size);
    self->size += size;
    return true;
}

static inline void record(void *log, const tn_diagnostic *d)
{
    char line[512];
    int size =
        snprintf(line, sizeof line, "%s %s:%u:%u %s [%.*s]\n",
                 d->severity == TN_ERROR ? "error" : "other", d->file ? d->file : "nowhere",
                 d->line, d->column, d->message, (int)d->line_size, d->file ? d->line_text : "");
    assert_true(append(log, line, (size_t)size));
}

static inline tn_context *logged_context(void **state, Log *log)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_context_set_handler(context, record, log);
    return context;
}

#define OK(call) assert_int_equal(call, TN_OK)

/* The call must be refused with a message that holds `part`. The log is then emptied. */
#define REFUSED(log, call, part)            \
    do {                                    \
        assert_int_equal(call, TN_INVALID); \
        assert_holds((log).text, part);     \
        (log) = (Log){0};                   \
    } while (0)

static inline tn_module *parse(tn_context *context, const char *text, tn_status wanted)
{
    tn_module *module = (tn_module *)context; /* so that a failure must clear it */
    assert_int_equal(tn_module_parse(context, "in.mlir", text, strlen(text), &module), wanted);
    assert_int_equal(module != NULL, wanted == TN_OK);
    return module;
}

static inline void assert_prints(const tn_module *module, unsigned flags, const char *part)
{
    Log log = {0};
    OK(tn_module_print(module, flags, append, &log));
    assert_holds(log.text, part);
}

static inline const tn_attr *attr_from(tn_context *context, const char *text)
{
    const tn_attr *attr = NULL;
    OK(tn_attr_parse(context, text, &attr));
    return attr;
}

/* Of the ops with this name, the one at this place in the text, from 0. */
static inline tn_op find_op(const tn_module *module, const char *name, int place)
{
    tn_op root = tn_module_root(module), op = root;
    while (TN_EXISTS(op) && (strcmp(tn_op_name(op), name) != 0 || place--))
        op = tn_walk_next(root, op);
    assert_true(TN_EXISTS(op));
    return op;
}

static inline tn_status run_passes(tn_context *context, tn_module *module, const char *text)
{
    tn_pipeline *pipeline = NULL;
    tn_status status = tn_pipeline_create(context, &pipeline);
    status = status == TN_OK ? tn_pipeline_parse(pipeline, text) : status;
    return status == TN_OK ? tn_pipeline_run(pipeline, module) : status;
}

#endif
