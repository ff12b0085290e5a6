/* motion.c: what hoisting and carrying both ask before an op leaves a region. */
#include "analysis/loops.h"
#include "pass/optimise/optimise.h"

bool tn_access_cannot_trap(const Subject *subject, uint32_t access)
{
    const Unit *u = subject->unit;
    const Footprint *place = tn_access_place(subject->aliasing, access);
    if (!place || !place->type || !SAME(place->view->value, place->view->base))
        return false;
    Range all = place->view->bounds;
    OpId source = value_defining_op(u, place->view->base);
    if (!EXISTS(source) || all.size == ENDLESS ||
        !tn_place_covers(&(Footprint){place->view, .range = all}, place))
        return false;
    return ref_exists(op_def(u, source)->pointee) ||
           (tn_def_effect(op_def(u, source), EFFECT_ALLOCATE) &&
            tn_access_is_local(subject->aliasing, access, MAY_FREE, ESCAPE_OUT_OF_SIGHT));
}

static bool may_end_program(const Subject *subject, OpId op)
{
    Span accesses = op_accesses(subject, op);
    for (uint32_t i = 0; i < accesses.count; i++)
        if (access_may_end_program(access_at(subject->aliasing, accesses.first + i)))
            return true;
    return false;
}

bool tn_op_may_cut_short(const Subject *subject, OpId op)
{
    const OpDef *def = op_def(subject->unit, op);
    const Summary *callee = tn_call_summary(subject->program, subject->unit, op);
    return may_end_program(subject, op) || (callee && callee->may_not_return) ||
           ref_exists(def->returns) || op_successor_count(subject->unit, op) ||
           (def->entry && tn_def_is_loop(def) && !def->trips.hook);
}

bool tn_region_lets_ops_out(const Subject *subject, OpId op, uint32_t region)
{
    const Flow *flow = subject->flow;
    const OpDef *def = op_def(subject->unit, op);
    bool carries = node_at(flow, node_after(flow, op))->meet != NO_NODE;
    return (carries || def->traits & TRAIT_LOOP) && !(def->traits & TRAIT_AFFINE_SCOPE) &&
           !tn_op_is_opaque(subject->program, subject->unit, op) &&
           !(tn_op_region_def(def, region)->flags & (REGION_FIXED | REGION_GRAPH));
}

bool tn_region_runs_first(const Subject *subject, OpId op, uint32_t region)
{
    const OpDef *def = op_def(subject->unit, op);
    return op_region_count(subject->unit, op) == def->regions.count &&
           !may_end_program(subject, op) &&
           (def->entry == 2U << region ||
            (def->regions.count == 1 && tn_trip_count(subject->unit, op) > 0));
}
