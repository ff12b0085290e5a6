/* holders.c: finds when a replaced element can be freed, for containers that own their elements.
 *
 * A holder is a root whose buffer is in a container: it was loaded from there, or stored there. Any
 * store may replace that buffer, so its free waits for each holder that is live across it:
 *
 *     %old = load %list[%i]
 *     store %new, %list[%j]          what was at %j is loaded before this
 *     use(%old)                      and freed after this
 *
 * A free waits only within the block of its store. The cost is that of the holders' live ranges,
 * with a binary search for each node of them. */
#include "base/order.h"
#include "pass/dealloc/stored/study.h"

/* A call's result is new if its callee has no other claim to make. */
static bool is_always_new(const Study *s, uint32_t index)
{
    const Model *model = s->model;
    const Root *root = root_at(model->roots, index);
    if (root->kind != ROOT_RESULT)
        return root->kind == ROOT_ALLOCATION && !(model->escapes[index].flags & ROOT_IS_ADOPTED);
    const Summary *callee = model_callee(model, root_op(model->roots, index));
    const ResultSummary *result = tn_result_summary(callee, root->place);
    return !result->outside && !result->is_manual &&
           (callee->keeps_abi || result->claims.count == 1);
}

static bool stands_alone(const Study *s, uint32_t root)
{
    return !list_of(&s->model->graph.successors, root).count &&
           !list_of(&s->model->graph.predecessors, root).count &&
           !list_of(&s->distant_uses, root).count;
}

/* A container that is a view would hide some of its elements from the one that frees it. */
bool tn_give_to_container(Study *s, OpId store)
{
    Model *model = s->model;
    OpAccess access = tn_access_of(s->unit, store);
    uint32_t root = root_of(model->roots, access.value);
    const Type *type = value_type(s->unit, access.value);
    if (!is_source(s, root) || !is_always_new(s, root) || !stands_alone(s, root) ||
        s->parents[root] || memref_space(type) ||
        model->escapes[root].source != heap_for(model->program, type) ||
        !SAME(op_at(s->unit, root_op(model->roots, root))->block, op_at(s->unit, store)->block) ||
        (type_is_container(type) && (tn_is_proper_view(model->roots, access.value) ||
                                     model->escapes[root].flags & HOLDS_VIEW)))
        return false;
    s->parents[root] = root_of(model->roots, access.address);
    s->stored_at[root] = model->flow->op_times[store.index];
    return true;
}

/* A use is copied once for each container around its buffer, and so as often as types nest. */
bool tn_trace_holders(Study *s, const Cluster *cluster)
{
    bool are_alone = true;
    VEC_EACH(const uint32_t, root, cluster->members) {
        if (!s->parents[*root])
            s->parents[*root] = tn_loaded_from(s->model, *root);
        are_alone &= !s->parents[*root] || stands_alone(s, *root);
    }
    VEC_EACH(const uint32_t, root, cluster->members) {
        IndexList uses = list_of(&tn_model_lifetimes(s->model)->uses, *root);
        for (uint32_t holder = *root; holder; holder = s->parents[holder])
            LIST_EACH(time, uses)
                VEC_PUSH(s->arena, s->deep_uses[holder], time);
    }
    return are_alone;
}

/* A use in an op that only borrows lasts to the end of that op. */
static IndexList reached_uses(Study *s, uint32_t start, Indices uses)
{
    const Flow *flow = s->model->flow;
    uint32_t own = pinned_at(flow, start);
    Indices reached = {0};
    VEC_EACH(const uint32_t, use, uses) {
        for (uint32_t time = *use; time && tn_flow_is_visible(flow, start, time);) {
            VEC_PUSH(s->arena, reached, time);
            uint32_t pinned = pinned_at(flow, time);
            time = pinned == own || pinned == NO_NODE ? 0 : node_at(flow, pinned)->start;
        }
    }
    return (IndexList){reached.at, reached.count};
}

Indices tn_find_ends(Study *s, uint32_t start, Indices uses)
{
    const Flow *flow = s->model->flow;
    Indices ends = {0};
    tn_live_outline(&s->live, start, reached_uses(s, start, uses), start);
    VEC_EACH(const uint32_t, end, s->live.ends)
        if (pinned_at(flow, *end) == pinned_at(flow, start))
            VEC_PUSH(s->arena, ends, *end);
    return ends;
}

