/* exposure.c: keeps an exposed buffer alive for as long as unseen code may use it.
 *
 * The buffer has a deadline: the input's own free or, on a path that has none, the end of the block
 * in which it dies, where MLIR would free it. It is needed until the last op before that deadline
 * which may synchronize (analysis/opaque.h), so it gets one more use there.
 *
 *     call @submit(%job)
 *     call @wait()             <- %job gets a use here
 *     ...                      other work, during which its bytes are free
 *     return                   <- the deadline
 *
 * The last such op is found as a reaching definition is, in one sweep for all buffers. Each buffer
 * then costs its live range, and the depth of the regions in which it dies. */
#include "analysis/live_batch.h"
#include "analysis/liveness.h"
#include "analysis/loops.h"

#include "memory/uses.h"

typedef struct {
    Model *model;
    const Flow *flow;
    Arena *arena;

    /* By time: the start of the quiet run that leads to it. That is a time with room which
     * dominates it, with no op that may synchronize between the two. */
    uint32_t *quiet_since;
    uint32_t *deadlines; /* by block */
    uint32_t *freed_at;  /* by time: the root that the input frees then */
} Exposure;

/* A buffer of unknown origin may be an exposed one, which the unseen code has handed back. */
static bool uses_unknown_buffer(const Model *model, OpId op)
{
    const Unit *u = model->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (model->escapes[root_of(model->roots, op_operand(u, op, i))].flags & HOLDS_UNMANAGED &&
            type_is_buffer(op_operand_type(u, op, i)))
            return true;
    return false;
}

static bool may_synchronize(const Model *model, OpId op)
{
    Synchronization known = tn_synchronization(model->program);
    return EXISTS(op) && !def_does_nothing(op_def(model->unit, op)) &&
           (tn_op_may_synchronize(known, model->unit, op) || uses_unknown_buffer(model, op));
}

/* By time: whether an op that may synchronize starts or ends then. */
static const bool *find_synchronizing_times(const Exposure *x)
{
    bool *marked = ARENA_ARRAY(x->arena, bool, x->flow->moments.count);
    for (uint32_t time = 1; time < x->flow->moments.count; time++) {
        OpId op = x->flow->moments.at[time].op;
        if (may_synchronize(x->model, op))
            marked[time] = marked[tn_flow_end_of(x->flow, op)] = true;
    }
    marked[0] = false;
    return marked;
}

/* By node: whether it lies on a cycle, or is a node, in which some time is marked. */
static const bool *find_marked_cycles(const Exposure *x, const bool *marked)
{
    bool *by_node = ARENA_ARRAY(x->arena, bool, x->flow->nodes.count);
    for (uint32_t time = 1; time < x->flow->moments.count; time++)
        by_node[node_of_time(x->flow, time)] |= marked[time];
    Lists components = tn_components(x->arena, &x->flow->graph);
    for (uint32_t i = 0; i < components.node_count; i++) {
        IndexList members = list_of(&components, i);
        bool any = false;
        for (uint32_t k = 0; k < members.count; k++)
            any |= by_node[members.at[k]];
        for (uint32_t k = 0; k < members.count; k++)
            by_node[members.at[k]] = any;
    }
    return by_node;
}

/* A node carries on its predecessors' quiet run only if they all have the same one. The back edge
 * of a quiet loop brings nothing new. */
static uint32_t quiet_at_start(const Exposure *x, uint32_t index, bool is_in_marked_cycle)
{
    const Flow *flow = x->flow;
    uint32_t start = node_at(flow, index)->start, since = 0;
    IndexList before = node_predecessors(flow, index);
    for (uint32_t i = 0; i < before.count; i++) {
        const Node *from = node_at(flow, before.at[i]);
        if (!is_reached(&flow->tree, before.at[i]))
            continue;
        if (from->start >= start &&
            (is_in_marked_cycle || !dominates(&flow->tree, index, before.at[i])))
            return start;
        if (from->start < start && since && since != x->quiet_since[from->end])
            return start;
        since = from->start < start ? x->quiet_since[from->end] : since;
    }
    return since && tn_flow_has_room(flow, since) ? since : start;
}

