/* module.c: reading, printing and destroying modules. */
#include <errno.h>
#include <sys/stat.h>

#include "driver/driver.h"
#include "ir/verify.h"
#include "text/parser.h"
#include "text/printer.h"

#define MAX_SOURCE_SIZE ((size_t)UINT32_MAX - 1)
enum { FIRST_READ = 64 * 1024 };

typedef struct {
    const char *name;
    Text text; /* to be copied, if there is no stream */
    FILE *stream;
    tn_module *module;
} Reading;

static void clear_module(Owned *owned)
{
    tn_module_clear(&((tn_module *)owned)->module);
}

static Text keep_text(Context *ctx, Text text)
{
    char *copy = tn_store_grow(ctx, NULL, 0, text.size + 1);
    if (text.size)
        memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    return (Text){copy, text.size};
}

/* Stops once the text is known to be too large, which for a file is before any of it is read. */
static Text read_stream(Context *ctx, FILE *stream)
{
    struct stat file;
    bool is_file = fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode);
    size_t size = 0, capacity = is_file ? (size_t)file.st_size + 1 : FIRST_READ;
    if (capacity - 1 > MAX_SOURCE_SIZE)
        return (Text){NULL, capacity};
    char *text = tn_store_grow(ctx, NULL, 0, capacity);
    while ((size += fread(text + size, 1, capacity - size, stream)) == capacity) {
        if (size > MAX_SOURCE_SIZE)
            return (Text){NULL, size};
        text = tn_store_grow(ctx, text, capacity, 2 * capacity);
        capacity *= 2;
    }
    text[size] = '\0';
    return (Text){text, size};
}

static tn_status read_module(tn_context *context, void *data)
{
    Reading *reading = data;
    Context *ctx = &context->ctx;
    Text text = reading->stream ? read_stream(ctx, reading->stream) : reading->text;
    if (reading->stream && ferror(reading->stream)) {
        tn_refuse(context, "cannot read '%s': %s", reading->name, strerror(errno));
        return TN_IO_ERROR;
    }
    if (text.size > MAX_SOURCE_SIZE)
        return tn_refuse(context, "'%s' is larger than the limit of 4 GiB", reading->name);

    Source *source = tn_store_grow(ctx, NULL, 0, sizeof *source);
    source->name = keep_text(ctx, text_of(reading->name)).at;
    source->text = reading->stream ? text : keep_text(ctx, text);
    reading->module = tn_owned_new(context, sizeof(tn_module), clear_module);
    Module *module = &reading->module->module;
    module->arena.heap = &ctx->heap;
    module->source = source;
    return tn_parse_module(ctx, module) && tn_verify(ctx, module, tn_spell) ? TN_OK : TN_INVALID;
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
    return finish_reading(context, (Reading){.name = name, .text = {text, size}}, module);
}

tn_status tn_module_read(tn_context *context, const char *name, FILE *stream, tn_module **module)
{
    return finish_reading(context, (Reading){.name = name, .stream = stream}, module);
}

void tn_module_destroy(tn_module *module)
{
    if (module)
        tn_owned_destroy(&module->owned);
}

typedef struct {
    const tn_module *module;
    PrintOptions options;
    Sink sink;
} Printing;

static tn_status print_module(tn_context *context, void *data)
{
    const Printing *printing = data;
    if (printing->module->spoiled)
        return tn_refuse(context, "the module cannot be printed, since a pass failed on it");
    bool ok = tn_print_module(&context->ctx, &printing->module->module, printing->options,
                              printing->sink);
    if (context->ctx.diagnostics.messages.count)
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
