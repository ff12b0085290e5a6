/* must_execute.c: a node must follow its immediate dominator if it postdominates it, or is the body
 * of a loop that is known to take an iteration. Chains of such steps give every other answer. */
#include "analysis/must_execute.h"

#include "analysis/loops.h"

/* Each node has its number plus one here, and node 0 stands for all the exits. */
static Dominators find_postdominators(Arena *arena, const Flow *flow)
{
    Arcs arcs = {0};
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        uint32_t node = flow->tree.order[i];
        IndexList next = node_successors(flow, node);
        if (!next.count)
            VEC_PUSH(arena, arcs, (Arc){0, node + 1});
        for (uint32_t k = 0; k < next.count; k++)
            VEC_PUSH(arena, arcs, (Arc){next.at[k] + 1, node + 1});
    }
    Graph backward = tn_graph(arena, flow->nodes.count + 1, arcs);
    return tn_dominators(arena, &backward);
}

/* The cost is the number of the loop's back edges, of which nearly every loop has one. */
bool tn_runs_in_every_iteration(const Flow *flow, uint32_t node, uint32_t header)
{
    LIST_EACH(predecessor, node_predecessors(flow, header))
        if (is_reached(&flow->tree, predecessor) && dominates(&flow->tree, header, predecessor) &&
            !dominates(&flow->tree, node, predecessor))
            return false;
    return true;
}

/* The loop whose only region starts at the node, or none. */
static OpId loop_with_body(const MustExecute *must, uint32_t node)
{
    const Flow *flow = must->flow;
    uint32_t header = flow->tree.parent[node];
    if (header == NO_NODE || header != must->nesting->of_node[node].loop)
        return (OpId){0};
    const Node *junction = node_at(flow, header);
    bool is_body =
        junction->kind == NODE_JUNCTION && op_region_count(flow->unit, junction->op) == 1;
    return is_body ? junction->op : (OpId){0};
}

/* Among branches, a node may postdominate another and still be reached only in a later iteration.
 */
static bool follows_its_dominator(const MustExecute *must, const Dominators *post, uint32_t node)
{
    const Flow *flow = must->flow;
    uint32_t above = flow->tree.parent[node], header = must->nesting->of_node[node].loop;
    OpId loop = loop_with_body(must, node);
    if (EXISTS(loop) && tn_trip_count(flow->unit, loop) > 0)
        return true;
    if (!is_reached(post, node + 1) || !is_reached(post, above + 1) ||
        !dominates(post, node + 1, above + 1))
        return false;
    return header == NO_NODE || node_at(flow, header)->kind == NODE_JUNCTION ||
           tn_runs_in_every_iteration(flow, node, header);
}

MustExecute tn_must_execute(Arena *arena, const Flow *flow, const Nesting *nesting)
{
    MustExecute must = {flow, nesting, ARENA_ARRAY(arena, uint32_t, flow->nodes.count)};
    Dominators post = find_postdominators(arena, flow);
    for (uint32_t i = 1; i < flow->tree.reached_count; i++) {
        uint32_t node = flow->tree.order[i];
        bool follows = !nesting->is_irreducible && follows_its_dominator(&must, &post, node);
        must.sure_from[node] = follows ? must.sure_from[flow->tree.parent[node]] : node;
    }
    return must;
}

static bool loop_holds(const MustExecute *must, uint32_t header, uint32_t time)
{
    uint32_t before = node_at(must->flow, header)->start - 1;
    return tn_loop_between(must->nesting, must->flow, before, time) == header;
}

bool tn_must_reach(const MustExecute *must, uint32_t from, uint32_t to)
{
    uint32_t start = node_of_time(must->flow, from), end = node_of_time(must->flow, to);
    uint32_t header = must->nesting->of_node[start].loop;
    return dominates(&must->flow->tree, must->sure_from[end], start) &&
           (header == NO_NODE || loop_holds(must, header, to));
}

OpId tn_loop_that_leads_to(const MustExecute *must, uint32_t header, uint32_t time)
{
    uint32_t start = must->sure_from[node_of_time(must->flow, time)];
    return must->flow->tree.parent[start] == header ? loop_with_body(must, start) : (OpId){0};
}
