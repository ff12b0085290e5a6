/* timing.c: which ops may leave work running, and which may wait for it, by their definitions. */
#include "analysis/effects.h"
#include "analysis/opaque.h"
#include "inspect/check/inquiry.h"
#include "ir/hook.h"

bool tn_is_undeclared_action(const Unit *u, OpId op)
{
    return !tn_op_is_declared(op_def(u, op)) &&
           !op_has_trait(u, op, TRAIT_STACK_SAVE | TRAIT_STACK_RESTORE | TRAIT_TERMINATOR);
}

/* A task says when its regions end. Threads may part at an op that is synchronizing. */
bool tn_may_leave_regions_running(const Unit *u, OpId op)
{
    return op_region_count(u, op) && !u->ctx->unknown_ops_borrow && !tn_op_is_task(u, op) &&
           (!op_has_trait(u, op, TRAIT_EFFECTS_KNOWN) ||
            (op_has_trait(u, op, TRAIT_SYNCHRONIZES) && tn_regions_may_outlast(u, op)));
}

bool tn_def_synchronizes(const OpDef *def)
{
    bool reads = false, writes = false;
    VEC_EACH(const Effect, effect, def->effects) {
        bool is_anywhere = !ref_exists(effect->target) && !effect->resource && !effect->family &&
                           !ref_exists(effect->condition);
        reads |= is_anywhere && effect->kind == EFFECT_READ;
        writes |= is_anywhere && effect->kind == EFFECT_WRITE;
    }
    return (reads && writes) || def->traits & TRAIT_SYNCHRONIZES;
}

/* A task has a token of its own, and a launch on a stream only joins the queue. */
bool tn_may_wait(Checker *checker, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->traits & TRAIT_SYNCHRONIZES && !tn_op_is_task(u, op))
        return true;
    if (ref_exists(def->callee)) {
        uint32_t callee = tn_callee(&checker->calls, u, op);
        return callee == NO_NODE || checker->contracts[callee].may_wait;
    }
    if (tn_is_undeclared_action(u, op))
        return true;
    return (tn_def_synchronizes(def) || def->timing.syncs.clause.is_given) &&
           !tn_op_is_task(u, op) && !clause_holds(u, op, &def->exposes);
}
