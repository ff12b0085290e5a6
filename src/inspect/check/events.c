/* events.c: lists what happens to each root of a function, by time and by root. */
#include "inspect/check/events.h"

#include "analysis/loops.h"

/* Nested tasks and shared tensors can multiply events, so their number is bounded. */
enum { LEAST_EVENTS = 1000000, EVENTS_FOR_EACH_PORT = 16 };

static uint32_t *find_stack_kinds(Inquiry *q)
{
    uint32_t *kinds = ARENA_ARRAY(q->arena, uint32_t, q->flow->nodes.count);
    for (uint32_t node = 0; node < q->flow->nodes.count; node++) {
        uint32_t after = node_at(q->flow, node)->scope->after;
        kinds[node] = after == NO_NODE ? KIND_STACK : kinds[after];
        if (after != NO_NODE && kinds[node] + 1 < KIND_POOL)
            kinds[node] += tn_def_ends_its_slots(op_def(q->unit, node_at(q->flow, after)->op));
    }
    return kinds;
}

static void index_events(Inquiry *q)
{
    Arcs by_time = {0}, by_root = {0};
    for (uint32_t i = 0; i < q->events.count; i++) {
        VEC_PUSH(q->arena, by_time, (Arc){q->events.at[i].time, i});
        VEC_PUSH(q->arena, by_root, (Arc){q->events.at[i].root, i});
    }
    q->events_at = tn_lists_forward(q->arena, q->flow->moments.count, by_time);
    q->events_of = tn_lists_forward(q->arena, q->roots->all.count, by_root);
    VEC_DROP(q->arena, by_time);
    VEC_DROP(q->arena, by_root);
}

/* What an op does to its operands comes before the birth of its results. */
void tn_find_events(Inquiry *q)
{
    Reader r = {q, q->unit, .flow = q->flow};
    q->events_left = LEAST_EVENTS + (int64_t)EVENTS_FOR_EACH_PORT * q->roots->all.count;
    FOR_EACH_OP_IN_UNIT(op, q->unit)
        q->events_left += (int64_t)EVENTS_FOR_EACH_PORT * op_operand_count(q->unit, op);
    q->stack_kinds = find_stack_kinds(q);
    for (r.time = 1; r.time < q->flow->moments.count && q->events_left >= 0; r.time++) {
        r.op = op_at_time(q->flow, r.time);
        if (!EXISTS(r.op))
            continue;
        tn_read_operands(&r);
        if (tn_op_may_fork(q->unit, r.op))
            tn_add_doubt(q, DOUBT_FORK, r.op, 0);
    }
    for (uint32_t root = 1; root < q->roots->all.count; root++)
        tn_start_root(&r, root);
    tn_follow_elements(&r);
    tn_follow_addresses(&r);
    index_events(q);
}
