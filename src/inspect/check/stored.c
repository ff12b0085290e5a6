/* stored.c: a buffer that is stored in a *box*, a buffer of buffers, is no longer followed. But if
 * the function made the box, and all that can have been put in it has been freed, then whichever
 * buffer is loaded from it has been freed too. */
#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

typedef struct {
    Inquiry *q;
    int32_t *live_counts; /* by time: how many of the buffers that may be in a box are not freed */
    bool stores_argument;
    Note store, free; /* Both are about one buffer that may be in a box. */
} Survey;

static bool is_box(const Type *type)
{
    return type_is_memref(type) && type_is_memref(type->type);
}

/* False if the op may put something in a box that has no event here. */
static bool survey_op(Survey *s, OpId op)
{
    const Unit *u = s->q->unit;
    const OpDef *def = op_def(u, op);
    if (!op_takes(u, op, is_box))
        return true;
    if (!ref_exists(def->callee))
        return ref_exists(def->store.value) ||
               (def->traits & TRAIT_EFFECTS_KNOWN && !tn_def_effect(def, EFFECT_WRITE));
    const Contract *callee = tn_contract_for(s->q, op);
    if (callee && callee->storing == STORES_FREED_BUFFERS && !s->store.text)
        s->store = (Note){{u, op}, "this call stores a buffer, and frees it"};
    return callee && callee->storing != STORES_ANYTHING;
}

/* The counts are differences until they are summed. */
static void count_live_range(Survey *s)
{
    const Flow *flow = s->q->flow;
    const Liveness *live = &s->q->live;
    s->live_counts[live->defined]++;
    s->live_counts[node_at_time(flow, live->defined)->end + 1]--;
    VEC_EACH(const uint32_t, node, live->live_in) {
        s->live_counts[node_at(flow, *node)->start]++;
        s->live_counts[node_at(flow, *node)->end + 1]--;
    }
    VEC_EACH(const uint32_t, end, live->ends) {
        s->live_counts[*end + 1]--;
        s->live_counts[node_at_time(flow, *end)->end + 1]++;
    }
}

/* False if the root's buffer may be in a box, and is not freed wherever it dies. */
static bool survey_root(Survey *s, uint32_t index, Indices *times)
{
    Inquiry *q = s->q;
    const Root *root = root_at(q->roots, index);
    OpId capturing_op = {0}, freeing = {0};
    uint32_t frees = 0;
    times->count = 0;
    LIST_EACH(place, list_of(&q->events_of, index)) {
        const Event *event = &q->events.at[place];
        capturing_op = event->kind == EVENT_KEEP ? event->op : capturing_op;
        freeing = event->kind == EVENT_FREE ? event->op : freeing;
        frees += event->kind == EVENT_FREE;
        VEC_PUSH(q->arena, *times, event->time);
    }
    if (!EXISTS(capturing_op))
        return !q->tracked[index] || root->kind != ROOT_ARGUMENT;
    if (q->tracked[index] || is_box(value_type(q->unit, root->value)))
        return false;
    if (root->kind == ROOT_ARGUMENT)
        return s->stores_argument = true;
    tn_live_range(&q->live, root->time, (IndexList){times->at, times->count});
    count_live_range(s);
    if (!s->store.text) {
        s->store = (Note){{q->unit, capturing_op}, "a buffer is stored here"};
        s->free = (Note){{q->unit, freeing}, "it is freed here"};
    }
    return frees == q->live.ends.count;
}

static bool survey(Survey *s)
{
    const Inquiry *q = s->q;
    Indices times = {0};
    FOR_EACH_OP_IN_UNIT(op, q->unit)
        if (!survey_op(s, op))
            return false;
    s->live_counts = ARENA_ARRAY(q->arena, int32_t, q->flow->moments.count + 1);
    for (uint32_t root = 1; root < q->roots->all.count; root++)
        if (!survey_root(s, root, &times))
            return false;
    for (uint32_t time = 1; time < q->flow->moments.count; time++)
        s->live_counts[time] += s->live_counts[time - 1];
    return true;
}

/* An allocation that reads or writes may have filled the box itself. */
static bool is_from_own_box(const Inquiry *q, uint32_t root)
{
    const Unit *u = q->unit;
    OpId load = root_op(q->roots, root);
    if (!EXISTS(load) || !ref_exists(op_def(u, load)->load.value))
        return false;
    uint32_t box = root_of(q->roots, tn_op_group_value(u, load, op_def(u, load)->load.address));
    if (root_at(q->roots, box)->kind != ROOT_ALLOCATION)
        return false;
    const OpDef *maker = op_def(u, root_op(q->roots, box));
    return !tn_def_effect(maker, EFFECT_READ) && !tn_def_effect(maker, EFFECT_WRITE);
}

static void report(const Survey *s, const Event *use)
{
    Inquiry *q = s->q;
    Arena *arena = q->checker->arena;
    Notes notes = {0};
    VEC_PUSH(arena, notes, s->store);
    if (s->free.text)
        VEC_PUSH(arena, notes, s->free);
    VEC_PUSH(arena, notes,
             (Note){{q->unit, root_op(q->roots, use->root)},
                    "every buffer that this op can load is freed before the use"});
    tn_add_finding(q, (Charge){FAULT_USE_AFTER_FREE, true, use->op, use->root}, NULL, notes);
}

static bool has_box(const Inquiry *q)
{
    VEC_EACH(const Root, root, q->roots->all)
        if (EXISTS(root->value) && is_box(value_type(q->unit, root->value)))
            return true;
    return false;
}

/* Where tasks or the iterations of a parallel loop overlap, another may hold a live buffer. */
void tn_check_stored_buffers(Inquiry *q)
{
    Survey s = {.q = q};
    if (q->is_recursive || q->tasks.by_op || !has_box(q) || !survey(&s))
        return;
    q->contract->storing = s.store.text ? STORES_FREED_BUFFERS : STORES_NOTHING;
    if (!s.store.text || s.stores_argument)
        return;
    VEC_EACH(const Event, event, q->events)
        if (event->kind == EVENT_USE && !event->is_unsure && !s.live_counts[event->time] &&
            node_at_time(q->flow, event->time)->scope->pinned == NO_NODE &&
            is_from_own_box(q, event->root))
            report(&s, event);
}
