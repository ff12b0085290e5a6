/* driver.h: what stands behind the handles of tenure.h. */
#ifndef TENURE_DRIVER_DRIVER_H
#define TENURE_DRIVER_DRIVER_H

#include "ir/edit.h"
#include "tenure.h"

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
    tn_diagnostic_handler handler;
    void *handler_user;
    bool verify_each;
    bool spoiled; /* memory ran out while a dialect was being read */
};

struct tn_module {
    Owned owned;
    Module module;
    bool spoiled; /* a pass stopped half way */
};

/* Runs `work` under a recovery point, and then hands its messages to the handler. Every entry to
 * the library that can allocate goes through here. */
tn_status tn_guarded(tn_context *context, tn_status (*work)(tn_context *context, void *data),
                     void *data);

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
