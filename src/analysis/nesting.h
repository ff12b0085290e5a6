/* nesting.h: the loops of a flow graph, whether of regions or of branches, and the ops whose
 * regions may run in ways that the graph does not show. */
#ifndef TENURE_ANALYSIS_NESTING_H
#define TENURE_ANALYSIS_NESTING_H

#include "analysis/flow.h"

/* Each member is a node, or NO_NODE. */
typedef struct {
    uint32_t loop;   /* the header of the innermost loop that holds the node */
    uint32_t depth;  /* how many loops hold it */
    uint32_t opaque; /* after the nearest op around it that is parallel, deferred or undeclared */
    uint32_t frame;  /* after the nearest op around it that gives its stack memory back */
} Nest;

typedef struct {
    Nest *of_node;
    uint32_t *
        outer; /* by node: the header of the nearest loop around it, other than one that it heads */
    uint32_t *far;       /* by header: itself or a header further out, to climb in few steps */
    bool is_irreducible; /* some cycle has two ways in, and is not among the loops */
} Nesting;

Nesting tn_nesting(Arena *arena, const Flow *flow);

static inline const Nest *nest_at(const Nesting *nesting, const Flow *flow, uint32_t time)
{
    return &nesting->of_node[node_of_time(flow, time)];
}

/* The header of the outermost loop that holds the time `inside` and starts after the time `after`,
 * or NO_NODE. It takes the logarithm of the depth. */
uint32_t tn_loop_between(const Nesting *nesting, const Flow *flow, uint32_t after, uint32_t inside);

/* The last op that is sure to have started before control comes to a node where paths meet: the op
 * with the regions, or the branch that dominates the block. */
OpId tn_op_before_meeting(const Flow *flow, uint32_t node);

#endif
