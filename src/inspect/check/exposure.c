/* exposure.c: a buffer is *exposed* to work that may outlast its op if it is used in the region of
 * an undeclared op, or given to an op that says so, such as a launch on a stream. No token says
 * when that work ends. Any op that the checker cannot see into, a *waiter*, may be what waits for
 * it.
 *
 *     launch(%a)        launch(%a)        launch(%a)
 *     call @sync()      free %a           call @log()
 *     free %a                             free %a
 *                                         call @sync()
 *     proved            no waiter         a later waiter
 *
 * Once a waiter has run, later ones count only while control stays in the region that defines the
 * buffer and takes no branch back: one after that cannot be meant for a buffer that is out of
 * scope. An undeclared op may itself wait for its region, and a synchronizing one for the work that
 * it starts, unless a waiter can run after the buffer's life.
 */
#include "analysis/effects.h"
#include "analysis/loops.h"
#include "inspect/check/inquiry.h"

/* The waiters that can run after some point. */
typedef struct {
    uint32_t earliest, latest; /* their times, or 0 */
    uint32_t
        depth; /* one more than that of the deepest region that a forward path to one stays in */
} Ahead;

typedef struct {
    Inquiry *q;
    const Flow *flow;
    uint32_t *next_waits; /* by time: the first waiter in its node from then on, or 0 */
    Ahead *ahead;         /* by node: at its end */
    uint8_t *pending;     /* by time: the work that no waiter has followed, just before it */
} Survey;

static void find_waiters(Survey *s)
{
    const Flow *flow = s->flow;
    s->next_waits = ARENA_ARRAY(s->q->arena, uint32_t, flow->moments.count + 1);
    for (uint32_t time = flow->moments.count; time-- > 1;) {
        const Moment *moment = &flow->moments.at[time];
        if (EXISTS(moment->op) && tn_may_wait(s->q->checker, flow->unit, moment->op))
            s->next_waits[time] = time;
        else if (time < node_at(flow, moment->node)->end)
            s->next_waits[time] = s->next_waits[time + 1];
    }
}

/* Each node takes the time of the first waiter in the sweep that it leads to. */
static void find_reached_waiters(Survey *s, bool from_latest)
{
    const Flow *flow = s->flow;
    Indices work = {0};
    for (uint32_t i = 1; i < flow->moments.count; i++) {
        uint32_t time = from_latest ? flow->moments.count - i : i;
        if (s->next_waits[time] == time)
            VEC_PUSH(s->q->arena, work, node_of_time(flow, time));
        while (work.count) {
            LIST_EACH(predecessor, node_predecessors(flow, VEC_POP(work))) {
                Ahead *ahead = &s->ahead[predecessor];
                uint32_t *slot = from_latest ? &ahead->latest : &ahead->earliest;
                if (!*slot)
                    VEC_PUSH(s->q->arena, work, predecessor);
                *slot = *slot ? *slot : time;
            }
        }
    }
}

static uint32_t depth_from(const Survey *s, uint32_t time)
{
    uint32_t node = node_of_time(s->flow, time), own = node_at(s->flow, node)->scope->depth + 1;
    return s->next_waits[time] || own < s->ahead[node].depth ? own : s->ahead[node].depth;
}

/* A node is taken again only when its depth grows, so at most as often as regions nest. */
static void find_depths(Survey *s)
{
    const Flow *flow = s->flow;
    Indices work = {0};
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        VEC_PUSH(s->q->arena, work, flow->tree.order[i]);
    while (work.count) {
        uint32_t index = VEC_POP(work);
        const Node *node = node_at(flow, index);
        uint32_t depth = depth_from(s, node->start);
        LIST_EACH(predecessor, node_predecessors(flow, index)) {
            const Node *from = node_at(flow, predecessor);
            bool branches_back = node->kind == NODE_BLOCK && from->kind != NODE_JUNCTION &&
                                 from->start >= node->start;
            if (!from->start || branches_back || depth <= s->ahead[predecessor].depth)
                continue;
            s->ahead[predecessor].depth = depth;
            VEC_PUSH(s->q->arena, work, predecessor);
        }
    }
}

static uint8_t pending_after(const Survey *s, uint32_t time)
{
    return (s->next_waits[time] == time ? 0 : s->pending[time]) | s->q->started[time];
}

static void find_pending(Survey *s)
{
    const Flow *flow = s->flow;
    Indices work = {0};
    s->pending = ARENA_ARRAY(s->q->arena, uint8_t, flow->moments.count);
    for (uint32_t i = flow->tree.reached_count; i-- > 0;)
        VEC_PUSH(s->q->arena, work, flow->tree.order[i]);
    while (work.count) {
        uint32_t index = VEC_POP(work);
        const Node *node = node_at(flow, index);
        for (uint32_t time = node->start; time < node->end; time++)
            s->pending[time + 1] = pending_after(s, time);
        LIST_EACH(target, node_successors(flow, index)) {
            uint8_t *entry = &s->pending[node_at(flow, target)->start];
            if (pending_after(s, node->end) & ~*entry)
                VEC_PUSH(s->q->arena, work, target);
            *entry |= pending_after(s, node->end);
        }
    }
}

