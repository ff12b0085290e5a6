/* lifetime.c: each part costs the sizes of the live ranges that it asks about. */
#include "memory/lifetime.h"

#include <stdlib.h>

#include "base/order.h"
#include "memory/uses.h"

/* Many buffers may flow into one merge, so the work for each is bounded. */
enum { MOST_SHARED_STEPS = 512 };

const Lifetimes *tn_model_lifetimes(Model *model)
{
    if (model->lifetimes)
        return model->lifetimes;
    tn_hold_exposed(model);
    Arcs frees = {0};
    VEC_EACH(const InputFree, found, model->frees)
        if (!op_has_trait(model->unit, found->op, TRAIT_RESIZES))
            VEC_PUSH(model->arena, frees, (Arc){found->root, found->op.index});
    Lifetimes *lifetimes = ARENA_NEW(model->arena, Lifetimes);
    lifetimes->uses = tn_lists_forward(model->arena, model->roots->all.count, model->uses);
    lifetimes->frees = tn_lists_forward(model->arena, model->roots->all.count, frees);
    VEC_DROP(model->arena, model->uses);
    return model->lifetimes = lifetimes;
}

IndexList tn_find_live_ranges(Model *model, LiveBatch *batch, Indices roots, uint32_t first)
{
    RangeToFind ranges[LIVE_BATCH_SIZE];
    IndexList some = batch_from(roots, first);
    for (uint32_t i = 0; i < some.count; i++)
        ranges[i] = (RangeToFind){root_at(model->roots, some.at[i])->time,
                                  list_of(&tn_model_lifetimes(model)->uses, some.at[i])};
    tn_live_batch_find(batch, ranges, some.count);
    return some;
}

bool tn_is_bare_view(const Model *model, OpId op)
{
    const Unit *u = model->unit;
    const OpDef *def = op_def(u, op);
    if (op_result_count(u, op) != 1 || !op_operand_count(u, op) || op_region_count(u, op) ||
        def->effects.count || !(def->traits & TRAIT_EFFECTS_KNOWN) ||
        def->traits & (TRAIT_TERMINATOR | TRAIT_ANCHORED))
        return false;
    for (uint32_t i = 1; i < op_operand_count(u, op); i++)
        if (type_is_buffer(op_operand_type(u, op, i)))
            return false;
    uint32_t root = root_of(model->roots, op_result(u, op, 0));
    return root && root == root_of(model->roots, op_operand(u, op, 0));
}

static bool only_frees(const Unit *u, OpId op)
{
    return op_def(u, op)->effects.count == 1 && tn_def_effect(op_def(u, op), EFFECT_FREE);
}

/* A use that cannot run still needs its definition to come first, so it counts as the earliest. */
static void note_first_use(const Model *model, RootStart *starts, ValueId value)
{
    uint32_t root = root_of(model->roots, value), *first = &starts[root].first_use;
    FOR_EACH_USE(use, model->unit, value) {
        uint32_t time = model->flow->op_times[use->user.index];
        if (time && (tn_is_bare_view(model, use->user) || only_frees(model->unit, use->user)))
            continue;
        time = time ? time : root_at(model->roots, root)->time;
        *first = *first && *first < time ? *first : time;
    }
}

/* Roots that feed one another in a cycle have the same holders, and each cycle comes after all
 * that it feeds. So one sweep gives every root the extreme of a number over its holders. */
static void fold_holders(const Model *model, uint32_t *numbers,
                         uint32_t (*fold)(uint32_t, uint32_t))
{
    Arena *scratch = tn_scratch_open(model->unit->ctx);
    Lists cycles = model->feeds.count ? tn_components(scratch, &model->graph) : (Lists){0};
    for (uint32_t c = 0; c < cycles.node_count; c++) {
        IndexList cycle = list_of(&cycles, c);
        uint32_t folded = numbers[cycle.at[0]];
        for (uint32_t i = 0; i < cycle.count; i++) {
            IndexList fed = list_of(&model->graph.successors, cycle.at[i]);
            for (uint32_t k = 0; k < fed.count; k++)
                folded = fold(folded, numbers[fed.at[k]]);
        }
        for (uint32_t i = 0; i < cycle.count; i++)
            numbers[cycle.at[i]] = folded;
    }
    tn_scratch_close(model->unit->ctx, scratch);
}