static void find_quiet_runs(Exposure *x)
{
    const bool *marked = find_synchronizing_times(x),
               *in_marked_cycle = find_marked_cycles(x, marked);
    x->quiet_since = ARENA_ARRAY(x->arena, uint32_t, x->flow->moments.count);
    for (uint32_t time = 1; time < x->flow->moments.count; time++) {
        uint32_t node = node_of_time(x->flow, time);
        if (marked[time])
            x->quiet_since[time] = time;
        else if (time == node_at(x->flow, node)->start)
            x->quiet_since[time] = quiet_at_start(x, node, in_marked_cycle[node]);
        else
            x->quiet_since[time] = x->quiet_since[time - 1];
    }
}

/* MLIR's pipeline first merges a block with a successor that has no other way in. */
static uint32_t deadline_of(const Exposure *x, BlockId block)
{
    const Unit *u = x->flow->unit;
    OpId last = block_at(u, block)->last;
    if (!EXISTS(last) || !x->flow->op_times[last.index])
        return 0;
    if (!op_may_end_block(u, last))
        return tn_flow_end_of(x->flow, last);
    BlockId next = op_successor_count(u, last) == 1 ? op_successor(u, last, 0) : (BlockId){0};
    bool merges = EXISTS(next) && x->deadlines[next.index] &&
                  node_predecessors(x->flow, x->flow->block_nodes[next.index]).count == 1;
    return merges ? x->deadlines[next.index] : x->flow->op_times[last.index] - 1;
}

static void find_deadlines(Exposure *x)
{
    const Flow *flow = x->flow;
    x->deadlines = ARENA_ARRAY(x->arena, uint32_t, flow->unit->blocks.limit);
    for (uint32_t rank = flow->tree.reached_count; rank-- > 0;) {
        const Node *node = node_at(flow, flow->tree.order[rank]);
        if (node->kind == NODE_BLOCK)
            x->deadlines[node->block.index] = deadline_of(x, node->block);
    }
}

/* A buffer that dies on an edge out of a branch has been live to the end of that block. */
static uint32_t deadline_after(const Exposure *x, uint32_t root, uint32_t death)
{
    if (x->freed_at[death] == root)
        return death - 1;
    uint32_t depth = node_at(x->flow, root_node(x->model->roots, root))->scope->depth;
    const Node *node = node_at(x->flow, node_of_time(x->flow, death));
    while (node->scope->depth > depth)
        node = node_at(x->flow, node->scope->after);
    return x->deadlines[node->block.index];
}

/* An allocation counts whatever its resource, since a stack slot may be moved too. */
static bool needs_holding(const Model *model, uint32_t root)
{
    RootKind kind = root_at(model->roots, root)->kind;
    return model->escapes[root].flags & HOLDS_EXPOSED && kind != ROOT_ARGUMENT &&
           kind != ROOT_OUTSIDE && !(model->escapes[root].flags & ESCAPE_CAPTURED) &&
           type_is_buffer(value_type(model->unit, root_at(model->roots, root)->value));
}

/* By root that needs holding: the times of its uses, and of the input's frees. */
static Lists find_uses_and_frees(Exposure *x)
{
    const Model *model = x->model;
    Arcs times = {0};
    VEC_EACH(const Arc, use, model->uses)
        if (needs_holding(model, use->from))
            VEC_PUSH(x->arena, times, *use);
    x->freed_at = ARENA_ARRAY(x->arena, uint32_t, x->flow->moments.count);
    VEC_EACH(const InputFree, found, model->frees) {
        uint32_t time = x->flow->op_times[found->op.index];
        x->freed_at[time] = found->root;
        VEC_PUSH(x->arena, times, (Arc){found->root, time});
    }
    return tn_lists_forward(x->arena, model->roots->all.count, times);
}

