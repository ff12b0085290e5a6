/* elements.c: the events of storing buffers in followed containers, and of loading them. */
#include "inspect/check/containers.h"
#include "inspect/check/events.h"

bool tn_is_followed_store(const Inquiry *q, OpId op)
{
    return q->holdings &&
           class_number(q, tn_container_of(q->unit, op, &op_def(q->unit, op)->store));
}

static Role role_of(const Inquiry *q, OpId op, ValueId container)
{
    uint32_t number = class_number(q, container);
    return number && followed_class(q, number)->flags & CLASS_OWNS
               ? q->holdings->accesses[op.index].role
               : ROLE_NONE;
}

bool tn_is_take(const Inquiry *q, OpId op)
{
    return q->holdings && EXISTS(op) &&
           role_of(q, op, tn_container_of(q->unit, op, &op_def(q->unit, op)->load));
}

/* Nothing else touches the container during a sweep, so it changes its state at the start. */
static void note_state(Reader *r, ValueId container, Role role)
{
    Inquiry *q = r->q;
    uint32_t root = root_of(q->roots, container);
    if (!(followed_class(q, class_number(q, container))->flags & CLASS_OWNS))
        return;
    if (role != ROLE_FILL && role != ROLE_DRAIN) {
        add_event(r, EVENT_VISIT, root, 0);
        return;
    }
    uint32_t start = r->flow->op_times[q->holdings->accesses[r->op.index].start.index];
    tn_add_event(q, (Event){EVENT_SWEEP, root, start, r->op, .detail = role == ROLE_FILL});
}

static void read_access(Reader *r, const DeclaredAccess *access, bool is_store)
{
    Inquiry *q = r->q;
    ValueId container = tn_container_of(r->unit, r->op, access);
    uint32_t number = class_number(q, container);
    if (!number)
        return;
    uint32_t root = root_of(q->roots, tn_op_group_value(r->unit, r->op, access->value));
    Role role = role_of(q, r->op, container);
    note_state(r, container, role);
    add_event(r, is_store ? EVENT_STORE : role ? EVENT_TAKE : EVENT_LOAD, root, number);
    if (is_store)
        tn_note_escapes(r, root, r->op, (Escapes){.may_be_kept = true}, 0);
}

static void read_growth(Reader *r)
{
    const Unit *u = r->unit;
    const BlockWrite *copy = &op_def(u, r->op)->block_write;
    Role role = r->q->holdings->accesses[r->op.index].role;
    if (role != ROLE_OPEN && role != ROLE_MOVE)
        return;
    ValueId made =
        role == ROLE_OPEN ? op_result(u, r->op, 0) : tn_op_group_value(u, r->op, copy->target);
    if (!class_number(r->q, made))
        return;
    if (role == ROLE_MOVE)
        note_state(r, tn_op_group_value(u, r->op, copy->source), ROLE_DRAIN);
    note_state(r, made, ROLE_FILL);
}

void tn_follow_elements(Reader *r)
{
    Inquiry *q = r->q;
    if (!q->holdings)
        return;
    r->op = (OpId){0};
    for (uint32_t root = 1; root < q->roots->all.count; root++) {
        r->time = root_at(q->roots, root)->time;
        if (class_number(q, root_at(q->roots, root)->value))
            add_event(r, EVENT_TRACK, root, 0);
    }
    for (r->time = 1; r->time < r->flow->moments.count; r->time++) {
        r->op = op_at_time(r->flow, r->time);
        if (!EXISTS(r->op))
            continue;
        read_access(r, &op_def(r->unit, r->op)->load, false);
        read_access(r, &op_def(r->unit, r->op)->store, true);
        read_growth(r);
    }
}

/* Exposure is traced from root to root, and so not through containers. */
void tn_doubt_exposed_elements(Inquiry *q)
{
    if (!q->holdings || !q->exposing_ops)
        return;
    VEC_EACH(const Event, event, q->events) {
        const Contract *callee = EXISTS(event->op) ? tn_contract_for(q, event->op) : NULL;
        bool is_element = event->kind == EVENT_STORE || event->kind == EVENT_LOAD ||
                          event->kind == EVENT_TAKE || (callee && callee->class_count);
        if (is_element && q->exposing_ops[event->root])
            tn_add_doubt(q, DOUBT_ESCAPE, (OpId){q->exposing_ops[event->root]}, event->root);
    }
}
