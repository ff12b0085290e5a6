/* motion.c: each question takes constant time, after one sweep for the ops that may stop. */
#include "pass/place/motion.h"

#include "analysis/loops.h"

bool tn_is_in_scope(const Buffers *all, ValueId value, uint32_t time)
{
    uint32_t defined = tn_flow_time_of(all->flow, value);
    return defined && tn_flow_is_visible(all->flow, defined, time);
}

bool tn_is_ready(const Buffers *all, ValueId value, uint32_t time)
{
    return tn_value_number(all->unit, value) != DYNAMIC || tn_is_in_scope(all, value, time);
}

ValueId tn_value_at(const Buffers *all, Builder *b, ValueId ready, uint32_t time)
{
    int64_t number = tn_value_number(all->unit, ready);
    if (number == DYNAMIC || tn_is_in_scope(all, ready, time))
        return ready;
    return tn_build_constant(b, value_type(all->unit, ready), number);
}

/* By time: the latest so far whose op may stop the program, or 0. */
static uint32_t *find_last_stops(const Buffers *all)
{
    uint32_t *last_stops = ARENA_ARRAY(all->arena, uint32_t, all->flow->moments.count);
    for (uint32_t time = 1; time < all->flow->moments.count; time++) {
        OpId op = op_at_time(all->flow, time);
        bool stops = EXISTS(op) && !op_has_trait(all->unit, op, TRAIT_TERMINATOR) &&
                     tn_op_may_stop(all->model->program, all->unit, op);
        last_stops[time] = stops ? time : last_stops[time - 1];
    }
    return last_stops;
}

bool tn_may_stop_between(Buffers *all, uint32_t from, uint32_t to)
{
    if (!all->last_stops)
        all->last_stops = find_last_stops(all);
    return all->last_stops[to] > from;
}

bool tn_is_sure_to_run(Buffers *all, uint32_t from, uint32_t to)
{
    return tn_must_reach(tn_buffers_must_execute(all), from, to) &&
           !tn_may_stop_between(all, from, to);
}

/* A branch may guard the loop, or end another, so its edge into the loop is the better place. */
uint32_t tn_way_in(const Buffers *all, uint32_t header)
{
    const Node *above = node_at(all->flow, all->flow->tree.parent[header]);
    return above->kind == NODE_EDGE && above->has_sender
               ? above->start
               : time_before(all, tn_op_before_meeting(all->flow, header));
}

bool tn_guards_are_ready(const Buffers *all, const Guards *guards, uint32_t time)
{
    bool are_ready = true;
    for (uint32_t i = 0; i < guards->count; i++) {
        LoopBounds bounds = tn_loop_bounds(all->unit, guards->loops[i]);
        are_ready &= EXISTS(bounds.values[0]) || EXISTS(bounds.values[1]);
        for (uint32_t k = 0; k < COUNT_OF(bounds.values); k++)
            are_ready &= !EXISTS(bounds.values[k]) || tn_is_ready(all, bounds.values[k], time);
    }
    return are_ready;
}

const char *tn_leave_loop(Buffers *all, uint32_t at, uint32_t anchor, Guards *guards)
{
    static const char MAY_NOT_RUN[] = "it could fail, and its loop may take no iteration";
    const MustExecute *must = tn_buffers_must_execute(all);
    uint32_t header = nest_of(all, at)->loop;
    if (!tn_runs_in_every_iteration(all->flow, node_of_time(all->flow, at), header) ||
        tn_may_stop_between(all, anchor, at))
        return "a condition may guard its size";
    if (!tn_must_reach(must, anchor, at)) {
        OpId loop = tn_loop_that_leads_to(must, header, at);
        if (!EXISTS(loop) || guards->count == MOST_GUARDS)
            return MAY_NOT_RUN;
        guards->loops[guards->count++] = loop;
    }
    return tn_guards_are_ready(all, guards, anchor) ? NULL : MAY_NOT_RUN;
}

ValueId tn_build_guard(const Buffers *all, Builder *b, OpId loop, uint32_t time)
{
    LoopBounds bounds = tn_loop_bounds(all->unit, loop);
    for (uint32_t i = 0; i < COUNT_OF(bounds.values); i++)
        if (EXISTS(bounds.values[i]))
            bounds.values[i] = tn_value_at(all, b, bounds.values[i], time);
    return tn_build_entry_test(b, bounds);
}
