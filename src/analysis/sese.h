/* sese.h: parts of a graph that a walk can leap over, such as a whole loop or branch.
 *
 * A SESE region is the nodes between two, in reverse postorder. Every arc into it comes from the
 * first, every arc out of it goes to the last, and those are all the arcs that leave the first or
 * enter the last. Each of its nodes leads to the last. SESE regions that follow one another form a
 * chain, and any piece of a chain is a SESE region too. Nodes are given here by their ranks. */
#ifndef TENURE_ANALYSIS_SESE_H
#define TENURE_ANALYSIS_SESE_H

#include "base/graph.h"

typedef struct {
    uint32_t *head; /* the first node of each one's chain */
    Lists chains;   /* by head: the nodes at which its SESE regions meet, in order */
} SeseRegions;

/* By node: whether it leads to one with no successor. */
const uint32_t *tn_find_ending(Arena *arena, const Graph *graph);

SeseRegions tn_sese_regions(Arena *arena, const Graph *graph, const Dominators *tree);

/* The start of the longest SESE region that ends at `last` and starts no earlier than `limit`, or
 * else `last` itself. */
uint32_t tn_sese_start(const SeseRegions *all, uint32_t last, uint32_t limit);

/* The end of the longest SESE region that starts at `first` and ends no later than `limit`, or else
 * `first` itself. */
uint32_t tn_sese_end(const SeseRegions *all, uint32_t first, uint32_t limit);

#endif
