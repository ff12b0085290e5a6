/* definitions.c: loading a user's definition files, and the defaults of a host. */
#include "driver/driver.h"

typedef struct {
    Input input;
    bool (*read)(Registry *registry, const Source *source);
} Loading;

static tn_status load(tn_context *context, void *data)
{
    Loading *loading = data;
    const Source *source = NULL;
    tn_status status = tn_keep_source(context, &loading->input, &source);
    if (status != TN_OK)
        return status;
    return loading->read(context_registry(&context->ctx), source) ? TN_OK : TN_INVALID;
}

tn_status tn_definitions_parse(tn_context *context, const char *name, const char *text, size_t size)
{
    return tn_guarded(context, load, &(Loading){{name, .text = {text, size}}, tn_registry_load});
}

tn_status tn_definitions_read(tn_context *context, const char *name, FILE *stream)
{
    return tn_guarded(context, load, &(Loading){{name, .stream = stream}, tn_registry_load});
}

tn_status tn_definitions_parse_defaults(tn_context *context, const char *name, const char *text,
                                        size_t size)
{
    return tn_guarded(context, load,
                      &(Loading){{name, .text = {text, size}}, tn_registry_load_defaults});
}

typedef struct {
    Text op_name;
    tn_definition_origin *origin;
} Search;

static tn_status find(tn_context *context, void *data)
{
    const Search *search = data;
    const OpDef *def = tn_registry_op(context_registry(&context->ctx), search->op_name);
    if (def && def->is_users)
        *search->origin = def->is_default ? TN_FROM_DEFAULTS : TN_FROM_FILE;
    else if (def)
        *search->origin = TN_BUILT_IN;
    return TN_OK;
}

tn_status tn_definitions_find(tn_context *context, const char *op_name,
                              tn_definition_origin *origin)
{
    *origin = TN_UNDEFINED;
    return tn_guarded(context, find, &(Search){text_of(op_name), origin});
}
