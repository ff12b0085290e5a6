/* lifetime.c: when a buffer is needed, through all of its holders.
 *
 * A lifetime is one run of times that covers every place where the buffer is live. Two buffers that
 * are ever live together then have lifetimes that overlap, whatever the control flow is. Loops and
 * the arms of a branch each have consecutive times, so little is lost. */
#include <stdlib.h>

#include "base/order.h"
#include "pass/place/buffers.h"

/* Many buffers may flow into one merge, so the work for each is bounded. */
enum { MOST_SHARED_STEPS = 512 };

static void add_holder(Holders *holders, uint32_t root)
{
    for (uint32_t i = 0; i < holders->count; i++)
        if (holders->at[i] == root)
            return;
    if (holders->count < MOST_HOLDERS)
        holders->at[holders->count++] = root;
    else
        holders->are_all = false;
}

Holders tn_holders(const Buffers *all, uint32_t root)
{
    Holders holders = {{root}, 1, true};
    for (uint32_t next = 0, steps = 0; next < holders.count && holders.are_all; next++) {
        IndexList fed = list_of(&all->body->graph.successors, holders.at[next]);
        if (next)
            steps += fed.count + list_of(&all->uses, holders.at[next]).count +
                     list_of(&all->frees, holders.at[next]).count;
        holders.are_all = steps <= MOST_SHARED_STEPS;
        for (uint32_t i = 0; i < fed.count && holders.are_all; i++)
            add_holder(&holders, fed.at[i]);
    }
    return holders;
}

static void find_range(Buffers *all, uint32_t root)
{
    /* Of the loops in a range, only those around the first use decide when the lifetime starts. */
    uint32_t time = root_at(all->roots, root)->time, first_use = all->of_root[root].first_use;
    tn_live_outline(&all->live, time, list_of(&all->uses, root), max_u32(time, first_use));
}

/* Only a holder that is defined before the allocation can be live at it. Many allocations may share
 * one, so each holder's range is found once for them all. */
static void find_outliving(Buffers *all)
{
    Arcs held = {0};
    VEC_EACH(const uint32_t, root, all->allocations) {
        uint32_t time = root_at(all->roots, *root)->time;
        if (all->of_root[*root].earliest >= time)
            continue;
        Holders holders = tn_holders(all, *root);
        all->of_root[*root].outlives = !holders.are_all;
        for (uint32_t i = 1; i < holders.count && holders.are_all; i++)
            if (root_at(all->roots, holders.at[i])->time <= time)
                VEC_PUSH(all->arena, held, (Arc){holders.at[i], *root});
    }
    Lists by_holder = tn_lists_forward(all->arena, all->roots->all.count, held);
    for (uint32_t holder = 1; holder < all->roots->all.count; holder++) {
        IndexList roots = list_of(&by_holder, holder);
        if (roots.count)
            find_range(all, holder);
        for (uint32_t i = 0; i < roots.count; i++)
            all->of_root[roots.at[i]].outlives |=
                tn_is_live_after(&all->live, root_at(all->roots, roots.at[i])->time);
    }
}

bool tn_outlives_its_trip(Buffers *all, uint32_t root)
{
    if (!all->knows_trips)
        find_outliving(all);
    all->knows_trips = true;
    return all->of_root[root].outlives;
}

static int latest_target_first(const void *a, const void *b)
{
    uint32_t left = ((const Arc *)a)->to, right = ((const Arc *)b)->to;
    return (left < right) - (left > right);
}

/* What is written on one trip may be read on the next, before the place where it was written. */
static uint32_t first_time_needed(uint32_t first_use, Arcs back_edges)
{
    if (back_edges.count)
        qsort(back_edges.at, back_edges.count, sizeof(Arc), latest_target_first);
    VEC_EACH(const Arc, edge, back_edges)
        if (edge->from >= first_use && edge->to < first_use)
            first_use = edge->to;
    return first_use;
}

/* `back_edges` is only room to work in. */
static Lifetime own_lifetime(Buffers *all, uint32_t root, Arcs *back_edges)
{
    uint32_t time = root_at(all->roots, root)->time, last = time;
    find_range(all, root);
    VEC_EACH(const uint32_t, end, all->live.ends)
        last = max_u32(last, *end);
    back_edges->count = 0;
    VEC_EACH(const uint32_t, node, all->live.live_in) {
        IndexList before = node_predecessors(all->flow, *node);
        for (uint32_t i = 0; i < before.count; i++) {
            Arc edge = {node_at(all->flow, before.at[i])->end, node_at(all->flow, *node)->start};
            last = max_u32(last, edge.from);
            if (edge.from >= edge.to)
                VEC_PUSH(all->arena, *back_edges, edge);
        }
    }
    const Buffer *buffer = &all->of_root[root];
    uint32_t first = first_time_needed(max_u32(time, buffer->first_use), *back_edges);
    last = max_u32(last, first);
    return (Lifetime){buffer->earliest < time ? buffer->earliest : first, last, last};
}

static void outlast_holders(const Buffers *all, Lifetime *lifetimes, IndexList cycle)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < cycle.count; i++) {
        IndexList fed = list_of(&all->body->graph.successors, cycle.at[i]);
        last = max_u32(last, lifetimes[cycle.at[i]].last);
        for (uint32_t k = 0; k < fed.count; k++)
            last = max_u32(last, lifetimes[fed.at[k]].last);
    }
    for (uint32_t i = 0; i < cycle.count; i++)
        lifetimes[cycle.at[i]].last = last;
}

const Lifetime *tn_lifetimes(Buffers *all)
{
    Lifetime *lifetimes = ARENA_ARRAY(all->arena, Lifetime, all->roots->all.count);
    Arcs back_edges = {0};
    for (uint32_t root = 1; root < all->roots->all.count; root++)
        if (all->of_root[root].chosen || list_of(&all->body->graph.predecessors, root).count)
            lifetimes[root] = own_lifetime(all, root, &back_edges);
    for (uint32_t i = 0; i < all->order.node_count; i++)
        outlast_holders(all, lifetimes, list_of(&all->order, i));
    return lifetimes;
}
