/* liveness.c: sparse liveness by path exploration (Appel). Marks carry the number of the round that
 * set them, so nothing is cleared between ranges. */
#include "analysis/liveness.h"

typedef struct NodeMark {
    uint32_t live_round, use_round;
    uint32_t last_use;
} NodeMark;

Liveness tn_liveness(Arena *arena, const Flow *flow)
{
    return (Liveness){
        .arena = arena, .flow = flow, .marks = ARENA_ARRAY(arena, NodeMark, flow->nodes.count)};
}

static bool is_live_in(const Liveness *live, uint32_t node)
{
    return live->marks[node].live_round == live->round;
}

static void mark_live_in(Liveness *live, uint32_t node, uint32_t home)
{
    if (node == home || is_live_in(live, node) || !is_reached(&live->flow->tree, node))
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
    IndexList next = node_successors(live->flow, node);
    for (uint32_t i = 0; i < next.count; i++)
        if (is_live_in(live, next.at[i]))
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

void tn_live_range(Liveness *live, uint32_t defined, IndexList uses)
{
    const Flow *flow = live->flow;
    uint32_t home = node_of_time(flow, defined);
    live->round++;
    live->defined = defined;
    live->live_in.count = live->ends.count = 0;
    mark_use(live, defined);
    for (uint32_t i = 0; i < uses.count; i++) {
        mark_use(live, uses.at[i]);
        mark_live_in(live, node_of_time(flow, uses.at[i]), home);
    }
    /* The list of nodes is its own worklist. */
    for (uint32_t next = 0; next < live->live_in.count; next++) {
        IndexList before = node_predecessors(flow, live->live_in.at[next]);
        for (uint32_t i = 0; i < before.count; i++)
            mark_live_in(live, before.at[i], home);
    }
    find_ends(live, home);
    VEC_EACH(uint32_t, node, live->live_in)
        find_ends(live, *node);
}

bool tn_is_live_after(const Liveness *live, uint32_t time)
{
    uint32_t node = node_of_time(live->flow, time);
    bool is_home = node == node_of_time(live->flow, live->defined);
    if (is_home ? time < live->defined : !is_live_in(live, node))
        return false;
    return is_live_out(live, node) || live->marks[node].last_use > time;
}
