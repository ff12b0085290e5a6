/* record.c: records the events and the escapes that are read off a function's ops. */
#include "inspect/check/events.h"

static void label_root(Inquiry *q, uint32_t **labels, uint32_t root, OpId op)
{
    if (!*labels)
        *labels = ARENA_ARRAY(q->arena, uint32_t, tn_escape_node_count(q));
    if (root && !(*labels)[root])
        (*labels)[root] = op.index;
}

void tn_note_escapes(Reader *r, uint32_t root, OpId op, Escapes escapes, uint8_t pending)
{
    Inquiry *q = r->q;
    if (escapes.may_be_kept)
        label_root(q, &q->capturing_ops, root, op);
    if (!escapes.is_exposed)
        return;
    label_root(q, &q->exposing_ops, root, op);
    if (!q->started)
        q->started = ARENA_ARRAY(q->arena, uint8_t, q->flow->moments.count);
    q->started[tn_flow_end_of(q->flow, op)] |= pending;
}

void tn_add_event(Inquiry *q, Event event)
{
    if (event.time && --q->events_left >= 0)
        VEC_PUSH(q->arena, q->events, event);
    if (event.kind == EVENT_KEEP)
        label_root(q, &q->capturing_ops, event.root, event.op);
    q->checker->verdict.has_frees |=
        event.kind == EVENT_FREE ||
        (EXISTS(event.op) && op_has_trait(q->unit, event.op, TRAIT_FREES_SET));
}
