/* task_walk.c: walks forward from a task until every path has met a wait. A walk leaps over the
 * loops and branches that hold none of the waits. */
#include "analysis/task_walk.h"

#include "analysis/opaque.h"
#include "analysis/ops.h"
#include "base/order.h"

TaskWalk tn_task_walk_start(Arena *arena, const Flow *flow)
{
    return (TaskWalk){arena,
                      flow,
                      flow->unit,
                      tn_waits_find(arena, flow),
                      tn_sese_regions(arena, &flow->graph, &flow->tree),
                      .visited = ARENA_ARRAY(arena, uint32_t, flow->nodes.count)};
}

static void visit(TaskWalk *w, uint32_t node)
{
    if (w->visited[node] != w->round)
        VEC_PUSH(w->arena, w->work, node);
    w->visited[node] = w->round;
}

/* Goes on from the end of a node. False if the function can end there. */
static bool step(TaskWalk *w, uint32_t index)
{
    const Node *node = node_at(w->flow, index);
    IndexList next = node_successors(w->flow, index);
    uint32_t after = EXISTS(node->last) ? node_after(w->flow, node->last) : 0;
    if (after && node_at(w->flow, after)->meet == NO_NODE)
        next = (IndexList){&after, 1}; /* a wait in a region that may not run proves nothing */
    for (uint32_t i = 0; i < next.count; i++)
        visit(w, next.at[i]);
    return next.count;
}

/* A walk has come to the end of a region around its task. False if it stops there. */
static bool leave_region(TaskWalk *w, Completion *found, OpId op)
{
    const Unit *u = w->unit;
    const OpDef *def = op_def(u, op);
    bool is_task = tn_op_is_task(u, op);
    if (!w->kind.size)
        return found->awaited = !is_task;
    if (!is_task && tn_op_has_task_role(u, op, &def->timing.encloses, w->kind)) {
        VEC_PUSH(w->arena, found->waits, op);
        return false;
    }
    if (is_task ? tn_op_has_task_role(u, op, &def->timing.spawns, w->kind)
                : def_has_region(def, REGION_PARALLEL))
        w->parent = op;
    return found->awaited = !is_task && !EXISTS(w->parent) && !tn_regions_may_outlast(u, op);
}

static void add_wait(TaskWalk *w, Completion *found, uint32_t time)
{
    VEC_PUSH(w->arena, found->waits, op_at_time(w->flow, time));
}

/* The first of the times that is after this one, or else the function's last time, plus one. */
static uint32_t next_wait(const TaskWalk *w, Indices times, uint32_t time)
{
    uint32_t place = tn_count_below((IndexList){times.at, times.count}, time + 1);
    return place < times.count ? times.at[place] : w->flow->moments.count;
}

/* Goes on from the end of a node, as far towards a later time as one SESE region reaches. False if
 * none does. */
static bool leap(TaskWalk *w, uint32_t index, uint32_t towards)
{
    const Dominators *tree = &w->flow->tree;
    if (!is_reached(tree, index))
        return false;
    towards -= towards == w->flow->moments.count;
    uint32_t first = tree->rank[index];
    uint32_t last = tn_sese_end(&w->sese, first, tree->rank[node_of_time(w->flow, towards)]);
    /* One step is left to `step`, which knows the regions that may not run. */
    if (last <= first + 1)
        return false;
    visit(w, tree->order[last]);
    return true;
}

static Completion walk(TaskWalk *w, uint32_t start, Indices times, uint32_t renewed, bool goes_on)
{
    Completion found = {.awaited = times.count || w->kind.size, .from = UINT32_MAX};
    uint32_t start_node = node_of_time(w->flow, start), nearest = next_wait(w, times, start);
    w->round++;
    w->work.count = 0;
    w->parent = (OpId){0};
    if (nearest <= node_at(w->flow, start_node)->end)
        add_wait(w, &found, nearest);
    else
        found.awaited = found.awaited && step(w, start_node);
    while ((found.awaited || goes_on) && w->work.count) {
        uint32_t index = VEC_POP(w->work);
        const Node *node = node_at(w->flow, index);
        uint32_t wait = next_wait(w, times, node->start);
        bool waits = wait <= node->end;
        found.from = node->start < found.from ? node->start : found.from;
        if (node->start <= renewed && renewed <= (waits ? wait : node->end))
            found.awaited = false;
        else if (waits)
            add_wait(w, &found, wait);
        else if (node->kind == NODE_JUNCTION && !leave_region(w, &found, node->op))
            continue;
        else if (!leap(w, index, node->end < renewed && renewed < wait ? renewed : wait))
            found.awaited = step(w, index);
    }
    return found;
}

Completion tn_walk_to_waits(TaskWalk *w, uint32_t start, Indices times, uint32_t renewed)
{
    return walk(w, start, times, renewed, false);
}

OpIds tn_walk_to_next(TaskWalk *w, uint32_t start, Indices times)
{
    return walk(w, start, times, 0, true).waits;
}
