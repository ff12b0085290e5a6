/* frontiers.h: dominance frontiers, the joins at which a node's dominance ends.
 *
 * As plain lists they are quadratic in a deep nest of loops. Here a node shares its frontier with
 * the nodes above it, and a search passes over what it has met already. Node 0 is in no frontier.
 */
#ifndef TENURE_ANALYSIS_FRONTIERS_H
#define TENURE_ANALYSIS_FRONTIERS_H

#include "base/graph.h"

typedef struct {
    Arena *arena;
    const Dominators *tree;
    VEC(struct FrontierCell) cells;
    uint32_t *of_node; /* the top cell of its heap, or 0 */

    /* The search under way. */
    uint32_t round, floor;
    Indices pending;
} Frontiers;

/* Takes O(arcs log arcs) in time and memory. */
Frontiers tn_frontiers(Arena *arena, const Graph *graph, const Dominators *tree);

/* Starts a search, which may leave out any join that `top` does not strictly dominate. */
void tn_frontiers_restart(Frontiers *all, uint32_t top);

/* Adds a node's frontier to the search. */
void tn_frontiers_add(Frontiers *all, uint32_t node);

/* A join of the frontiers added so far, or NO_NODE once all have come. Some may come again. */
uint32_t tn_frontiers_next(Frontiers *all);

#endif
