/* ownership.h: the state of one function's deallocation: who owns what, and what is to be freed or
 * copied where. Nothing here changes the IR.
 *
 * At every time, each managed buffer that is live has exactly one owner: of the live roots that
 * hold it, one of the oldest. A root's ownership is a term: false, true, or a flag. Places are
 * times of the flow graph, and a block is one or more of its nodes. The calls for one node come in
 * time order. */
#ifndef TENURE_PASS_DEALLOC_OWNERSHIP_H
#define TENURE_PASS_DEALLOC_OWNERSHIP_H

#include "analysis/variables.h"
#include "memory/lifetime.h"
#include "pass/dealloc/convention.h"
#include "pass/dealloc/exits.h"
#include "pass/dealloc/identity.h"

typedef struct {
    uint32_t time; /* past the last time, the nodes of the tree of exits follow */
    uint32_t root;
    uint32_t allocator; /* its place among those of the conventions */
    TermId condition;
    bool may_be_view;
} PlannedFree;
typedef VEC(PlannedFree) PlannedFrees;

/* An operand that must be owned, and is replaced by a copy where it is not. */
typedef struct {
    OpId op;
    uint32_t operand;
    TermId owned;
    Allocator allocator;
    int64_t alignment;
} PlannedCopy;

/* An i1 operand that is to be replaced. */
typedef struct {
    OpId op;
    uint32_t operand;
    TermId condition;
} PlannedFlag;

typedef struct {
    Model *model;
    Convention *convention;
    Terms terms;

    Arena *planning; /* holds what is needed only until the plan is complete: */
    Variables variables;
    Identities identities;
    uint32_t *groups; /* by root: one number for all that may share a buffer while live, or 0 */
    bool *is_heir;    /* by root: whether it can inherit */
    uint32_t *variable_of; /* by heir that was met beyond its own node: its variable, plus one */
    TermId *local;         /* by any other root: its ownership */
    Lists deaths;          /* by time: the managed roots that die then */
    Lists live_heirs;      /* by node: the heirs live at its start, or all that may inherit there */

    Exits exits; /* none, unless many live ranges are long */
    PlannedFrees frees;
    VEC(PlannedCopy) copies;
    VEC(PlannedFlag) flags;
    TermIds claims; /* for each return in turn, one for each claim of the convention */
} Ownership;

/* Finds when each root dies. No root has an ownership yet. Opens a scratch arena, and uses up the
 * model's feeds, graph, lifetimes and list of values. */
Ownership *tn_ownership_start(Model *model, Convention *convention);

/* Whether the root may hold a buffer that the function must free. */
static inline bool is_managed(const Ownership *o, uint32_t root)
{
    return o->model->escapes[root].allocators &&
           root_at(o->model->roots, root)->kind != ROOT_OUTSIDE;
}

/* Whether it may hold a buffer that an older root owns, and so take it over. */
static inline bool can_inherit(const Ownership *o, uint32_t root)
{
    return o->is_heir[root];
}

/* A root from outside an op that only borrows can die inside it only on a path that never returns.
 */
static inline bool is_borrowed_in(const Ownership *o, uint32_t node, uint32_t root)
{
    const Flow *flow = o->model->flow;
    return node_at(flow, node)->scope->pinned !=
           node_at(flow, root_node(o->model->roots, root))->scope->pinned;
}

/* A root's ownership in a node: read it, set it, or add a case in which it is the owner. Only a
 * root that can inherit may change it after its definition. Where paths disagree, a merge resolves
 * it. */
TermId tn_ownership_read(Ownership *o, uint32_t node, uint32_t root);
void tn_ownership_reset(Ownership *o, uint32_t node, uint32_t root, TermId owned);
void tn_ownership_join(Ownership *o, uint32_t node, uint32_t root, TermId owned);

/* Plans to free the root's buffer, with its own allocator, if the condition holds. */
void tn_ownership_add_free(Ownership *o, uint32_t time, uint32_t root, TermId condition);

/* Makes an operand a buffer from `allocator` that nothing else owns, by copying unless it is
 * `owned`.
 */
void tn_ownership_require(Ownership *o, PlannedCopy copy);

/* input_frees.c: removes the frees that the pass will place anew. True if the IR changed. Those of
 * exposed buffers say how long these are needed, so they stay until the new frees are in place. */
bool tn_remove_input_frees(Model *model);
OpIds tn_frees_of_exposed(const Model *model);

/* outlasting.c: lets the model's `outlasting` buffers live on. True if the IR changed. */
bool tn_release_outlasting(Model *model);

/* warnings.c */
void tn_warn_of_leaks(Model *model, Standing standing);

/* plan.c: decides every free, copy and flag of the function. */
void tn_ownership_plan(Ownership *o);

/* apply.c: simplifies the plan, and then carries it out. Unless the function's convention is fixed
 * already, claims that prove constant need no flag. */
void tn_ownership_apply(Ownership *o, bool convention_is_fixed);

#endif
