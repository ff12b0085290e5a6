/* motion.c: moves the ops that make a view, with its allocation, up within their block. */
#include "analysis/loops.h"
#include "base/order.h"
#include "pass/remove/schedule.h"

enum { MOST_OPS_TO_HOIST = 32 };

/* The op that makes the value, if that is still to be moved. */
static OpId late_maker(const Schedule *s, ValueId value, OpId anchor)
{
    OpId op = value_defining_op(s->unit, value);
    bool is_late = EXISTS(op) && SAME(op_at(s->unit, op)->block, s->block) &&
                   !tn_op_precedes(s->unit, op, anchor);
    return is_late ? op : (OpId){0};
}

/* An assertion may be what keeps a size sane. */
static bool may_be_guarded(const Schedule *s, OpId op, OpId anchor)
{
    IndexList stops = {s->stops.at, s->stops.count};
    uint32_t from = tn_step_of(s, anchor) == NO_STEP ? 0 : tn_step_of(s, anchor);
    return op_operand_count(s->unit, op) &&
           tn_count_below(stops, tn_step_of(s, op)) > tn_count_below(stops, from);
}

/* The temporary may be about to become the very value that is hoisted, and its mentions are to
 * stay in order. */
static bool mentions_temporary(const Schedule *s, OpId op)
{
    const Unit *u = s->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op) && !EXISTS(tn_viewed_value(u, op)); i++) {
        const Buffer *buffer = tn_buffer_of(s->all, op_operand(u, op, i));
        if (buffer && is_removable(s, buffer))
            return true;
    }
    return false;
}

static bool can_hoist(const Schedule *s, ValueId value, OpId anchor, uint32_t *budget)
{
    const Unit *u = s->unit;
    OpId op = late_maker(s, value, anchor);
    if (!EXISTS(op))
        return true;
    const Buffer *buffer = tn_buffer_of(s->all, value);
    bool is_allocation = buffer && buffer->is_allocation && SAME(buffer->whole, value);
    bool is_free_to_move = def_does_nothing(op_def(u, op)) && !op_has_trait(u, op, TRAIT_ANCHORED);
    bool may_fail = is_allocation || !tn_op_is_speculatable(u, op);
    if (!*budget || SAME(op, anchor) || !(is_allocation || is_free_to_move) ||
        mentions_temporary(s, op) || (may_fail && may_be_guarded(s, op, anchor)))
        return false;
    --*budget;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!can_hoist(s, op_operand(u, op, i), anchor, budget))
            return false;
    return true;
}

bool tn_can_hoist(const Schedule *s, ValueId value, OpId anchor)
{
    return can_hoist(s, value, anchor, &(uint32_t){MOST_OPS_TO_HOIST});
}

void tn_hoist(Schedule *s, ValueId value, OpId anchor)
{
    Unit *u = s->unit;
    OpId op = late_maker(s, value, anchor);
    if (!EXISTS(op))
        return;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        tn_hoist(s, op_operand(u, op, i), anchor);
    tn_op_move(u, op, cursor_before(u, anchor));
    tn_set_step(s, op, tn_step_of(s, anchor));
}
