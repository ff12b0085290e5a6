/* driver.h: what stands behind the handles of tenure.h. */
#ifndef TENURE_DRIVER_DRIVER_H
#define TENURE_DRIVER_DRIVER_H

#include "ir/edit.h"
#include "ir/handle.h"

/* The start of everything that a context owns and must be able to destroy. */
typedef struct Owned {
    tn_context *context;
    struct Owned *next, **link;
    void (*clear)(struct Owned *owned);
} Owned;

struct tn_context {
    Context ctx;
    Store store;
    Owned *owned;
    tn_diagnostic_handler handler; /* At most one of these two is set. */
    tn_origin_handler origin_handler;
    void *handler_user;
    bool verify_each;
    unsigned mlir_version; /* 0 if each module's text is to show it */

    /* A callback that calls the library makes its calls nest. Only a pass of the host's may call
     * everything, and it says so by setting `open_depth`. */
    uint32_t depth, open_depth;

    Arena host_arena; /* holds the three maps below, and what they point to */
    TextMap host_passes, hooked_ops, variants;
    uint32_t hooks_added;
    tn_status hook_status; /* the first failure of a deallocation hook in the current pass */
    bool spoiled;          /* memory ran out while a dialect was being read */
};

struct tn_module {
    Owned owned;
    Module module;
    bool spoiled;         /* a pass or an edit stopped half way */
    bool needs_verifying; /* it has been edited since it was last verified */
    uint32_t hooks_asked; /* the context's `hooks_added` at the time, or 0 once it has changed */
    uint64_t changes;     /* counts edits and passes */
    uint64_t last_global_change; /* `changes` at the last one that was not within one function */
    tn_analysis *analyses;
};

static inline tn_module *module_of(const Unit *u)
{
    return (tn_module *)((char *)u->module - offsetof(tn_module, module));
}

static inline tn_context *context_of(const Unit *u)
{
    return module_of(u)->owned.context;
}

/* versions.c: fills an empty module from its source, and verifies it. */
bool tn_module_fill(tn_context *context, Module *module);

/* settle.c: makes sure that the module is valid, and that its ops mean what the hooks say. */
tn_status tn_module_settle(const tn_module *module);

/* Notes a change to one unit or, with NULL, to any. */
void tn_module_note_change(tn_module *module, Unit *u);

/* hooks.c: takes back what the hooks have said; or asks them anew, if the module is valid. */
void tn_hooks_forget(Module *module);
tn_status tn_hooks_ask(tn_context *context, Module *module);

/* ownership.c */
const Deallocator *tn_deallocator_new(tn_context *context, tn_deallocation_hook hook, void *user);

/* Runs `work` under a recovery point, and then hands its messages to the handler. Every entry to
 * the library that can allocate goes through here. */
typedef tn_status (*GuardedWork)(tn_context *context, void *data);
tn_status tn_guarded(tn_context *context, GuardedWork work, void *data);

/* The same for work that even a hook or a visitor may ask for. */
tn_status tn_guarded_anywhere(tn_context *context, GuardedWork work, void *data);

/* Zeroed memory of `size` bytes that starts with an Owned. */
void *tn_owned_new(tn_context *context, size_t size, void (*clear)(Owned *owned));
void tn_owned_destroy(Owned *owned);

/* A file as the host gives it. */
typedef struct {
    const char *name;
    Text text; /* to be copied, if there is no stream */
    FILE *stream;
    uint32_t lines_before; /* as in a Source */
} Input;

tn_status tn_keep_source(tn_context *context, const Input *input, const Source **kept);

tn_diagnostic tn_diagnostic_of(Arena *arena, LineIndex *lines, Message message);

/* Reports a wrong request, which has no place in a file. */
tn_status tn_refuse(tn_context *context, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
