/* hook_call.h: the call of an op's deallocator, once the frees just after the op are planned. */
#ifndef TENURE_PASS_DEALLOC_HOOK_CALL_H
#define TENURE_PASS_DEALLOC_HOOK_CALL_H

#include "pass/dealloc/ownership.h"

typedef struct {
    Ownership *o;
    OpId op;
    uint32_t time; /* of its end */
} HookCall;

struct Deallocator {
    void (*run)(const Deallocator *self, const HookCall *call);
};

/* Runs the deallocator of the op that ends at this time, if there is one. */
void tn_call_hook(Ownership *o, uint32_t time);

typedef struct {
    uint32_t root;
    TermId owns, is_freed;
    bool is_live;
} LiveRoot;
typedef VEC(LiveRoot) LiveRoots;

/* The managed roots that are live at the op, at the cost of all their ranges. */
LiveRoots tn_hook_live_roots(const HookCall *call, Arena *arena);

/* What the op gives the operand back to: as it declares, or else the heap. */
Allocator tn_hook_allocator(const HookCall *call, uint32_t operand);

/* Cancels the operand's free, where that allocator would do it and the op has no other use for the
 * buffer. Returns when it would have run. */
TermId tn_hook_take(const HookCall *call, uint32_t operand);

/* Plans a free after the op, if anything can follow it. */
void tn_hook_free(const HookCall *call, uint32_t root, TermId condition);

/* Whether a copy is planned for the operand already. */
bool tn_hook_copies(const HookCall *call, uint32_t operand);

/* For a root that is ROOT_IS_ADOPTED. */
void tn_hook_adopt(const HookCall *call, uint32_t root, TermId owned);

#endif
