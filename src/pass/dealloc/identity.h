/* identity.h: which buffer a root holds, as terms that are right on every path.
 * None of these facts changes while its roots are live, so each is worked out once, from the inputs
 * of merges, the conditions of choices and the flags of calls. They are exact for buffers that the
 * function must free, and for its arguments; of other memory they may say anything. */
#ifndef TENURE_PASS_DEALLOC_IDENTITY_H
#define TENURE_PASS_DEALLOC_IDENTITY_H

#include "analysis/terms.h"
#include "memory/model.h"

typedef struct {
    Arena *arena;
    const Model *model;
    Terms *terms;
    uint32_t *classes;    /* by root: roots that may share a managed buffer have the same number */
    uint32_t *ties;       /* by merge: the first root with the same inputs, as in a loop's lists */
    bool has_addresses;   /* every root's address can be had, so comparing them is an option */
    bool *is_followed;    /* by choice: some answer depends on it */
    bool compares_merges; /* so an answer may depend on any choice */
    IndexMap known;
    VEC(struct Question) open;
    VEC(uint64_t) trail; /* what the current question has added to `known` */
} Identities;

/* Whether it may hold the buffer of a root that it was made from. */
static inline bool root_is_derived(const Root *root)
{
    return root->kind == ROOT_MERGE || root->kind == ROOT_CHOICE || root->kind == ROOT_RESULT;
}

Identities tn_identities(Arena *arena, const Model *model, Terms *terms);

/* Whether two roots that are live together hold one buffer. */
TermId tn_same_buffer(Identities *ids, uint32_t a, uint32_t b);

/* Whether the root's buffer comes from the allocator at this place. */
TermId tn_from_allocator(Identities *ids, uint32_t root, uint32_t allocator);

/* Whether the root of a call's result is owned when the call returns. */
TermId tn_owned_by_caller(Identities *ids, uint32_t root);

#endif