/* The search costs the depth of the regions that run once around the root. */
static void note_if_outlasting(const Exposure *x, uint32_t root)
{
    const Flow *flow = x->flow;
    const Scope *scope = node_at(flow, root_node(x->model->roots, root))->scope;
    uint32_t outermost = NO_NODE;
    for (; scope->after != NO_NODE; scope = node_at(flow, scope->after)->scope) {
        const Node *after = node_at(flow, scope->after);
        if (after->meet == NO_NODE ||
            !tn_region_runs_once(flow->unit, after->op,
                                 region_at(flow->unit, scope->region)->place))
            break;
        if (after->start && x->quiet_since[x->deadlines[after->block.index]] > after->start)
            outermost = scope->after;
    }
    if (outermost != NO_NODE)
        VEC_PUSH(x->model->arena, x->model->outlasting, (Arc){root, outermost});
}

static void hold_after(const Exposure *x, uint32_t root, uint32_t death)
{
    uint32_t needed = x->quiet_since[deadline_after(x, root, death)];
    if (needed > root_at(x->model->roots, root)->time)
        tn_use_at(x->model, root, needed);
}

/* False if its range is better left to a batch. */
static bool hold(const Exposure *x, Liveness *live, uint32_t root, IndexList uses)
{
    uint32_t defined = root_at(x->model->roots, root)->time;
    if (!tn_live_outline_briefly(live, defined, uses, defined))
        return false;
    VEC_EACH(const uint32_t, death, live->ends)
        hold_after(x, root, *death);
    return true;
}

/* An edge of a root's own region has no deadline, so the ends on early exits cost nothing. */
static void hold_batch(const Exposure *x, LiveBatch *batch, const Lists *uses, IndexList roots)
{
    RangeToFind ranges[LIVE_BATCH_SIZE];
    uint32_t least_depth = UINT32_MAX;
    for (uint32_t i = 0; i < roots.count; i++) {
        ranges[i] =
            (RangeToFind){root_at(x->model->roots, roots.at[i])->time, list_of(uses, roots.at[i])};
        uint32_t depth = node_at_time(x->flow, ranges[i].defined)->scope->depth;
        least_depth = depth < least_depth ? depth : least_depth;
    }
    tn_live_batch_find(batch, ranges, roots.count);
    VEC_EACH(const RangeEnd, end, batch->ends) {
        const Node *node = node_at_time(x->flow, end->time);
        if (node->kind == NODE_EDGE && node->scope->depth <= least_depth)
            continue;
        for (Ranges rest = end->ranges; rest; rest &= rest - 1)
            hold_after(x, roots.at[first_range(rest)], end->time);
    }
}

static void hold_in_batches(const Exposure *x, const Lists *uses, Indices roots)
{
    LiveBatch batch = tn_live_batch(x->arena, x->flow);
    for (uint32_t done = 0; done < roots.count; done += LIVE_BATCH_SIZE)
        hold_batch(x, &batch, uses, batch_from(roots, done));
}

void tn_hold_exposed(Model *model)
{
    uint32_t count = model->roots->all.count, root = 1;
    while (root < count && !needs_holding(model, root))
        root++;
    if (root == count)
        return;
    Exposure x = {model, model->flow, .arena = tn_scratch_open(model->unit->ctx)};
    find_quiet_runs(&x);
    find_deadlines(&x);
    Lists uses = find_uses_and_frees(&x);
    Liveness live = tn_liveness(x.arena, x.flow);
    Indices long_roots = {0};
    for (; root < count; root++) {
        if (!needs_holding(model, root))
            continue;
        if (!hold(&x, &live, root, list_of(&uses, root)))
            VEC_PUSH(x.arena, long_roots, root);
        const Escape *escape = &model->escapes[root];
        if (escape->source &&
            !(escape->flags & (ESCAPE_UNMANAGED | ESCAPE_FREED | ESCAPE_RETURNED)))
            note_if_outlasting(&x, root);
    }
    if (long_roots.count)
        hold_in_batches(&x, &uses, long_roots);
    tn_scratch_close(model->unit->ctx, x.arena);
}
