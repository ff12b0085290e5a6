/* flow.h: one graph for all the control flow of a function, branches and regions alike.
 *
 * A node is a run of ops that ends at a branch or at an op with regions. Two kinds of node hold no
 * ops, and keep the graph simple: every edge is its source's only one, or its target's.
 *   - An edge node stands on each edge out of a branch that has several.
 *   - A junction joins the region edges that share their operands, and so cannot be told apart:
 *
 *         before --> junction --> after the loop        inits, yields, block arguments and
 *                     ^     |                           results are one list, and grow together
 *                     +-- body
 *
 * An op that does not declare its flow gets the same shape, with a junction that carries nothing:
 * its regions may run any number of times. The graph describes the IR as it was when it was built.
 */
#ifndef TENURE_ANALYSIS_FLOW_H
#define TENURE_ANALYSIS_FLOW_H

#include "base/graph.h"
#include "ir/edit.h"

typedef enum {
    NODE_BLOCK,        /* starts a block */
    NODE_AFTER,        /* starts after `op`, which has regions */
    NODE_EDGE,         /* from the branch `op` to its successor at `place` */
    NODE_EMPTY_REGION, /* the region of `op` at `place`, such as a missing else */
    NODE_JUNCTION,     /* of `op` */
} NodeKind;

/* Where a node lies among the regions. */
typedef struct {
    RegionId region;
    uint32_t depth;
    uint32_t after; /* the node after the op that holds the region, or NO_NODE */
    uint32_t
        pinned; /* the node after the nearest op that only borrows what is defined outside it */
    uint32_t sealed; /* the entry of the nearest region that may not see values from outside */
    Span nest;       /* with a block: the region and those inside it, in a preorder of regions */
} Scope;

typedef struct {
    const Scope *scope;
    NodeKind kind : 3;
    bool closed : 1; /* nothing can be put after `last` in this node */
    unsigned place : 28;
    OpId op;
    BlockId block;
    OpId last; /* none if it holds no op */

    Span params;   /* defined at its start, from what the predecessors of `meet` pass */
    uint32_t meet; /* itself or its junction; NO_NODE if nothing is known to feed it */
    Span passed;   /* the operands of its sender that go along its only edge */
    bool has_sender : 1;
    unsigned slot : 31; /* its place among the predecessors of its only successor */

    uint32_t start, end; /* its first and last times */
} Node;

/* Times number the reachable places of the function from 1, in reverse postorder: the start of each
 * node, then just after each of its ops. So whatever dominates a place comes before it. */
typedef struct {
    uint32_t node;
    OpId op; /* none at a node's start, and at the end of an edge node */
} Moment;
enum { MAX_TIMES = 1 << 29 };

typedef struct {
    const Unit *unit;
    VEC(Node) nodes; /* the first is the entry */
    Graph graph;
    Dominators tree;
    VEC(Moment) moments;
    uint32_t *op_times;    /* by op; 0 if it cannot run */
    bool *splits_block;    /* by op: its regions are in the graph, and a NODE_AFTER follows it */
    Scope *scopes;         /* by region */
    uint32_t *block_nodes; /* by block */
    ValueIds params;       /* Each node's `params` is a span of these. */
} Flow;

/* Whether each way through the op is one that its definition describes, and can carry more. */
bool tn_op_follows_its_flow(const Unit *u, OpId op);

/* The region must have a block. */
Flow *tn_flow_build(Arena *arena, const Unit *u, RegionId body);

static inline const Node *node_at(const Flow *flow, uint32_t node)
{
    return &flow->nodes.at[node];
}

static inline uint32_t node_of_time(const Flow *flow, uint32_t time)
{
    return flow->moments.at[time].node;
}

static inline const Node *node_at_time(const Flow *flow, uint32_t time)
{
    return node_at(flow, node_of_time(flow, time));
}

/* The op that has just run at this time, or none. */
static inline OpId op_at_time(const Flow *flow, uint32_t time)
{
    return flow->moments.at[time].op;
}

/* The op whose operands the node passes on, or none. */
static inline OpId node_sender(const Node *node)
{
    return !node->has_sender ? (OpId){0} : EXISTS(node->last) ? node->last : node->op;
}

/* The NODE_AFTER of an op with regions, or 0. */
static inline uint32_t node_after(const Flow *flow, OpId op)
{
    return flow->splits_block[op.index] ? flow->scopes[op_region(flow->unit, op, 0).index].after
                                        : 0;
}

static inline IndexList node_successors(const Flow *flow, uint32_t node)
{
    return list_of(&flow->graph.successors, node);
}

static inline IndexList node_predecessors(const Flow *flow, uint32_t node)
{
    return list_of(&flow->graph.predecessors, node);
}

static inline ValueId node_param(const Flow *flow, const Node *node, uint32_t index)
{
    return flow->params.at[node->params.first + index];
}

/* The junctions of an op are the nodes just before the one that follows it. */
static inline Span junctions_before(const Flow *flow, uint32_t after)
{
    uint32_t first = after;
    while (node_at(flow, first - 1)->kind == NODE_JUNCTION)
        first--;
    return (Span){first, after - first};
}

static inline ValueId node_passed(const Flow *flow, uint32_t node, uint32_t index)
{
    const Node *from = node_at(flow, node);
    return op_operand(flow->unit, node_sender(from), from->passed.first + index);
}

/* None if the node holds no op. One that has no times gives the op that is now at its start. */
OpId tn_node_first(const Flow *flow, const Node *node);

/* The op that followed this time in its block when the graph was built, or none. */
OpId tn_flow_op_after(const Flow *flow, uint32_t time);

/* The op to blame for something that happens at this time. */
OpId tn_flow_op_near(const Flow *flow, uint32_t time);

/* When the op is over, regions and all. 0 if that never happens. */
uint32_t tn_flow_end_of(const Flow *flow, OpId op);

/* When the value is defined. 0 if that never happens. */
uint32_t tn_flow_time_of(const Flow *flow, ValueId value);

/* Whether a value defined at one time can be used at another. Running before is not enough: a value
 * in a region is hidden from what follows the region. */
bool tn_flow_is_visible(const Flow *flow, uint32_t defined, uint32_t used);

/* Whether new ops can be put at this time. */
bool tn_flow_has_room(const Flow *flow, uint32_t time);

/* Whether the node's region cannot be lowered once it holds control flow. That is so for a parallel
 * body that has none yet, since lowering it for OpenMP puts it in a stack scope. */
bool tn_flow_is_straight(const Flow *flow, uint32_t node);

/* Whether the operand goes along an edge, to a parameter. */
bool tn_flow_passes(const Flow *flow, OpId op, uint32_t operand);

#endif
