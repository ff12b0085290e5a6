/* tighten.c: shortens the time for which each buffer is held. Its frees move up to its last uses,
 * and its allocation, with the views that wait beside it, moves down its block to the first. */
#include "analysis/effects.h"
#include "pass/place/buffers.h"
#include "pass/place/passes.h"

enum { COUNT_SUNK, COUNT_FREED };

/* A program may know that a merge does not hold the buffer, and free it earlier than liveness can.
 */
static bool is_freed_while_live(const Buffers *all, uint32_t root)
{
    Holders holders = tn_holders(all->model, root);
    for (uint32_t i = 0; i < holders.count; i++) {
        IndexList frees = list_of(&all->frees, holders.at[i]);
        for (uint32_t k = 0; k < frees.count; k++)
            if (tn_is_live_after(&all->live, all->flow->op_times[frees.at[k]]))
                return true;
    }
    return false;
}

static bool choose(Buffers *all, uint32_t root, OpId anchor, Indices *deaths)
{
    uint32_t allocated =
        EXISTS(anchor) ? all->flow->op_times[anchor.index] - 1 : root_at(all->roots, root)->time;
    if (!(all->model->escapes[root].flags & ESCAPE_FREED) || !tn_buffer_is_local(all, root))
        return false;
    return tn_find_deaths(all, root, allocated, "it is out of scope where it is last used",
                          deaths) &&
           !is_freed_while_live(all, root);
}

/* The op in the allocation's block that holds this time, or else the block's last. Finding it
 * takes a step for each region between the two. */
static OpId op_around(const Buffers *all, uint32_t root, uint32_t time)
{
    const Flow *flow = all->flow;
    const Node *def_node = node_at(flow, root_node(all->roots, root));
    const Node *node = node_at(flow, node_of_time(flow, time));
    OpId op = EXISTS(flow->moments.at[time].op) ? flow->moments.at[time].op : node->op;
    while (node->scope->depth > def_node->scope->depth) {
        node = node_at(flow, node->scope->after);
        op = node->op;
    }
    return SAME(node->block, def_node->block) ? op : block_at(all->unit, def_node->block)->last;
}

/* Lowers the bound on how far the allocation can sink. Only the ops of its own block are compared,
 * since a block inside one of them may be timed after the next. What cannot run has no place in the
 * order, and keeps the allocation where it is. */
static void bound_by(const Buffers *all, OpId *bounds, uint32_t root, uint32_t time)
{
    const uint32_t *times = all->flow->op_times;
    OpId op = time ? op_around(all, root, time) : buffer_op(all, root);
    if (!EXISTS(bounds[root]) || times[op.index] < times[bounds[root].index])
        bounds[root] = op;
}

static bool comes_along(const Buffers *all, uint32_t root, OpId user)
{
    return tn_is_bare_view(all->model, user) &&
           SAME(op_at(all->unit, user)->block, value_block(all->unit, buffer_value(all, root)));
}

/* By root: the first op that needs the allocation, or none. */
static OpId *find_bounds(const Buffers *all)
{
    OpId *bounds = ARENA_ARRAY(all->arena, OpId, all->roots->all.count);
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->starts[*root].first_use)
            bounds[*root] = op_around(all, *root, all->starts[*root].first_use);
    VEC_EACH(const ValueId, value, all->roots->values) {
        uint32_t root = root_of(all->roots, *value);
        FOR_EACH_USE(use, all->unit, *value)
            if (EXISTS(bounds[root]) && !comes_along(all, root, use->user))
                bound_by(all, bounds, root, all->flow->op_times[use->user.index]);
    }
    return bounds;
}

/* Whether nothing but other allocations and views lies between the two, so that a move gains
 * nothing. `work` counts, by time, the ops so far that are neither. */
static bool is_adjacent(const Buffers *all, const uint32_t *work, uint32_t root, OpId anchor)
{
    return work[all->flow->op_times[anchor.index] - 1] == work[root_at(all->roots, root)->time];
}

static const uint32_t *count_work(const Buffers *all)
{
    const Flow *flow = all->flow;
    uint32_t *work = ARENA_ARRAY(all->arena, uint32_t, flow->moments.count);
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = flow->moments.at[time].op;
        bool is_idle = !EXISTS(op) || op_has_trait(all->unit, op, TRAIT_CONSTANT) ||
                       tn_is_bare_view(all->model, op);
        work[time] = !is_idle;
    }
    VEC_EACH(const uint32_t, root, all->allocations)
        work[root_at(all->roots, *root)->time] = 0;
    for (uint32_t time = 1; time < flow->moments.count; time++)
        work[time] += work[time - 1];
    return work;
}

/* A free is no use, so a buffer that has nothing else from here on would die before it is made. */
static bool is_used_from(const Buffers *all, uint32_t root, OpId anchor)
{
    IndexList uses = list_of(&all->uses, root);
    for (uint32_t i = 0; i < uses.count; i++)
        if (uses.at[i] >= all->flow->op_times[anchor.index])
            return true;
    return false;
}

/* By root: the op before which it is to be allocated, or none. */
static const OpId *find_anchors(const Buffers *all)
{
    const Registry *registry = context_registry(all->unit->ctx);
    const uint32_t *work = count_work(all);
    OpId *anchors = find_bounds(all);
    VEC_EACH(const uint32_t, index, all->allocations) {
        const Root *root = root_at(all->roots, *index);
        if (all->flow->op_times[anchors[*index].index] <= root->time ||
            tn_resource_is_swept(registry, root->resource) ||
            is_adjacent(all, work, *index, anchors[*index]) ||
            !is_used_from(all, *index, anchors[*index]))
            anchors[*index] = (OpId){0};
    }
    return anchors;
}

/* The values are in time order, so each view is moved after its source. */
static void sink(Buffers *all, const OpId *anchors)
{
    Unit *u = all->unit;
    VEC_EACH(const ValueId, value, all->roots->values) {
        uint32_t root = root_of(all->roots, *value);
        OpId op = value_defining_op(u, *value), anchor = anchors[root];
        if (!EXISTS(anchor) || all->flow->op_times[op.index] >= all->flow->op_times[anchor.index])
            continue;
        tn_op_move(u, op, cursor_before(u, anchor));
        all->run->counts[COUNT_SUNK] += SAME(*value, buffer_value(all, root));
    }
}

static bool tighten(void *state, Buffers *all)
{
    (void)state;
    const OpId *anchors = find_anchors(all);
    Indices *deaths = ARENA_ARRAY(all->arena, Indices, all->roots->all.count);
    VEC_EACH(const uint32_t, root, all->allocations)
        all->chosen[*root] = choose(all, *root, anchors[*root], &deaths[*root]);
    OpIds old_frees = tn_settle_choice(all);
    Emitter emitter = tn_start_changes(all);
    tn_free_at_deaths(all, &emitter, deaths);
    tn_emit_finish(&emitter);
    sink(all, anchors);
    all->run->counts[COUNT_FREED] += old_frees.count;
    tn_erase_frees(all->model->unit, old_frees);
    return true;
}

static Start start(const PassRun *run, Program *program)
{
    return tn_start_placing(run, program, (Placer){"keeps its free where it is", .place = tighten});
}

const Pass tn_allocation_liveness = {
    .name = "optimize-allocation-liveness",
    .summary = "Move frees up to the last use, and allocations down to the first",
    .by_function =
        &(const FunctionPass){start, tn_place, .sees_all_functions = true, .only_places = true},
    .statistics = {"allocations moved", "frees placed anew"},
};
