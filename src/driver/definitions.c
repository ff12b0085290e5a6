/* definitions.c: loading a user's definition files. */
#include "driver/driver.h"

static tn_status load(tn_context *context, void *input)
{
    const Source *source = NULL;
    tn_status status = tn_keep_source(context, input, &source);
    if (status != TN_OK)
        return status;
    return tn_registry_load(context_registry(&context->ctx), source) ? TN_OK : TN_INVALID;
}

tn_status tn_definitions_parse(tn_context *context, const char *name, const char *text, size_t size)
{
    return tn_guarded(context, load, &(Input){name, .text = {text, size}});
}

tn_status tn_definitions_read(tn_context *context, const char *name, FILE *stream)
{
    return tn_guarded(context, load, &(Input){name, .stream = stream});
}
