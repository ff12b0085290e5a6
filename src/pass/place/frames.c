/* frames.c: what the call graph says of a function's frame: how many copies of it may be on the
 * stack at once, and how much the pass has already added to the frames that it calls. */
#include "analysis/effects.h"
#include "base/order.h"
#include "pass/place/buffers.h"

Frames tn_frames_start(Arena *arena, CallGraph *calls)
{
    Frames frames = {.by_function = ARENA_ARRAY(arena, Frame, calls->functions.count),
                     .is_entered = ARENA_ARRAY(arena, bool, calls->functions.count)};
    VEC_EACH(const Function, function, calls->functions)
        frames.has_addresses |= function->address_taken;
    return frames;
}

/* A definition file lists all that an external function does, so that one calls nothing back. */
static bool is_unseen(const Function *function)
{
    if (function->body)
        return function->is_replaceable;
    return !function->unit || !tn_external_def(function->unit, function->op);
}

/* An undeclared op can run a function only if something has named that function to it. */
static bool may_call_unseen(const Frames *frames, CallGraph *calls, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!ref_exists(def->callee))
        return frames->has_addresses && !tn_op_is_declared(def);
    uint32_t callee = tn_callee(calls, u, op);
    return callee == NO_NODE || is_unseen(&calls->functions.at[callee]);
}

static void add_calls(const Frames *frames, CallGraph *calls, uint32_t function, Frame *frame)
{
    IndexList callees = list_of(&calls->graph.successors, function);
    for (uint32_t i = 0; i < callees.count; i++) {
        const Frame *callee = &frames->by_function[callees.at[i]];
        frame->added = max_i64(frame->added, callee->added);
        frame->may_be_reentered |= callee->may_be_reentered;
    }
    const Unit *body = calls->functions.at[function].body;
    if (!body || frame->may_be_reentered ||
        !(frames->has_addresses || body->features & FEATURE_CALLS))
        return;
    FOR_EACH_OP_IN_UNIT(op, body)
        frame->may_be_reentered |= may_call_unseen(frames, calls, body, op);
}

Frame *tn_frame_of(Frames *frames, const Visit *visit)
{
    CallGraph *calls = &visit->program->calls;
    uint32_t function = visit->function;
    if (frames->is_entered[function])
        return &frames->by_function[function];
    IndexList component = visit->component;
    Frame frame = {.is_recursive = tn_component_is_recursive(calls, component)};
    for (uint32_t i = 0; i < component.count; i++)
        add_calls(frames, calls, component.at[i], &frame);
    for (uint32_t i = 0; i < component.count; i++) {
        frames->by_function[component.at[i]] = frame;
        frames->is_entered[component.at[i]] = true;
    }
    return &frames->by_function[function];
}

bool tn_frame_grow(Frame *frame, int64_t bytes, int64_t limit)
{
    if (bytes > limit - frame->added)
        return false;
    frame->added += bytes;
    return true;
}
