/* live_batch.h: where the live ranges of up to 64 things end, found in one walk.
 * It is for long ranges that liveness.h cannot leap along, such as those that pass many early
 * exits. The cost is about the length of the code that they span. */
#ifndef TENURE_ANALYSIS_LIVE_BATCH_H
#define TENURE_ANALYSIS_LIVE_BATCH_H

#include "analysis/flow.h"

enum { LIVE_BATCH_SIZE = 64 };

/* A set of a batch's ranges, with a bit for each. */
typedef uint64_t Ranges;

typedef struct {
    uint32_t defined;
    IndexList uses;
} RangeToFind;

typedef struct {
    uint32_t time;
    Ranges ranges;
} RangeEnd;

/* An edge that goes back in time, with the ranges that are live along it. */
typedef struct {
    Arc times;
    Ranges ranges;
} BackEdge;

typedef struct {
    Arena *arena;
    const Flow *flow;
    struct NodeRanges *nodes;
    Ranges *reaching; /* by time; all empty between batches */
    Indices met, work;

    /* The last batch found. */
    VEC(RangeEnd) ends;              /* in no order; a time may come more than once */
    VEC(BackEdge) back_edges;        /* in the order of their targets */
    uint32_t lasts[LIVE_BATCH_SIZE]; /* by range: the latest time of its ends and back edges */
} LiveBatch;

LiveBatch tn_live_batch(Arena *arena, const Flow *flow);

/* Finds the same ends as tn_live_range does for each. */
void tn_live_batch_find(LiveBatch *batch, const RangeToFind *ranges, uint32_t count);

/* As many of the items from `first` on as a batch takes. */
static inline IndexList batch_from(Indices items, uint32_t first)
{
    uint32_t left = items.count - first;
    return (IndexList){items.at + first, left < LIVE_BATCH_SIZE ? left : LIVE_BATCH_SIZE};
}

/* The place in its batch of the first of a set, which must not be empty. */
static inline uint32_t first_range(Ranges ranges)
{
    return (uint32_t)__builtin_ctzll(ranges);
}

#endif
