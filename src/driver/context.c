/* context.c: contexts, the recovery point at the library's edge, and the delivery of messages. */
#include <stdlib.h>

#include "dialect/builtins.h"
#include "driver/driver.h"
#include "ir/origin.h"
#include "ir/team.h"

const char *tn_version(void)
{
    return TENURE_VERSION;
}

const char *tn_dialect_name(size_t index)
{
    return index < tn_dialect_file_count ? tn_dialect_files[index].dialect : NULL;
}

static void *system_resize(void *user, void *old, size_t size)
{
    (void)user;
    if (size)
        return realloc(old, size);
    free(old);
    return NULL;
}

/* Each call has its own recovery point, so nothing unwinds across the host's code. */
static tn_status attempt(tn_context *context, GuardedWork work, void *data)
{
    Context *ctx = &context->ctx;
    jmp_buf unwind, *outer = ctx->heap.unwind;
    const Scratch *outer_scratch = ctx->open_scratch;
    ctx->heap.unwind = &unwind;
    if (setjmp(unwind)) {
        ctx->heap.unwind = outer;
        tn_scratch_close_after(ctx, outer_scratch);
        context->spoiled |= context->store.registry.reading > 0;
        return TN_OUT_OF_MEMORY;
    }
    tn_status status = work(context, data);
    ctx->heap.unwind = outer;
    return status;
}

tn_diagnostic tn_diagnostic_of(Arena *arena, LineIndex *lines, Message message)
{
    tn_diagnostic diagnostic = {.severity = (tn_severity)message.severity, .message = message.text};
    if (message.source) {
        Place place = tn_source_place(arena, lines, message.source, message.offset);
        diagnostic.file = message.source->name;
        diagnostic.line = place.line;
        diagnostic.column = place.column;
        diagnostic.line_text = place.line_text.at;
        diagnostic.line_size = place.line_text.size;
    }
    return diagnostic;
}

static tn_status deliver(tn_context *context, void *data)
{
    (void)data;
    Diagnostics *diagnostics = &context->ctx.diagnostics;
    LineIndex lines = {0};
    OriginIndex origins = {0};
    VEC_EACH(Message, message, diagnostics->messages) {
        tn_diagnostic diagnostic = tn_diagnostic_of(&diagnostics->arena, &lines, *message);
        if (context->handler)
            context->handler(context->handler_user, &diagnostic);
        else
            context->origin_handler(
                context->handler_user, &diagnostic,
                tn_find_origin(&diagnostics->arena, &origins, message->source, message->location));
    }
    return TN_OK;
}

tn_status tn_guarded_anywhere(tn_context *context, GuardedWork work, void *data)
{
    context->depth++;
    tn_status status = context->spoiled ? TN_OUT_OF_MEMORY : attempt(context, work, data);
    if (--context->depth)
        return status;
    if ((context->handler || context->origin_handler) && attempt(context, deliver, NULL) != TN_OK)
        status = TN_OUT_OF_MEMORY;
    tn_clear_messages(&context->ctx.diagnostics);
    return status;
}

static tn_status refuse_callback(tn_context *context, void *data)
{
    (void)data;
    return tn_refuse(context,
                     "a hook or a visitor may only walk the IR, use attributes and send messages");
}

tn_status tn_guarded(tn_context *context, GuardedWork work, void *data)
{
    bool is_open = context->depth == context->open_depth;
    return tn_guarded_anywhere(context, is_open ? work : refuse_callback, data);
}

tn_status tn_refuse(tn_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tn_vreport(&context->ctx.diagnostics, SEVERITY_ERROR, NULL, 0, format, arguments);
    va_end(arguments);
    return TN_INVALID;
}

void *tn_owned_new(tn_context *context, size_t size, void (*clear)(Owned *owned))
{
    Owned *owned = tn_heap_alloc(&context->ctx.heap, size);
    *owned = (Owned){context, context->owned, &context->owned, clear};
    if (owned->next)
        owned->next->link = &owned->next;
    context->owned = owned;
    return owned;
}

void tn_owned_destroy(Owned *owned)
{
    *owned->link = owned->next;
    if (owned->next)
        owned->next->link = owned->link;
    owned->clear(owned);
    tn_heap_free(&owned->context->ctx.heap, owned);
}

static tn_status start(tn_context *context, void *data)
{
    (void)data;
    return tn_context_start(&context->ctx) ? TN_OK : TN_INVALID;
}

tn_context *tn_context_create(const tn_allocator *allocator)
{
    Heap heap = {allocator ? allocator->resize : system_resize, allocator ? allocator->user : NULL,
                 NULL};
    tn_context *context = heap.resize(heap.user, NULL, sizeof *context);
    if (!context)
        return NULL;
    *context = (tn_context){0};
    tn_context_init(&context->ctx, &context->store, heap);
    tn_store_init(&context->store, &context->ctx, tn_builtins());
    context->host_arena.heap = &context->ctx.heap;
    if (tn_guarded(context, start, NULL) == TN_OK)
        return context;
    tn_context_destroy(context);
    return NULL;
}

void tn_context_destroy(tn_context *context)
{
    if (!context)
        return;
    while (context->owned)
        tn_owned_destroy(context->owned);
    tn_arena_free(&context->host_arena);
    tn_team_free(&context->ctx);
    tn_store_free(&context->store);
    tn_context_free(&context->ctx);
    Heap heap = context->ctx.heap;
    tn_heap_free(&heap, context);
}

void tn_context_set(tn_context *context, tn_setting setting, bool on)
{
    if (setting == TN_ALLOW_UNREGISTERED_DIALECTS)
        context->ctx.allow_unregistered = on;
    else if (setting == TN_UNKNOWN_OPS_BORROW)
        context->ctx.unknown_ops_borrow = on;
    else if (setting == TN_VERIFY_EACH)
        context->verify_each = on;
    else if (setting == TN_REMARKS)
        context->ctx.remarks = on;
    else if (setting == TN_THREADS_ON_SMALL_INPUT)
        context->ctx.shares_small_work = on;
}

void tn_context_set_threads(tn_context *context, unsigned count)
{
    context->ctx.threads = count < MAX_THREADS ? count : MAX_THREADS;
}

void tn_context_set_handler(tn_context *context, tn_diagnostic_handler handler, void *user)
{
    context->handler = handler;
    context->origin_handler = NULL;
    context->handler_user = user;
}

void tn_context_set_origin_handler(tn_context *context, tn_origin_handler handler, void *user)
{
    tn_context_set_handler(context, NULL, user);
    context->origin_handler = handler;
}
