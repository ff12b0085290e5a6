/* liveness.c: sparse liveness by path exploration (Appel). The walk goes back from each use, and
 * stops at the definition or at a node that it has marked. The range then ends after the last use
 * in a node with no live successor, and at the start of each successor that is not live:
 *
 *     %a = ...
 *     scf.if %c { use(%a) } else { }       one end after the use, and one at the start of the else
 *
 * So each path from the definition meets exactly one end. Marks carry the number of the round that
 * set them, so nothing is cleared between ranges. */
#include "analysis/liveness.h"

#include "base/order.h"

#include <stdlib.h>

/* Most ranges are shorter than this, and most functions so never look for SESE regions. */
enum { STEPS_BEFORE_LEAPING = 16 };

enum { STEPS_OF_SHORT_RANGE = 64, LEAST_ALLOWANCE = 1 << 14, ALLOWANCE_FOR_EACH_TIME = 2 };

typedef struct NodeMark {
    uint32_t live_round, use_round;
    uint32_t last_use;
} NodeMark;

Liveness tn_liveness(Arena *arena, const Flow *flow)
{
    return (Liveness){.arena = arena,
                      .flow = flow,
                      .marks = ARENA_ARRAY(arena, NodeMark, flow->nodes.count),
                      .allowance = LEAST_ALLOWANCE + ALLOWANCE_FOR_EACH_TIME * flow->moments.count};
}

static bool is_marked(const Liveness *live, uint32_t node)
{
    return live->marks[node].live_round == live->round;
}

static int compare_to_leap(const void *key, const void *item)
{
    uint32_t rank = *(const uint32_t *)key;
    const Arc *leap = item;
    return (rank >= leap->to) - (rank <= leap->from);
}

static bool is_live_in(const Liveness *live, uint32_t node)
{
    return is_marked(live, node) ||
           (live->leaps.count && bsearch(&live->flow->tree.rank[node], live->leaps.at,
                                         live->leaps.count, sizeof(Arc), compare_to_leap));
}

static void mark_live_in(Liveness *live, uint32_t node, uint32_t def_node)
{
    if (node == def_node || is_marked(live, node) || !is_reached(&live->flow->tree, node))
        return;
    live->marks[node].live_round = live->round;
    VEC_PUSH(live->arena, live->live_in, node);
}

static void mark_use(Liveness *live, uint32_t time)
{
    NodeMark *mark = &live->marks[node_of_time(live->flow, time)];
    if (mark->use_round != live->round || mark->last_use < time)
        mark->last_use = time;
    mark->use_round = live->round;
}

static bool is_live_out(const Liveness *live, uint32_t node)
{
    LIST_EACH(successor, node_successors(live->flow, node))
        if (is_live_in(live, successor))
            return true;
    return false;
}

static void find_ends(Liveness *live, uint32_t node)
{
    IndexList next = node_successors(live->flow, node);
    bool live_out = is_live_out(live, node);
    if (!live_out)
        VEC_PUSH(live->arena, live->ends, live->marks[node].last_use);
    for (uint32_t i = 0; live_out && i < next.count; i++)
        if (!is_live_in(live, next.at[i]))
            VEC_PUSH(live->arena, live->ends, node_at(live->flow, next.at[i])->start);
}

/* What is live after a SESE region, and defined before it, is live all through it. False if no SESE
 * region ends at the node. */
static bool leap_from(Liveness *live, uint32_t node, uint32_t def_node, uint32_t landmark)
{
    const Dominators *tree = &live->flow->tree;
    if (!live->sese.head)
        live->sese = tn_sese_regions(live->arena, &live->flow->graph, tree);
    uint32_t last = tree->rank[node], limit = tree->rank[def_node];
    uint32_t bar = tree->rank[node_of_time(live->flow, landmark)];
    uint32_t first = tn_sese_start(&live->sese, last, limit < bar && bar < last ? bar : limit);
    if (first == last)
        return false;
    VEC_PUSH(live->arena, live->leaps, (Arc){first, last});
    mark_live_in(live, tree->order[first], def_node);
    return true;
}

static void merge_leaps(Arcs *leaps)
{
    uint32_t last = 0;
    tn_sort_arcs(*leaps);
    VEC_EACH(const Arc, leap, *leaps) {
        if (leap->from >= leaps->at[last].to)
            leaps->at[++last] = *leap;
        else if (leap->to > leaps->at[last].to)
            leaps->at[last].to = leap->to;
    }
    leaps->count = last + 1;
}

/* Each way out of a wide switch may be an end, and so costs a step. */
static uint32_t steps_at(const Flow *flow, uint32_t node)
{
    return max_u32(node_successors(flow, node).count, 2) - 1;
}

/* Takes every step if `landmark` is 0. */
static bool walk_back(Liveness *live, uint32_t defined, IndexList uses, uint32_t landmark,
                      uint32_t most_steps)
{
    const Flow *flow = live->flow;
    uint32_t def_node = node_of_time(flow, defined);
    live->round++;
    live->defined = defined;
    live->live_in.count = live->ends.count = live->leaps.count = 0;
    mark_use(live, defined);
    for (uint32_t i = 0; i < uses.count; i++) {
        mark_use(live, uses.at[i]);
        mark_live_in(live, node_of_time(flow, uses.at[i]), def_node);
    }
    /* The list of nodes is its own worklist. */
    live->steps = live->live_in.count ? steps_at(flow, def_node) : 0;
    for (uint32_t next = 0; next < live->live_in.count; next++) {
        live->steps += steps_at(flow, live->live_in.at[next]);
        if (live->steps > most_steps)
            return false;
        if (landmark && next >= STEPS_BEFORE_LEAPING &&
            leap_from(live, live->live_in.at[next], def_node, landmark))
            continue;
        LIST_EACH(predecessor, node_predecessors(flow, live->live_in.at[next]))
            mark_live_in(live, predecessor, def_node);
    }
    if (live->leaps.count)
        merge_leaps(&live->leaps);
    find_ends(live, def_node);
    VEC_EACH(uint32_t, node, live->live_in)
        find_ends(live, *node);
    return true;
}

void tn_live_outline(Liveness *live, uint32_t defined, IndexList uses, uint32_t landmark)
{
    walk_back(live, defined, uses, landmark, UINT32_MAX);
}

bool tn_live_outline_briefly(Liveness *live, uint32_t defined, IndexList uses, uint32_t landmark)
{
    uint32_t free_steps = STEPS_OF_SHORT_RANGE + uses.count;
    bool is_done = walk_back(live, defined, uses, landmark, free_steps + live->allowance);
    if (!is_done)
        live->allowance = 0;
    else if (live->steps > free_steps)
        live->allowance -= live->steps - free_steps;
    return is_done;
}

void tn_live_range(Liveness *live, uint32_t defined, IndexList uses)
{
    tn_live_outline(live, defined, uses, 0);
}

bool tn_is_live_after(const Liveness *live, uint32_t time)
{
    uint32_t node = node_of_time(live->flow, time);
    bool is_def_node = node == node_of_time(live->flow, live->defined);
    if (is_def_node ? time < live->defined : !is_live_in(live, node))
        return false;
    return is_live_out(live, node) || live->marks[node].last_use > time;
}
