/* live_batch.c: the walk of liveness.c, with a word of bits in place of each mark. A node is taken
 * again only when it has gained a range. The latest uses go first, so that one sweep up the
 * function gathers the ranges of the earlier ones on its way. */
#include "analysis/live_batch.h"

#include <stdlib.h>

#include "base/order.h"

typedef struct NodeRanges {
    Ranges defined, live_in, live_out;
    Ranges passed_on;  /* those of `live_in` that its predecessors know of */
    uint32_t last_use; /* of the one range that is being ended */
    bool is_met;
} NodeRanges;

LiveBatch tn_live_batch(Arena *arena, const Flow *flow)
{
    return (LiveBatch){arena, flow, ARENA_ARRAY(arena, NodeRanges, flow->nodes.count),
                       .reaching = ARENA_ARRAY(arena, Ranges, flow->moments.count)};
}

static NodeRanges *meet(LiveBatch *batch, uint32_t node)
{
    if (!batch->nodes[node].is_met)
        VEC_PUSH(batch->arena, batch->met, node);
    batch->nodes[node].is_met = true;
    return &batch->nodes[node];
}

static void mark_live_in(LiveBatch *batch, uint32_t node, Ranges ranges)
{
    NodeRanges *known = meet(batch, node);
    Ranges gained = ranges & ~known->defined & ~known->live_in;
    known->live_in |= gained;
    if (gained)
        VEC_PUSH(batch->arena, batch->work, batch->flow->tree.rank[node]);
}

static void walk_back(LiveBatch *batch)
{
    const Flow *flow = batch->flow;
    tn_sort_indices(batch->work);
    while (batch->work.count) {
        uint32_t node = flow->tree.order[VEC_POP(batch->work)];
        NodeRanges *known = &batch->nodes[node];
        if (known->passed_on == known->live_in)
            continue;
        known->passed_on = known->live_in;
        LIST_EACH(predecessor, node_predecessors(flow, node)) {
            if (!is_reached(&flow->tree, predecessor))
                continue;
            batch->nodes[predecessor].live_out |= known->live_in;
            mark_live_in(batch, predecessor, known->live_in);
        }
    }
}

static void end_if_last(LiveBatch *batch, uint32_t time, Ranges range)
{
    NodeRanges *known = &batch->nodes[node_of_time(batch->flow, time)];
    if (known->last_use != time)
        return;
    known->last_use = 0;
    if (!(known->live_out & range))
        VEC_PUSH(batch->arena, batch->ends, (RangeEnd){time, range});
}

static void end_at_uses(LiveBatch *batch, RangeToFind wanted, Ranges range)
{
    batch->nodes[node_of_time(batch->flow, wanted.defined)].last_use = wanted.defined;
    LIST_EACH(use, wanted.uses) {
        uint32_t *last = &batch->nodes[node_of_time(batch->flow, use)].last_use;
        *last = max_u32(*last, use);
    }
    end_if_last(batch, wanted.defined, range);
    LIST_EACH(use, wanted.uses)
        end_if_last(batch, use, range);
}

static void follow_edges(LiveBatch *batch, uint32_t node)
{
    LIST_EACH(successor, node_successors(batch->flow, node)) {
        Arc times = {node_at(batch->flow, node)->end, node_at(batch->flow, successor)->start};
        Ranges going_on = batch->nodes[successor].live_in;
        Ranges ending = batch->nodes[node].live_out & ~going_on;
        if (ending)
            VEC_PUSH(batch->arena, batch->ends, (RangeEnd){times.to, ending});
        if (going_on && times.from >= times.to)
            VEC_PUSH(batch->arena, batch->back_edges, (BackEdge){times, going_on});
    }
}

static int earliest_target_first(const void *a, const void *b)
{
    uint32_t left = ((const BackEdge *)a)->times.to, right = ((const BackEdge *)b)->times.to;
    return (left > right) - (left < right);
}

static void note_reach(LiveBatch *batch, uint32_t time, Ranges ranges, Arc *span)
{
    batch->reaching[time] |= ranges;
    span->from = time < span->from ? time : span->from;
    span->to = max_u32(span->to, time);
}

/* Taking the latest times first visits each range once, however many ends it has. */
static void find_lasts(LiveBatch *batch)
{
    Arc span = {UINT32_MAX, 0};
    VEC_EACH(const RangeEnd, end, batch->ends)
        note_reach(batch, end->time, end->ranges, &span);
    VEC_EACH(const BackEdge, edge, batch->back_edges)
        note_reach(batch, edge->times.from, edge->ranges, &span);
    Ranges seen = 0;
    for (uint32_t time = span.to; time >= span.from; time--) {
        for (Ranges rest = batch->reaching[time] & ~seen; rest; rest &= rest - 1)
            batch->lasts[first_range(rest)] = time;
        seen |= batch->reaching[time];
        batch->reaching[time] = 0;
    }
}

void tn_live_batch_find(LiveBatch *batch, const RangeToFind *ranges, uint32_t count)
{
    batch->ends.count = batch->back_edges.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        meet(batch, node_of_time(batch->flow, ranges[i].defined))->defined |= (Ranges)1 << i;
        LIST_EACH(use, ranges[i].uses)
            mark_live_in(batch, node_of_time(batch->flow, use), (Ranges)1 << i);
    }
    walk_back(batch);
    for (uint32_t i = 0; i < count; i++)
        end_at_uses(batch, ranges[i], (Ranges)1 << i);
    VEC_EACH(const uint32_t, node, batch->met)
        follow_edges(batch, *node);
    if (batch->back_edges.count)
        qsort(batch->back_edges.at, batch->back_edges.count, sizeof(BackEdge),
              earliest_target_first);
    find_lasts(batch);
    while (batch->met.count)
        batch->nodes[VEC_POP(batch->met)] = (NodeRanges){0};
}
