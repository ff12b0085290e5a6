/* hook_call.c: reads and changes the plan on behalf of a deallocator. */
#include "pass/dealloc/hook_call.h"

#include "analysis/effects.h"
#include "analysis/liveness.h"

void tn_call_hook(Ownership *o, uint32_t time)
{
    const Flow *flow = o->model->flow;
    const Node *node = node_at(flow, node_of_time(flow, time));
    OpId op =
        node->kind == NODE_AFTER && time == node->start ? node->op : flow->moments.at[time].op;
    const Deallocator *deallocator = EXISTS(op) ? op_def(flow->unit, op)->deallocator : NULL;
    if (deallocator && tn_flow_end_of(flow, op) == time)
        deallocator->run(deallocator, &(HookCall){o, op, time});
}

static uint32_t node_of_call(const HookCall *call)
{
    return node_of_time(call->o->model->flow, call->time);
}

/* Frees are planned in time order, so these are the last. */
static PlannedFrees frees_after_op(const HookCall *call)
{
    PlannedFrees all = call->o->frees;
    uint32_t first = all.count;
    while (first && all.at[first - 1].time == call->time)
        first--;
    return (PlannedFrees){first < all.count ? all.at + first : NULL, .count = all.count - first};
}

static bool dies_here(const HookCall *call, uint32_t root)
{
    IndexList dying = list_of(&call->o->deaths, call->time);
    for (uint32_t i = 0; i < dying.count; i++)
        if (dying.at[i] == root)
            return true;
    return false;
}

LiveRoots tn_hook_live_roots(const HookCall *call, Arena *arena)
{
    Ownership *o = call->o;
    const Roots *roots = o->model->roots;
    Liveness live = tn_liveness(arena, o->model->flow);
    PlannedFrees frees = frees_after_op(call);
    LiveRoots holders = {0};
    for (uint32_t root = 1; root < roots->all.count && root_at(roots, root)->time <= call->time;
         root++) {
        if (!is_managed(o, root))
            continue;
        find_live_range(o->model, &live, root, call->time);
        LiveRoot holder = {root, .is_freed = TERM_FALSE,
                           .is_live = tn_is_live_after(&live, call->time)};
        if (!holder.is_live && !dies_here(call, root))
            continue;
        holder.owns = tn_ownership_read(o, node_of_call(call), root);
        VEC_EACH(const PlannedFree, planned, frees)
            if (planned->root == root)
                holder.is_freed = term_or(&o->terms, planned->condition, holder.is_freed);
        VEC_PUSH(arena, holders, holder);
    }
    return holders;
}

Allocator tn_hook_allocator(const HookCall *call, uint32_t operand)
{
    const Unit *u = call->o->model->unit;
    const Type *type = op_operand_type(u, call->op, operand);
    const Effect *freeing = tn_effect_on(u, call->op, EFFECT_FREE, operand_port(operand));
    return freeing ? tn_allocator_for(u, call->op, freeing->resource, type)
                   : tn_heap_allocator(u->ctx, type);
}

/* It reads all the root's uses, but is asked only where the root dies. */
static bool is_used_twice(const HookCall *call, uint32_t root)
{
    IndexList times = list_of(&call->o->model->lifetimes->uses, root);
    uint32_t count = 0;
    for (uint32_t i = 0; i < times.count; i++)
        count += times.at[i] == call->time;
    return count > 1;
}

/* When the op needs the root's buffer in another way too: as another operand, or in its regions. */
static TermId is_shared(const HookCall *call, uint32_t root)
{
    Ownership *o = call->o;
    IndexList dying = list_of(&o->deaths, call->time);
    TermId shared = is_used_twice(call, root) ? TERM_TRUE : TERM_FALSE;
    for (uint32_t i = 0; i < dying.count; i++)
        if (dying.at[i] != root && root_at(o->model->roots, dying.at[i])->time < call->time)
            shared = term_or(&o->terms, shared, tn_same_buffer(&o->identities, root, dying.at[i]));
    return shared;
}

TermId tn_hook_take(const HookCall *call, uint32_t operand)
{
    const Model *model = call->o->model;
    uint32_t root = root_of(model->roots, op_operand(model->unit, call->op, operand));
    Allocator allocator = tn_hook_allocator(call, operand);
    PlannedFrees frees = frees_after_op(call);
    Terms *terms = &call->o->terms;
    TermId taken = TERM_FALSE;
    VEC_EACH(PlannedFree, planned, frees) {
        if (planned->root == root &&
            allocator_equal(model->program->allocators->at[planned->allocator], allocator)) {
            TermId shared = is_shared(call, root);
            taken = term_or(terms, tn_term_choice(terms, shared, TERM_FALSE, planned->condition),
                            taken);
            planned->condition = term_and(terms, shared, planned->condition);
        }
    }
    return taken;
}

void tn_hook_free(const HookCall *call, uint32_t root, TermId condition)
{
    if (is_managed(call->o, root) && tn_flow_has_room(call->o->model->flow, call->time))
        tn_ownership_add_free(call->o, call->time, root, condition);
}

bool tn_hook_copies(const HookCall *call, uint32_t operand)
{
    for (uint32_t i = call->o->copies.count; i-- && SAME(call->o->copies.at[i].op, call->op);)
        if (call->o->copies.at[i].operand == operand)
            return true;
    return false;
}

void tn_hook_adopt(const HookCall *call, uint32_t root, TermId owned)
{
    if (!is_managed(call->o, root))
        return;
    tn_ownership_reset(call->o, node_of_call(call), root, owned);
    PlannedFrees frees = frees_after_op(call);
    VEC_EACH(PlannedFree, planned, frees)
        if (planned->root == root)
            planned->condition = TERM_FALSE;
    if (dies_here(call, root))
        tn_hook_free(call, root, owned);
}
