/* context.h: the state behind every call into the library.
 *
 * A Store holds what threads share: interned attributes, the sources they point into, and the op
 * definitions. A Context is one thread's way in. It has its own recovery point, diagnostics and
 * scratch memory, so a thread that works on its own units touches nothing shared but the interner,
 * which has a lock. */
#ifndef TENURE_IR_CONTEXT_H
#define TENURE_IR_CONTEXT_H

#include <pthread.h>

#include "opdef/registry.h"

typedef struct Attr Attr;

typedef struct {
    pthread_mutex_t lock; /* guards the rest, but for the registry */
    Heap heap;            /* unwinds to the lock's holder, which unlocks before it goes on */
    Arena arena;
    const Attr **slots;
    uint32_t count, capacity;
    Registry registry;
} Store;

typedef struct Scratch Scratch;
typedef struct Team Team;

enum { RECENT_NODES = 512 };

/* A context's seat is below MAX_SEATS, so work can keep its own state for each in an array. */
enum { MAX_THREADS = 64, MAX_SEATS = MAX_THREADS + 1 };

typedef struct Context {
    Heap heap;
    Store *store;
    Diagnostics diagnostics;
    Scratch *open_scratch, *idle_scratch;
    const Attr *index_type, *bool_type, *i32_type, *i64_type;
    bool allow_unregistered;
    bool remarks;            /* passes say what they left undone, and why */
    bool unknown_ops_borrow; /* the user promises that no undeclared op keeps a buffer */
    bool has_deallocators;   /* the host has hooks, which must be called on its own thread */

    /* See team.h. */
    uint32_t threads;       /* how many threads it may use */
    bool shares_small_work; /* uses threads even where they cannot pay, for tests */
    uint32_t seat;          /* numbers a helper thread from 1, and is otherwise 0 */
    Team *team;

    const Attr *recent[RECENT_NODES]; /* by hash: interned nodes that can be had without the lock */
} Context;

/* Neither allocates. `owner` is the context of the thread that reads definitions. */
void tn_context_init(Context *ctx, Store *store, Heap heap);
void tn_store_init(Store *store, Context *owner, Builtins builtins);

/* Makes the common types and reads the builtin dialect. */
bool tn_context_start(Context *ctx);

/* Gives a helper the common types and the settings that work depends on. */
void tn_context_follow(Context *helper, const Context *leader);

void tn_context_free(Context *ctx);
void tn_store_free(Store *store);

/* Scratch arenas open and close like brackets. The context keeps them, so none is lost when
 * memory runs out, and their chunks serve the next user. */
Arena *tn_scratch_open(Context *ctx);
void tn_scratch_close(Context *ctx, Arena *scratch); /* also closes any opened after it */
void tn_scratch_close_after(Context *ctx, const Scratch *kept); /* NULL closes all */

static inline Registry *context_registry(const Context *ctx)
{
    return &ctx->store->registry;
}

/* The two resources that the builtin dialect declares for every module. */
static inline const Resource *heap_resource(const Context *ctx)
{
    return tn_registry_resource(context_registry(ctx), text_of("heap"));
}

static inline const Resource *stack_resource(const Context *ctx)
{
    return tn_registry_resource(context_registry(ctx), text_of("stack"));
}

#endif
