/* liveness.h: where one thing is live, found by walking back from its uses to its definition.
 * The cost is the size of its live range in nodes, so there is no table of blocks by values. */
#ifndef TENURE_ANALYSIS_LIVENESS_H
#define TENURE_ANALYSIS_LIVENESS_H

#include "analysis/flow.h"
#include "analysis/sese.h"

typedef struct {
    Arena *arena;
    const Flow *flow;
    struct NodeMark *marks;
    uint32_t round;
    SeseRegions sese;   /* They are found when a long range first needs them. */
    uint32_t allowance; /* the steps that tn_live_outline_briefly may still spend on long ranges */

    /* The last range found. */
    uint32_t defined, steps;
    Indices live_in; /* the nodes at whose start it is live already */
    Indices ends;    /* the times at which it dies, one on each path */
    Arcs leaps;      /* in order: pairs of ranks, between which `live_in` may leave nodes out */
} Liveness;

Liveness tn_liveness(Arena *arena, const Flow *flow);

/* The definition must dominate each use. A use at a node's start keeps it alive up to there. */
void tn_live_range(Liveness *live, uint32_t defined, IndexList uses);

/* The same, but leaps over the loops and branches that the range passes right through, so that
 * they cost nothing and are missing from `live_in`. No leap passes over the time `landmark`. */
void tn_live_outline(Liveness *live, uint32_t defined, IndexList uses, uint32_t landmark);

/* The same, for a caller that asks about many ranges and has another way to deal with long ones.
 * All of them together may take steps in proportion to the function's size. After that it gives up
 * on each that is not short, and returns false. */
bool tn_live_outline_briefly(Liveness *live, uint32_t defined, IndexList uses, uint32_t landmark);

/* Whether the last range found goes on past this time. */
bool tn_is_live_after(const Liveness *live, uint32_t time);

#endif