static uint32_t earlier(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

const RootStart *tn_model_starts(Model *model)
{
    if (tn_model_lifetimes(model)->starts)
        return model->lifetimes->starts;
    uint32_t count = model->roots->all.count, *times = ARENA_ARRAY(model->arena, uint32_t, count);
    RootStart *starts = ARENA_ARRAY(model->arena, RootStart, count);
    for (uint32_t root = 1; root < count; root++)
        times[root] = root_at(model->roots, root)->time;
    fold_holders(model, times, earlier);
    for (uint32_t root = 1; root < count; root++)
        starts[root].first_holder = times[root];
    VEC_EACH(const ValueId, value, model->roots->values)
        note_first_use(model, starts, *value);
    return model->lifetimes->starts = starts;
}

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

Holders tn_holders(Model *model, uint32_t root)
{
    const Lifetimes *lifetimes = tn_model_lifetimes(model);
    Holders holders = {{root}, 1, true};
    for (uint32_t next = 0, steps = 0; next < holders.count && holders.are_all; next++) {
        IndexList fed = list_of(&model->graph.successors, holders.at[next]);
        if (next)
            steps += fed.count + list_of(&lifetimes->uses, holders.at[next]).count +
                     list_of(&lifetimes->frees, holders.at[next]).count;
        holders.are_all = steps <= MOST_SHARED_STEPS;
        for (uint32_t i = 0; i < fed.count && holders.are_all; i++)
            add_holder(&holders, fed.at[i]);
    }
    return holders;
}

/* Of the loops in a range, only those around the first use decide when the interval starts. */
static uint32_t landmark_of(Model *model, uint32_t root)
{
    return max_u32(root_at(model->roots, root)->time, tn_model_starts(model)[root].first_use);
}

Holders tn_holders_live_at(Model *model, Liveness *live, uint32_t root, uint32_t time)
{
    Holders holders = tn_holders(model, root), found = {.are_all = holders.are_all};
    for (uint32_t i = 0; i < holders.count && holders.are_all; i++) {
        uint32_t holder = holders.at[i], defined = root_at(model->roots, holder)->time;
        if (defined > time || (defined == time && holder == root))
            continue;
        find_live_range(model, live, holder, time);
        if (tn_is_live_after(live, time))
            found.at[found.count++] = holder;
    }
    return found;
}

static bool may_be_new(const Model *model, uint32_t root)
{
    const Root *own = root_at(model->roots, root);
    return (own->kind == ROOT_ALLOCATION || own->kind == ROOT_RESULT) &&
           type_is_memref(value_type(model->unit, own->value));
}

/* Only a holder that is defined before the allocation can be live at it. Many allocations may share
 * one, so each holder's range is found once for them all. */
static bool *find_loop_carried(Model *model, Arena *scratch)
{
    const Roots *roots = model->roots;
    bool *is_carried = ARENA_ARRAY(model->arena, bool, roots->all.count);
    Arcs held = {0};
    for (uint32_t root = 1; root < roots->all.count; root++) {
        uint32_t time = root_at(roots, root)->time;
        if (!may_be_new(model, root) || tn_model_starts(model)[root].first_holder >= time)
            continue;
        Holders holders = tn_holders(model, root);
        is_carried[root] = !holders.are_all;
        for (uint32_t i = 1; i < holders.count && holders.are_all; i++)
            if (root_at(roots, holders.at[i])->time <= time)
                VEC_PUSH(scratch, held, (Arc){holders.at[i], root});
    }
    Lists by_holder = tn_lists_forward(scratch, roots->all.count, held);
    Liveness live = tn_liveness(scratch, model->flow);
    for (uint32_t holder = 1; holder < roots->all.count; holder++) {
        IndexList made = list_of(&by_holder, holder);
        if (made.count)
            find_live_range(model, &live, holder, landmark_of(model, holder));
        for (uint32_t i = 0; i < made.count; i++)
            is_carried[made.at[i]] |= tn_is_live_after(&live, root_at(roots, made.at[i])->time);
    }
    return is_carried;
}

bool tn_is_loop_carried(Model *model, uint32_t root)
{
    if (!tn_model_lifetimes(model)->is_loop_carried) {
        Arena *scratch = tn_scratch_open(model->unit->ctx);
        model->lifetimes->is_loop_carried = find_loop_carried(model, scratch);
        tn_scratch_close(model->unit->ctx, scratch);
    }
    return model->lifetimes->is_loop_carried[root];
}

static int latest_target_first(const void *a, const void *b)
{
    uint32_t left = ((const Arc *)a)->to, right = ((const Arc *)b)->to;
    return (left < right) - (left > right);
}

/* What is written in one iteration may be read on the next, before the place where it was written.
 * The edges with the latest targets come first. */
static uint32_t first_time_needed(uint32_t first_use, Arcs back_edges)
{
    VEC_EACH(const Arc, edge, back_edges)
        if (edge->from >= first_use && edge->to < first_use)
            first_use = edge->to;
    return first_use;
}

static Interval interval_until(Model *model, uint32_t root, uint32_t last, Arcs back_edges)
{
    const RootStart *start = &tn_model_starts(model)[root];
    uint32_t first = first_time_needed(landmark_of(model, root), back_edges);
    bool has_older_holder = start->first_holder < root_at(model->roots, root)->time;
    last = max_u32(last, first);
    return (Interval){has_older_holder ? start->first_holder : first, last, last};
}

/* The root's range is in `live`. `back_edges` is only room to work in. */
static Interval own_interval(Model *model, const Liveness *live, uint32_t root, Arcs *back_edges)
{
    uint32_t last = 0;
    VEC_EACH(const uint32_t, end, live->ends)
        last = max_u32(last, *end);
    back_edges->count = 0;
    VEC_EACH(const uint32_t, node, live->live_in) {
        LIST_EACH(before, node_predecessors(model->flow, *node)) {
            Arc edge = {node_at(model->flow, before)->end, node_at(model->flow, *node)->start};
            last = max_u32(last, edge.from);
            if (edge.from >= edge.to)
                VEC_PUSH(live->arena, *back_edges, edge);
        }
    }
    if (back_edges->count)
        qsort(back_edges->at, back_edges->count, sizeof(Arc), latest_target_first);
    return interval_until(model, root, last, *back_edges);
}

/* The same for the root at a place in the last batch. Only the loops that start between its
 * definition and its first use can move the interval's start. */
static Interval batched_interval(Model *model, const LiveBatch *batch, uint32_t root,
                                 uint32_t place, Arcs *back_edges)
{
    const BackEdge *all = batch->back_edges.at;
    uint32_t i = 0, first_use = landmark_of(model, root);
    BISECT(i, batch->back_edges.count, k, all[k].times.to < first_use);
    back_edges->count = 0;
    while (i-- && all[i].times.to > root_at(model->roots, root)->time)
        if (all[i].ranges >> place & 1)
            VEC_PUSH(batch->arena, *back_edges, all[i].times);
    return interval_until(model, root, batch->lasts[place], *back_edges);
}

static void find_in_batches(Model *model, Arena *scratch, Indices roots, Interval *intervals)
{
    LiveBatch batch = tn_live_batch(scratch, model->flow);
    Arcs back_edges = {0};
    for (uint32_t done = 0; done < roots.count;) {
        IndexList some = tn_find_live_ranges(model, &batch, roots, done);
        for (uint32_t i = 0; i < some.count; i++, done++)
            intervals[some.at[i]] = batched_interval(model, &batch, some.at[i], i, &back_edges);
    }
}

static bool has_interval(const Model *model, uint32_t root)
{
    return may_be_new(model, root) || root_at(model->roots, root)->kind == ROOT_ALLOCATION ||
           list_of(&model->graph.predecessors, root).count;
}

static void find_own_intervals(Model *model, Arena *scratch, Interval *intervals)
{
    Liveness live = tn_liveness(scratch, model->flow);
    Arcs back_edges = {0};
    Indices long_roots = {0};
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        if (!has_interval(model, root))
            continue;
        if (find_live_range_briefly(model, &live, root, landmark_of(model, root)))
            intervals[root] = own_interval(model, &live, root, &back_edges);
        else
            VEC_PUSH(scratch, long_roots, root);
    }
    if (long_roots.count)
        find_in_batches(model, scratch, long_roots, intervals);
}

const Interval *tn_model_intervals(Model *model)
{
    if (tn_model_lifetimes(model)->intervals)
        return model->lifetimes->intervals;
    uint32_t count = model->roots->all.count;
    Interval *intervals = ARENA_ARRAY(model->arena, Interval, count);
    Arena *scratch = tn_scratch_open(model->unit->ctx);
    uint32_t *lasts = ARENA_ARRAY(scratch, uint32_t, count);
    find_own_intervals(model, scratch, intervals);
    for (uint32_t root = 1; root < count; root++)
        lasts[root] = intervals[root].last;
    fold_holders(model, lasts, max_u32);
    for (uint32_t root = 1; root < count; root++)
        intervals[root].last = lasts[root];
    tn_scratch_close(model->unit->ctx, scratch);
    return model->lifetimes->intervals = intervals;
}
