/* sese.c: finds single-entry, single-exit (SESE) regions in one sweep over reverse postorder.
 *
 * Gap N lies just before the node of rank N. An arc ties the gap after its source to the gap before
 * its target, and a SESE region is a run of gaps that is tied to no other. In the diamond
 * 0 -> {1, 2} -> 3, the arc 0 -> 2 ties gap 1 to gap 2, and 1 -> 3 ties gap 2 to gap 3. */
#include "analysis/sese.h"

#include "base/order.h"

/* Gaps from `first` on, and the lowest and highest that they are tied to. */
typedef struct {
    uint32_t first, low, high;
} Run;

static void tie(Run *run, uint32_t low, uint32_t high)
{
    run->low = low < run->low ? low : run->low;
    run->high = high > run->high ? high : run->high;
}

const uint32_t *tn_find_ending(Arena *arena, const Graph *graph)
{
    uint32_t *ends = ARENA_ARRAY(arena, uint32_t, graph->successors.node_count);
    for (uint32_t node = 0; node < graph->successors.node_count; node++)
        ends[node] = !list_of(&graph->successors, node).count;
    tn_spread_labels(arena, &graph->predecessors, ends);
    return ends;
}

static Run run_of_gap(const Graph *graph, const Dominators *tree, const uint32_t *ends,
                      uint32_t gap)
{
    /* No SESE region holds a node at which a path ends, or from which it goes round for ever. */
    bool goes_on = list_of(&graph->successors, tree->order[gap - 1]).count;
    Run run = {gap, gap, goes_on && ends[tree->order[gap - 1]] ? gap : NO_NODE};
    LIST_EACH(successor, list_of(&graph->successors, tree->order[gap - 1]))
        tie(&run, tree->rank[successor], tree->rank[successor]);
    LIST_EACH(predecessor, list_of(&graph->predecessors, tree->order[gap]))
        if (is_reached(tree, predecessor))
            tie(&run, tree->rank[predecessor] + 1, tree->rank[predecessor] + 1);
    return run;
}

SeseRegions tn_sese_regions(Arena *arena, const Graph *graph, const Dominators *tree)
{
    SeseRegions all = {.head = ARENA_ARRAY(arena, uint32_t, tree->reached_count)};
    const uint32_t *ends = tn_find_ending(arena, graph);
    VEC(Run) runs = {0};
    Arcs members = {0};
    VEC_PUSH(arena, runs, (Run){0, 0, NO_NODE});
    VEC_PUSH(arena, members, (Arc){0, 0});
    for (uint32_t gap = 1; gap < tree->reached_count; gap++) {
        Run run = run_of_gap(graph, tree, ends, gap);
        while (run.low < run.first) {
            Run earlier = VEC_POP(runs);
            run.first = earlier.first;
            tie(&run, earlier.low, earlier.high);
        }
        VEC_PUSH(arena, runs, run);
        all.head[gap] = run.high <= gap ? all.head[run.first - 1] : gap;
        VEC_PUSH(arena, members, (Arc){all.head[gap], gap});
    }
    all.chains = tn_lists_forward(arena, tree->reached_count, members);
    return all;
}

uint32_t tn_sese_start(const SeseRegions *all, uint32_t last, uint32_t limit)
{
    IndexList chain = list_of(&all->chains, all->head[last]);
    return limit < last ? chain.at[tn_count_below(chain, limit)] : last;
}

uint32_t tn_sese_end(const SeseRegions *all, uint32_t first, uint32_t limit)
{
    IndexList chain = list_of(&all->chains, all->head[first]);
    return limit > first ? chain.at[tn_count_below(chain, limit + 1) - 1] : first;
}
