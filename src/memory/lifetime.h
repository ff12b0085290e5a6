/* lifetime.h: when a buffer's contents matter, through all of its holders, tasks and unseen code.
 *
 * A holder of an allocation is a root that may refer to its buffer: itself, and each merge, choice
 * or call result that it may flow into. A root is live from its definition to its last use on each
 * path. A buffer's interval is one run of times that covers every place where a holder is live:
 *
 *     %a = memref.alloc()
 *     linalg.fill ... outs(%a)            first
 *     %m = arith.select %c, %a, %b        last_direct_use
 *     memref.load %m[%i]                  last
 *
 * Two buffers that are ever needed together then have intervals that overlap, whatever the control
 * flow is. Loops and the arms of a branch each have consecutive times, so little is lost. */
#ifndef TENURE_MEMORY_LIFETIME_H
#define TENURE_MEMORY_LIFETIME_H

#include "analysis/live_batch.h"
#include "analysis/liveness.h"
#include "memory/model.h"

typedef struct {
    uint32_t first, last;
    uint32_t last_direct_use; /* It ignores uses through merges and call results. */
} Interval;

typedef struct {
    uint32_t first_holder; /* When the oldest of its holders is defined. */
    uint32_t first_use;    /* When an op that is no view or free first has it; 0 if none does. */
} RootStart;

typedef struct Lifetimes {
    Lists uses;  /* By root: the times until which it must last. */
    Lists frees; /* By root: the indices of the ops that free it. */

    /* Each of these is NULL until the function of its name is called. */
    RootStart *starts;
    bool *is_loop_carried;
    Interval *intervals;
} Lifetimes;

const Lifetimes *tn_model_lifetimes(Model *model);

/* Leaves the root's own live range in `live`. No leap passes over the time `landmark`. */
static inline void find_live_range(Model *model, Liveness *live, uint32_t root, uint32_t landmark)
{
    tn_live_outline(live, root_at(model->roots, root)->time,
                    list_of(&tn_model_lifetimes(model)->uses, root), landmark);
}

/* The same, but false if the range is too long, and is better left to a batch. */
static inline bool find_live_range_briefly(Model *model, Liveness *live, uint32_t root,
                                           uint32_t landmark)
{
    return tn_live_outline_briefly(live, root_at(model->roots, root)->time,
                                   list_of(&tn_model_lifetimes(model)->uses, root), landmark);
}

/* Fills a batch with the ranges of the roots from `first` on, and returns those that fit. */
IndexList tn_find_live_ranges(Model *model, LiveBatch *batch, Indices roots, uint32_t first);

/* Both are by root. Only buffers that the function or a call may make, and their holders, have an
 * interval. */
const RootStart *tn_model_starts(Model *model);
const Interval *tn_model_intervals(Model *model);

/* Whether the buffer may still be needed when its allocation runs again. */
bool tn_is_loop_carried(Model *model, uint32_t root);

/* A union-find of roots. Of the chosen buffers in one set, at most one exists at any time. */
uint32_t *tn_find_sharing(Arena *arena, Model *model, const bool *chosen);

enum { MOST_HOLDERS = 64 };

/* The allocation comes first. */
typedef struct {
    uint32_t at[MOST_HOLDERS], count;
    bool are_all; /* False if it has too many to follow. */
} Holders;

Holders tn_holders(Model *model, uint32_t root);

/* The holders that are live at a time, apart from one that is defined just then. */
Holders tn_holders_live_at(Model *model, Liveness *live, uint32_t root, uint32_t time);

/* Whether the op only makes a view of its first operand. */
bool tn_is_bare_view(const Model *model, OpId op);

#endif