/* Why the root's buffer may not end at this time, or NULL. A call may free it at any point. */
static const char *objection_to_end(const Survey *s, uint32_t root, uint32_t time)
{
    const Inquiry *q = s->q;
    const Ahead *ahead = &s->ahead[node_of_time(s->flow, time)];
    uint8_t pending = s->pending[time] | q->started[time];
    uint32_t depth = node_at(s->flow, root_node(q->roots, root))->scope->depth;
    bool waits_outside_life = s->next_waits[time] || ahead->latest > time ||
                              (ahead->earliest && ahead->earliest < root_at(q->roots, root)->time);
    if (depth_from(s, time) > depth || (pending && waits_outside_life))
        return "that depends on whether a later op is what waits for it";
    return pending & PENDING_LAUNCH ? "no op between them can wait for it" : NULL;
}

static Notes notes_on(const Inquiry *q, uint32_t root)
{
    Notes notes = {0};
    VEC_PUSH(
        q->checker->arena, notes,
        (Note){{q->unit, {q->exposing_ops[root]}}, "this op may leave work running that uses it"});
    return notes;
}

static void check_end(const Survey *s, uint32_t root, uint32_t time, OpId op)
{
    Inquiry *q = s->q;
    if (!q->exposing_ops[root] || !time)
        return;
    const char *objection = objection_to_end(s, root, time);
    if (objection)
        tn_add_finding(q, (Charge){FAULT_FREE_DURING_TASK, false, op, root}, objection,
                       notes_on(q, root));
    else if (!q->is_silent)
        tn_assume_awaited(q->checker, q->unit, (OpId){q->exposing_ops[root]});
}

static bool may_free(const Inquiry *q, const Event *event)
{
    if (event->kind != EVENT_TRACK || !EXISTS(event->op) ||
        SAME(root_op(q->roots, event->root), event->op))
        return event->kind == EVENT_FREE;
    const Contract *callee = tn_contract_for(q, event->op);
    return callee ? callee->may_free_arguments : op_has_trait(q->unit, event->op, TRAIT_FREES_SET);
}

/* One slot stands for all at the restores, so that their numbers do not multiply. */
static void check_slots(const Survey *s, uint8_t pending_at_exit)
{
    Inquiry *q = s->q;
    uint32_t restored = 0;
    VEC_EACH(const Event, event, q->events) {
        if (event->kind != EVENT_BIRTH || !kind_is_stack(event->detail) ||
            !q->exposing_ops[event->root])
            continue;
        OpId scope = tn_stack_scope_around(q->unit, root_op(q->roots, event->root));
        if (EXISTS(scope))
            check_end(s, event->root, tn_flow_end_of(s->flow, scope), scope);
        else if (pending_at_exit & PENDING_LAUNCH)
            tn_add_doubt(q, DOUBT_OUTLASTING_TASK, (OpId){q->exposing_ops[event->root]},
                         event->root);
        else if (!q->is_silent)
            tn_assume_awaited(q->checker, q->unit, (OpId){q->exposing_ops[event->root]});
        restored = !restored && tn_restore_may_end(q, event->root) ? event->root : restored;
    }
    for (uint32_t time = 1; restored && time < s->flow->moments.count; time++) {
        OpId op = op_at_time(s->flow, time);
        if (EXISTS(op) && op_has_trait(q->unit, op, TRAIT_STACK_RESTORE))
            check_end(s, restored, time, op);
    }
}

/* The module's own callers go on from the contract. One elsewhere may free the buffer at once. */
static void check_interface(Inquiry *q, uint32_t root, uint8_t pending_at_exit)
{
    if (!q->exposing_ops[root])
        return;
    q->contract->pending = pending_at_exit;
    if (q->is_exposed && pending_at_exit & PENDING_LAUNCH)
        tn_add_doubt(q, DOUBT_OUTLASTING_TASK, (OpId){q->exposing_ops[root]}, root);
    else if (q->is_exposed && !q->is_silent)
        tn_assume_awaited(q->checker, q->unit, (OpId){q->exposing_ops[root]});
}

static uint8_t pending_at_exits(const Survey *s)
{
    uint8_t pending = 0;
    for (uint32_t i = 0; i < s->flow->tree.reached_count; i++)
        if (!node_successors(s->flow, s->flow->tree.order[i]).count)
            pending |= pending_after(s, node_at(s->flow, s->flow->tree.order[i])->end);
    return pending;
}

void tn_check_exposed_buffers(Inquiry *q)
{
    if (!q->exposing_ops)
        return;
    Survey s = {q, q->flow, .ahead = ARENA_ARRAY(q->arena, Ahead, q->flow->nodes.count)};
    find_waiters(&s);
    find_reached_waiters(&s, false);
    find_reached_waiters(&s, true);
    find_depths(&s);
    find_pending(&s);
    uint8_t at_exit = pending_at_exits(&s);
    VEC_EACH(const Event, event, q->events) {
        if (may_free(q, event))
            check_end(&s, event->root, event->time, event->op);
        else if (event->kind == EVENT_RETURN)
            check_interface(q, event->root, at_exit);
    }
    for (uint32_t root = 1; root < q->roots->all.count; root++)
        if (root_at(q->roots, root)->kind == ROOT_ARGUMENT)
            check_interface(q, root, at_exit);
    check_slots(&s, at_exit);
}
