/* graph.h: directed graphs over dense node numbers, with their orders, dominators and cycles.
 * Nothing here recurses, so a graph may be as deep as it is large. */
#ifndef TENURE_BASE_GRAPH_H
#define TENURE_BASE_GRAPH_H

#include "base/vec.h"

#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t from, to;
} Arc;
typedef VEC(Arc) Arcs;

/* One list for each node, in the order that its arcs were given. */
typedef struct {
    uint32_t node_count;
    uint32_t *starts, *items;
} Lists;

Lists tn_lists_forward(Arena *arena, uint32_t node_count, Arcs arcs);
Lists tn_lists_backward(Arena *arena, uint32_t node_count, Arcs arcs);

/* The lists of the same arcs, turned round. Each is in the order of the nodes. */
Lists tn_lists_reversed(Arena *arena, const Lists *lists);

/* Gives back their memory, if it is large. */
void tn_lists_drop(Arena *arena, Lists *lists);

static inline IndexList list_of(const Lists *lists, uint32_t node)
{
    uint32_t start = lists->starts[node];
    return (IndexList){lists->items + start, lists->starts[node + 1] - start};
}

typedef struct {
    Lists successors, predecessors;
} Graph;

Graph tn_graph(Arena *arena, uint32_t node_count, Arcs arcs);

/* Dominance among the nodes that node 0 reaches. */
typedef struct {
    uint32_t reached_count;
    uint32_t *order;         /* the reached nodes, in reverse postorder */
    uint32_t *rank;          /* by node: its place in `order`, or NO_NODE */
    uint32_t *parent;        /* by node: its immediate dominator, or NO_NODE */
    uint32_t *enter, *leave; /* by node: its interval in a preorder of the dominator tree */
} Dominators;

Dominators tn_dominators(Arena *arena, const Graph *graph);

static inline bool is_reached(const Dominators *tree, uint32_t node)
{
    return tree->rank[node] != NO_NODE;
}

/* Both nodes must be reached. A node dominates itself. */
static inline bool dominates(const Dominators *tree, uint32_t above, uint32_t below)
{
    return tree->enter[above] <= tree->enter[below] && tree->enter[below] < tree->leave[above];
}

/* The reached nodes, each followed by those that it dominates. */
const uint32_t *tn_dominator_preorder(Arena *arena, const Dominators *tree);

/* The strongly connected components, each after all those that it reaches. */
Lists tn_components(Arena *arena, const Graph *graph);

/* Gives each node that has no label that of a node which leads to it. */
void tn_spread_labels(Arena *arena, const Lists *next, uint32_t *labels);

/* Union-find over an array in which each entry starts as its own index. */
uint32_t tn_set_find(uint32_t *parents, uint32_t member);
void tn_set_unite(uint32_t *parents, uint32_t a, uint32_t b);

#endif