static uint32_t count_within(Indices sorted, Arc span)
{
    IndexList list = {sorted.at, sorted.count};
    return tn_count_below(list, span.to + 1) - tn_count_below(list, span.from + 1);
}

/* The times after `from` and up to `to` at which the last range found is live, node by node. */
static Arcs live_spans(Study *s)
{
    const Flow *flow = s->model->flow;
    Indices ends = s->live.ends;
    Arcs spans = {0};
    tn_sort_indices(ends);
    VEC_PUSH(s->arena, spans, (Arc){s->live.defined, node_at_time(flow, s->live.defined)->end});
    VEC_EACH(const uint32_t, node, s->live.live_in)
        VEC_PUSH(s->arena, spans, (Arc){node_at(flow, *node)->start, node_at(flow, *node)->end});
    VEC_EACH(Arc, span, spans) {
        uint32_t next = tn_count_below((IndexList){ends.at, ends.count}, span->from);
        if (next < ends.count && ends.at[next] < span->to)
            span->to = ends.at[next];
    }
    return spans;
}

/* When the last range found is over in the block where it starts, or 0 if it may leave that. */
static uint32_t death_in_block(const Study *s, const Node *first)
{
    const Flow *flow = s->model->flow;
    uint32_t latest = 0;
    VEC_EACH(const uint32_t, end, s->live.ends) {
        uint32_t time = *end;
        while (time && node_at_time(flow, time)->scope->depth > first->scope->depth)
            time = node_at(flow, node_at_time(flow, time)->scope->after)->start;
        if (!time || !SAME(node_at_time(flow, time)->block, first->block) ||
            !tn_flow_has_room(flow, time))
            return 0;
        latest = max_u32(latest, time);
    }
    return latest;
}

/* Adds to `waits` the span of times for which frees must wait, if there is one. */
static bool check_holder(Study *s, Cluster *cluster, uint32_t root, Hazards hazards, Arcs *waits)
{
    const Flow *flow = s->model->flow;
    uint32_t start = s->stored_at[root] ? s->stored_at[root] : root_at(s->model->roots, root)->time;
    const Node *first = node_at_time(flow, start);
    tn_live_range(&s->live, start, reached_uses(s, start, s->deep_uses[root]));
    Arcs spans = live_spans(s);
    bool meets_store = false;
    VEC_EACH(const Arc, span, spans) {
        bool has_store = count_within(hazards.stores, *span);
        if (count_within(hazards.calls, *span) ||
            (has_store && !SAME(node_at_time(flow, span->from)->block, first->block)))
            return false;
        meets_store |= has_store;
        if (count_within(s->waits, *span))
            cluster->summary.traits |= CLUSTER_IS_HELD_ACROSS_WAIT;
    }
    uint32_t death = meets_store ? death_in_block(s, first) : 0;
    if (death)
        VEC_PUSH(s->arena, *waits, (Arc){start, death});
    return death || !meets_store;
}

bool tn_plan_replacements(Study *s, Cluster *cluster, Hazards for_buffers, Hazards for_containers)
{
    const Flow *flow = s->model->flow;
    Arcs waits = {0};
    VEC_EACH(const uint32_t, root, cluster->members) {
        Hazards hazards = root_is_container(s->model, *root) ? for_containers : for_buffers;
        if (s->parents[*root] && !check_holder(s, cluster, *root, hazards, &waits))
            return false;
    }
    tn_sort_arcs(waits);
    IndexMap horizons = {0}; /* by block: when the holders that have started there are all dead */
    uint32_t next = 0;
    VEC_EACH(const OpId, store, cluster->stores) {
        uint32_t time = flow->op_times[store->index];
        for (; next < waits.count && waits.at[next].from < time; next++) {
            BlockId block = node_at_time(flow, waits.at[next].from)->block;
            uint32_t *horizon = tn_index_map_slot(s->arena, &horizons, block.index);
            *horizon = max_u32(*horizon, waits.at[next].to);
        }
        uint32_t horizon = tn_index_map_get(&horizons, op_at(s->unit, *store)->block.index);
        uint32_t value = root_of(s->model->roots, tn_access_of(s->unit, *store).value);
        VEC_PUSH(s->arena, plan_of(s, cluster)->replacements,
                 (Replacement){*store, max_u32(time, horizon), s->stored_at[value] == time});
    }
    return true;
}
