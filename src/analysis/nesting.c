/* nesting.c: finds natural loops by Tarjan's method. An arc to a node that dominates its source
 * closes a loop, whose body is all that leads back to that source without passing the header.
 * Inner loops are taken first, and union-find then lets a header stand for its whole body, so each
 * node is walked once. A backward arc of any other kind makes the graph irreducible. */
#include "analysis/nesting.h"

typedef struct {
    Arena *arena;
    const Flow *flow;
    Nesting nesting;
    uint32_t *leaders;
    Indices work;
} Finder;

static void push_predecessors(Finder *f, uint32_t node)
{
    LIST_EACH(predecessor, node_predecessors(f->flow, node))
        if (is_reached(&f->flow->tree, predecessor))
            VEC_PUSH(f->arena, f->work, predecessor);
}

static void push_latches(Finder *f, uint32_t header)
{
    const Dominators *tree = &f->flow->tree;
    LIST_EACH(predecessor, node_predecessors(f->flow, header)) {
        uint32_t latch = predecessor;
        if (!is_reached(tree, latch) || tree->rank[latch] < tree->rank[header])
            continue;
        if (dominates(tree, header, latch))
            VEC_PUSH(f->arena, f->work, latch);
        else
            f->nesting.is_irreducible = true;
    }
}

static void find_loop(Finder *f, uint32_t header)
{
    push_latches(f, header);
    f->nesting.of_node[header].loop = f->work.count ? header : NO_NODE;
    while (f->work.count) {
        uint32_t node = tn_set_find(f->leaders, VEC_POP(f->work));
        if (node == header)
            continue;
        f->leaders[node] = f->nesting.outer[node] = header;
        push_predecessors(f, node);
    }
}

/* Myers's skew-binary jump pointers (1983): two equal jumps in a row make one more than twice as
 * long. */
static uint32_t far_above(const Nesting *nesting, uint32_t outer)
{
    const Nest *nests = nesting->of_node;
    uint32_t far = nesting->far[outer], further = nesting->far[far];
    return nests[outer].depth - nests[far].depth == nests[far].depth - nests[further].depth
               ? further
               : outer;
}

/* A header dominates its loop, so it comes first. */
static void settle_loop(Finder *f, uint32_t node)
{
    Nest *nest = &f->nesting.of_node[node];
    bool is_header = nest->loop == node;
    uint32_t outer = f->nesting.outer[node];
    nest->depth = (outer == NO_NODE ? 0 : f->nesting.of_node[outer].depth) + is_header;
    nest->loop = is_header ? node : outer;
    if (is_header)
        f->nesting.far[node] = outer == NO_NODE ? node : far_above(&f->nesting, outer);
}

/* The node after an op is made before the nodes in its regions. */
static Nest regions_around(const Finder *f, uint32_t node)
{
    uint32_t after = node_at(f->flow, node)->scope->after;
    if (after == NO_NODE)
        return (Nest){NO_NODE, 0, NO_NODE, NO_NODE};
    Nest nest = f->nesting.of_node[after];
    if (node_at(f->flow, after)->meet == NO_NODE)
        nest.opaque = after;
    if (op_has_trait(f->flow->unit, node_at(f->flow, after)->op, TRAIT_STACK_SCOPE))
        nest.frame = after;
    return nest;
}

Nesting tn_nesting(Arena *arena, const Flow *flow)
{
    uint32_t count = flow->nodes.count;
    Finder f = {arena,
                flow,
                .nesting.of_node = ARENA_ARRAY(arena, Nest, count),
                .leaders = ARENA_ARRAY(arena, uint32_t, count),
                .nesting.far = ARENA_ARRAY(arena, uint32_t, count),
                .nesting.outer = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t node = 0; node < count; node++) {
        f.nesting.of_node[node] = regions_around(&f, node);
        f.leaders[node] = node;
        f.nesting.outer[node] = NO_NODE;
    }
    for (uint32_t i = flow->tree.reached_count; i-- > 0;)
        find_loop(&f, flow->tree.order[i]);
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        settle_loop(&f, flow->tree.order[i]);
    return f.nesting;
}

static bool starts_after(const Flow *flow, uint32_t header, uint32_t time)
{
    return header != NO_NODE && node_at(flow, header)->start > time;
}

uint32_t tn_loop_between(const Nesting *nesting, const Flow *flow, uint32_t after, uint32_t inside)
{
    uint32_t header = nest_at(nesting, flow, inside)->loop;
    if (!starts_after(flow, header, after))
        return NO_NODE;
    while (starts_after(flow, nesting->outer[header], after))
        header = starts_after(flow, nesting->far[header], after) ? nesting->far[header]
                                                                 : nesting->outer[header];
    return header;
}

OpId tn_op_before_meeting(const Flow *flow, uint32_t node)
{
    const Node *meeting = node_at(flow, node);
    if (meeting->kind == NODE_JUNCTION || meeting->kind == NODE_AFTER)
        return meeting->op;
    if (meeting->meet != node)
        return node_at(flow, meeting->scope->after)->op;
    const Node *above = node_at(flow, flow->tree.parent[node]);
    return EXISTS(above->last) ? above->last : above->op;
}
