/* convention.h: how a function and its callers agree on who frees its results.
 *
 * A function that keeps MLIR's ABI returns only buffers that its caller owns. Any other returns an
 * i1 after its own results for each claim of its summary that is not always true. */
#ifndef TENURE_PASS_DEALLOC_CONVENTION_H
#define TENURE_PASS_DEALLOC_CONVENTION_H

#include "memory/model.h"
#include "pass/build_memory.h"
#include "pass/dealloc/stored/stored.h"

/* A call that frees a buffer under a condition; see frees.h. */
typedef struct {
    OpId call;
    uint32_t allocator;
} GuardedFree;

typedef struct {
    bool is_linked; /* Code elsewhere may call it by name; see wrapper.h. */
    bool is_wrapped;
    Standing standing;
    uint32_t flag_count;
    VEC(GuardedFree) guarded_frees;
} Convention;

typedef struct {
    Program *program;
    Convention *by_function;
} Conventions;

/* Which functions may leave the ABI. */
typedef enum {
    SIGNATURES_WRAPPED, /* any that the module calls, behind a wrapper that keeps its name */
    SIGNATURES_PRIVATE, /* the same, but private functions need no wrapper */
    SIGNATURES_KEPT,    /* none */
} Signatures;

Conventions tn_conventions_start(Arena *arena, const Module *module, Signatures signatures);

/* Adds to a function's summary what its model shows, as that will be once it keeps its convention.
 */
void tn_summarize_convention(Model *model);
void tn_summarize_deallocated(Program *program, uint32_t function);

/* Settles the claims that the summary alone proves: a result that is always new is always owned. */
void tn_settle_claims(Summary *summary);

/* Gives each claim that is SOMETIMES true a flag. */
void tn_convention_fix(Convention *convention, Summary *summary);

/* Adds the flags to each function's signature, which is in a unit that threads share. */
void tn_add_signature_flags(Conventions *all);

/* Adds a result to each call in the function for each flag that its callee returns. */
void tn_add_call_flags(Conventions *all, uint32_t function);

#endif
