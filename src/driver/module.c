/* module.c: reading, printing and destroying modules. */
#include "driver/driver.h"
#include "text/printer.h"

typedef struct {
    Input input;
    tn_module *module;
} Reading;

static void clear_module(Owned *owned)
{
    tn_module *module = (tn_module *)owned;
    while (module->analyses)
        tn_analysis_destroy(module->analyses);
    tn_module_clear(&module->module);
}

static tn_status read_module(tn_context *context, void *data)
{
    Reading *reading = data;
    Context *ctx = &context->ctx;
    const Source *source = NULL;
    tn_status status = tn_keep_source(context, &reading->input, &source);
    if (status != TN_OK)
        return status;
    reading->module = tn_owned_new(context, sizeof(tn_module), clear_module);
    Module *module = &reading->module->module;
    module->arena.heap = &ctx->heap;
    module->source = source;
    return tn_module_fill(context, module) ? TN_OK : TN_INVALID;
}

static tn_status finish_reading(tn_context *context, Reading reading, tn_module **module)
{
    tn_status status = tn_guarded(context, read_module, &reading);
    if (status != TN_OK)
        tn_module_destroy(reading.module);
    *module = status == TN_OK ? reading.module : NULL;
    return status;
}

tn_status tn_module_parse(tn_context *context, const char *name, const char *text, size_t size,
                          tn_module **module)
{
    return tn_module_parse_piece(context, name, 0, text, size, module);
}

tn_status tn_module_parse_piece(tn_context *context, const char *name, uint32_t lines_before,
                                const char *text, size_t size, tn_module **module)
{
    Input input = {name, .text = {text, size}, .lines_before = lines_before};
    return finish_reading(context, (Reading){.input = input}, module);
}

tn_status tn_module_read(tn_context *context, const char *name, FILE *stream, tn_module **module)
{
    return finish_reading(context, (Reading){.input = {name, .stream = stream}}, module);
}

void tn_module_destroy(tn_module *module)
{
    if (module)
        tn_owned_destroy(&module->owned);
}

static tn_status verify_module(tn_context *context, void *data)
{
    (void)context;
    return tn_module_settle(data);
}

tn_status tn_module_verify(tn_module *module)
{
    return tn_guarded(module->owned.context, verify_module, module);
}

typedef struct {
    const tn_module *module;
    PrintOptions options;
    Writer sink;
} Printing;

static tn_status print_module(tn_context *context, void *data)
{
    const Printing *printing = data;
    tn_status status = tn_module_settle(printing->module);
    if (status != TN_OK)
        return status;
    uint32_t messages = context->ctx.diagnostics.messages.count;
    bool ok = tn_print_module(&context->ctx, &printing->module->module, printing->options,
                              printing->sink);
    if (context->ctx.diagnostics.messages.count > messages)
        return TN_INVALID;
    return ok ? TN_OK : TN_IO_ERROR;
}

tn_status tn_module_print(const tn_module *module, unsigned flags, tn_writer writer, void *user)
{
    PrintOptions options = {.generic = flags & TN_PRINT_GENERIC,
                            .locations = flags & TN_PRINT_LOCATIONS,
                            .local_scope = flags & TN_PRINT_LOCAL_SCOPE};
    return tn_guarded(module->owned.context, print_module,
                      &(Printing){module, options, {writer, user}});
}
