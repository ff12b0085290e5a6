/* escapes.c: which roots may hold a buffer that, on some path, is kept or exposed. The answer takes
 * no account of paths or flags, so it is only ever a reason to leave something unproved.
 *
 * What befalls a root may befall each buffer that flows into it, and so concerns every root that
 * such a buffer flows into: it is spread backwards, and then forwards. */
#include "inspect/check/inquiry.h"

/* The graph has a node for each root, and then one for each op. */
uint32_t tn_escape_node_count(const Inquiry *q)
{
    return q->roots->all.count + q->unit->ops.limit;
}

/* Any buffer that an op treats in a way that only the states can follow may be any such result. */
static Graph find_flows(const Inquiry *q)
{
    Arcs arcs = {0};
    VEC_EACH(const Arc, feed, q->roots->feeds)
        VEC_PUSH(q->arena, arcs, *feed);
    VEC_EACH(const Event, event, q->events) {
        uint32_t hub = q->roots->all.count + event->op.index;
        if (event->kind == EVENT_COPY && event->detail)
            VEC_PUSH(q->arena, arcs, (Arc){event->detail, event->root});
        if (event->kind != EVENT_TRACK || !event->root || !EXISTS(event->op) ||
            node_after(q->flow, event->op))
            continue;
        bool is_result = SAME(root_op(q->roots, event->root), event->op);
        VEC_PUSH(q->arena, arcs, is_result ? (Arc){hub, event->root} : (Arc){event->root, hub});
    }
    return tn_graph(q->arena, tn_escape_node_count(q), arcs);
}

static Escapes escapes_of(const Inquiry *q, uint32_t root)
{
    return (Escapes){q->capturing_ops && q->capturing_ops[root],
                     q->exposing_ops && q->exposing_ops[root]};
}

static void add_escapes(Escapes *sum, Escapes more)
{
    sum->may_be_kept |= more.may_be_kept;
    sum->is_exposed |= more.is_exposed;
}

static void tell_callers(const Inquiry *q)
{
    Contract *contract = q->contract;
    for (uint32_t root = 1; root < q->roots->all.count; root++) {
        const Root *argument = root_at(q->roots, root);
        if (argument->kind == ROOT_ARGUMENT && argument->place < contract->argument_count)
            contract->arguments[argument->place].escapes = escapes_of(q, root);
    }
    VEC_EACH(const Event, event, q->events)
        if (event->kind == EVENT_RETURN)
            add_escapes(&contract->results[event->detail].escapes, escapes_of(q, event->root));
}

void tn_trace_escapes(Inquiry *q)
{
    if (!q->capturing_ops && !q->exposing_ops)
        return;
    Graph flows = find_flows(q);
    uint32_t *all[] = {q->capturing_ops, q->exposing_ops};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!all[i])
            continue;
        tn_spread_labels(q->arena, &flows.predecessors, all[i]);
        tn_spread_labels(q->arena, &flows.successors, all[i]);
    }
    tell_callers(q);
}
