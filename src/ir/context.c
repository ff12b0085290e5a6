/* context.c: sets up and takes down contexts and stores, and lends scratch arenas. */
#include "ir/context.h"

struct Scratch {
    Arena arena;
    Scratch *next;
};

void tn_context_init(Context *ctx, Store *store, Heap heap)
{
    *ctx = (Context){.heap = heap, .store = store};
    ctx->diagnostics.arena.heap = &ctx->heap;
}

void tn_store_init(Store *store, Context *owner, Builtins builtins)
{
    *store = (Store){.heap = owner->heap};
    pthread_mutex_init(&store->lock, NULL);
    store->arena.heap = &store->heap;
    store->registry.arena.heap = &owner->heap;
    store->registry.diagnostics = &owner->diagnostics;
    store->registry.builtins = builtins;
}

void tn_context_follow(Context *helper, const Context *leader)
{
    helper->index_type = leader->index_type;
    helper->bool_type = leader->bool_type;
    helper->i32_type = leader->i32_type;
    helper->i64_type = leader->i64_type;
    helper->allow_unregistered = leader->allow_unregistered;
    helper->remarks = leader->remarks;
    helper->unknown_ops_borrow = leader->unknown_ops_borrow;
}

void tn_context_free(Context *ctx)
{
    tn_scratch_close_after(ctx, NULL);
    while (ctx->idle_scratch) {
        Scratch *scratch = ctx->idle_scratch;
        ctx->idle_scratch = scratch->next;
        tn_arena_free(&scratch->arena);
        tn_heap_free(&ctx->heap, scratch);
    }
    tn_arena_free(&ctx->diagnostics.arena);
}

void tn_store_free(Store *store)
{
    tn_arena_free(&store->registry.arena);
    tn_arena_free(&store->arena);
    tn_heap_free(&store->heap, store->slots);
    pthread_mutex_destroy(&store->lock);
}

Arena *tn_scratch_open(Context *ctx)
{
    Scratch *scratch = ctx->idle_scratch;
    if (scratch)
        ctx->idle_scratch = scratch->next;
    else
        scratch = tn_heap_alloc(&ctx->heap, sizeof *scratch);
    scratch->arena.heap = &ctx->heap;
    scratch->next = ctx->open_scratch;
    ctx->open_scratch = scratch;
    return &scratch->arena;
}

void tn_scratch_close(Context *ctx, Arena *scratch)
{
    for (bool done = false; !done && ctx->open_scratch;) {
        Scratch *newest = ctx->open_scratch;
        ctx->open_scratch = newest->next;
        arena_reset(&newest->arena);
        newest->next = ctx->idle_scratch;
        ctx->idle_scratch = newest;
        done = &newest->arena == scratch;
    }
}

void tn_scratch_close_after(Context *ctx, const Scratch *kept)
{
    while (ctx->open_scratch != kept)
        tn_scratch_close(ctx, &ctx->open_scratch->arena);
}
