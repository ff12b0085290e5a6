/* transfers.c: a wait on a tag ends one of the transfers on it, and does not say which. So this
 * counts how many may be pending on each class of tags, and a transfer has ended only where that is
 * none.
 *
 *     dma_start %a, %tag    // 1 pending
 *     dma_start %b, %tag    // 2
 *     dma_wait %tag         // 1
 *     dma_wait %tag         // 0: %a and %b are done with
 *
 * The count starts at none. It is lost after a call that can reach the tag, and in a loop that
 * raises it. A wait too many shows that it started higher. Each op is walked from at most twice. */
#include "analysis/transfers.h"

#include "analysis/tags.h"
#include "analysis/waits.h"

#define COUNT_LOST UINT32_MAX

typedef struct {
    TaskWalk *walk;
    const Flow *flow;
    const Unit *unit;
    Indices times;     /* The times of the ops in the class of tags at hand. */
    uint32_t *pending; /* by op of the class: the most that may be pending just before it */
    OpIds lost;        /* ops whose count is lost, and that have yet to pass that on */
} Counter;

static bool starts(const Counter *c, OpId op)
{
    return ref_exists(op_def(c->unit, op)->timing.signals);
}

static bool awaits(const Counter *c, OpId op)
{
    return !starts(c, op) && ref_exists(op_def(c->unit, op)->timing.awaits);
}

static uint32_t pending_after(const Counter *c, OpId op)
{
    uint32_t before = c->pending[op.index];
    if (before == COUNT_LOST || !(starts(c, op) || awaits(c, op)))
        return COUNT_LOST;
    return starts(c, op) ? before + 1 : before - (before > 0);
}

/* A count that rises on the way back to an earlier op may rise in every iteration. */
static void pass_on(Counter *c, OpId op)
{
    uint32_t count = pending_after(c, op), end = tn_flow_end_of(c->flow, op);
    OpIds next = count && end ? tn_walk_to_next(c->walk, end, c->times) : (OpIds){0};
    VEC_EACH(const OpId, each, next) {
        if (count <= c->pending[each->index])
            continue;
        bool goes_back = c->flow->op_times[each->index] <= c->flow->op_times[op.index];
        c->pending[each->index] = goes_back ? COUNT_LOST : count;
        if (c->pending[each->index] == COUNT_LOST)
            VEC_PUSH(c->walk->arena, c->lost, *each);
    }
}

static void count_pending(Counter *c)
{
    VEC_EACH(const uint32_t, time, c->times)
        c->pending[op_at_time(c->flow, *time).index] = 0;
    VEC_EACH(const uint32_t, time, c->times)
        if (c->pending[op_at_time(c->flow, *time).index] != COUNT_LOST)
            pass_on(c, op_at_time(c->flow, *time));
    while (c->lost.count)
        pass_on(c, VEC_POP(c->lost));
}

/* A walk does not enter a region that has no flow, so a count holds only within one such region. */
static bool can_be_counted(const Counter *c)
{
    uint32_t region = node_at_time(c->flow, c->times.at[0])->scope->pinned;
    bool has_started = false;
    VEC_EACH(const uint32_t, time, c->times) {
        OpId op = op_at_time(c->flow, *time);
        if (node_at_time(c->flow, *time)->scope->pinned != region ||
            (has_started && awaits(c, op) && !c->pending[op.index]))
            return false;
        has_started |= starts(c, op);
    }
    return true;
}

static Indices last_waits(const Counter *c)
{
    Indices times = {0};
    VEC_EACH(const uint32_t, time, c->times)
        if (awaits(c, op_at_time(c->flow, *time)) && !pending_after(c, op_at_time(c->flow, *time)))
            VEC_PUSH(c->walk->arena, times, *time);
    return times;
}

/* A wait on any other tag from outside may be for a caller's transfer. If a loop defines the tag
 * anew on the way to its wait, the same operands name another tag. */
static bool own_tag_is_awaited(const Counter *c, OpId transfer, uint32_t start)
{
    const Unit *u = c->unit;
    uint32_t place = tn_tag_place(u, transfer);
    if (place == NO_NODE)
        return false;
    Completion own =
        tn_walk_to_waits(c->walk, start, tn_waits_for_tag(&c->walk->waits, transfer, place), start);
    for (uint32_t i = 0; own.awaited && i <= tn_tag_index_count(u, transfer, place); i++) {
        ValueId part = op_operand(u, transfer, place + i);
        own.awaited = tn_value_constant(u, part) || tn_flow_time_of(c->flow, part) < own.from;
    }
    return own.awaited;
}

static bool calls_while_pending(const Counter *c, OpId op)
{
    uint32_t count = c->pending[op.index];
    return ref_exists(op_def(c->unit, op)->callee) && count && count != COUNT_LOST;
}

static void complete_class(Counter *c, bool is_outside, const Completion **by_op)
{
    count_pending(c);
    Indices waits = can_be_counted(c) ? last_waits(c) : (Indices){0};
    VEC_EACH(const uint32_t, time, c->times) {
        OpId op = op_at_time(c->flow, *time);
        uint32_t start = tn_flow_end_of(c->flow, op);
        Completion found = {0};
        if (starts(c, op) && start && (!is_outside || own_tag_is_awaited(c, op, start)))
            found = tn_walk_to_waits(c->walk, start, waits, 0);
        found.shares_tag = is_outside;
        if (starts(c, op) || calls_while_pending(c, op))
            by_op[op.index] = arena_copy(c->walk->arena, &found, sizeof found);
    }
}

void tn_complete_transfers(TaskWalk *walk, const Completion **by_op)
{
    Counter c = {walk, walk->flow, walk->unit,
                 .pending = ARENA_ARRAY(walk->arena, uint32_t, walk->unit->ops.limit)};
    TagClasses classes = tn_tag_classes(walk->arena, walk->flow);
    walk->kind = (Text){0};
    VEC_EACH(const TagClass, class, classes) {
        c.times = class->times;
        complete_class(&c, class->is_outside, by_op);
    }
}
