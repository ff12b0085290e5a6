/* turn.c: reads and changes the plan on behalf of a deallocator. */
#include "pass/dealloc/turn.h"

#include "analysis/effects.h"
#include "analysis/liveness.h"

void tn_give_turn(Ownership *o, uint32_t time)
{
    const Flow *flow = o->body->flow;
    const Node *node = node_at(flow, node_of_time(flow, time));
    OpId op =
        node->kind == NODE_AFTER && time == node->start ? node->op : flow->moments.at[time].op;
    const Deallocator *deallocator = EXISTS(op) ? op_def(flow->unit, op)->deallocator : NULL;
    if (deallocator && tn_flow_end_of(flow, op) == time)
        deallocator->run(deallocator, &(Turn){o, op, time});
}

static uint32_t node_of_turn(const Turn *turn)
{
    return node_of_time(turn->o->body->flow, turn->time);
}

/* Frees are planned in time order, so these are the last. */
static PlannedFrees frees_after_op(const Turn *turn)
{
    PlannedFrees all = turn->o->frees;
    uint32_t first = all.count;
    while (first && all.at[first - 1].time == turn->time)
        first--;
    return (PlannedFrees){first < all.count ? all.at + first : NULL, .count = all.count - first};
}

static bool dies_here(const Turn *turn, uint32_t root)
{
    IndexList dying = list_of(&turn->o->deaths, turn->time);
    for (uint32_t i = 0; i < dying.count; i++)
        if (dying.at[i] == root)
            return true;
    return false;
}

Holders tn_turn_holders(const Turn *turn, Arena *arena)
{
    Ownership *o = turn->o;
    const Roots *roots = o->body->roots;
    Liveness live = tn_liveness(arena, o->body->flow);
    PlannedFrees frees = frees_after_op(turn);
    Holders holders = {0};
    for (uint32_t root = 1; root < roots->all.count && root_at(roots, root)->time <= turn->time;
         root++) {
        if (!is_managed(o, root))
            continue;
        tn_live_outline(&live, root_at(roots, root)->time, list_of(&o->uses, root), turn->time);
        Holder holder = {root, .is_freed = TERM_FALSE,
                         .is_live = tn_is_live_after(&live, turn->time)};
        if (!holder.is_live && !dies_here(turn, root))
            continue;
        holder.owns = tn_ownership_read(o, node_of_turn(turn), root);
        VEC_EACH(const PlannedFree, planned, frees)
            if (planned->root == root)
                holder.is_freed = term_or(&o->terms, planned->condition, holder.is_freed);
        VEC_PUSH(arena, holders, holder);
    }
    return holders;
}

Allocator tn_turn_allocator(const Turn *turn, uint32_t operand)
{
    const Unit *u = turn->o->body->unit;
    const Type *type = op_operand_type(u, turn->op, operand);
    const Effect *freeing = tn_effect_on(u, turn->op, EFFECT_FREE, operand_port(operand));
    return freeing ? tn_allocator_for(u, turn->op, freeing->resource, type)
                   : tn_heap_allocator(u->ctx, type);
}

/* It reads all the root's uses, but is asked only where the root dies. */
static bool is_used_twice(const Turn *turn, uint32_t root)
{
    IndexList times = list_of(&turn->o->uses, root);
    uint32_t count = 0;
    for (uint32_t i = 0; i < times.count; i++)
        count += times.at[i] == turn->time;
    return count > 1;
}

/* When the op needs the root's buffer in another way too: as another operand, or in its regions. */
static TermId is_shared(const Turn *turn, uint32_t root)
{
    Ownership *o = turn->o;
    IndexList dying = list_of(&o->deaths, turn->time);
    TermId shared = is_used_twice(turn, root) ? TERM_TRUE : TERM_FALSE;
    for (uint32_t i = 0; i < dying.count; i++)
        if (dying.at[i] != root && root_at(o->body->roots, dying.at[i])->time < turn->time)
            shared = term_or(&o->terms, shared, tn_same_buffer(&o->identities, root, dying.at[i]));
    return shared;
}

TermId tn_turn_take(const Turn *turn, uint32_t operand)
{
    const Body *body = turn->o->body;
    uint32_t root = root_of(body->roots, op_operand(body->unit, turn->op, operand));
    Allocator allocator = tn_turn_allocator(turn, operand);
    PlannedFrees frees = frees_after_op(turn);
    Terms *terms = &turn->o->terms;
    TermId taken = TERM_FALSE;
    VEC_EACH(PlannedFree, planned, frees) {
        if (planned->root == root &&
            allocator_equal(body->conventions->allocators.at[planned->allocator], allocator)) {
            TermId shared = is_shared(turn, root);
            taken = term_or(terms, tn_term_choice(terms, shared, TERM_FALSE, planned->condition),
                            taken);
            planned->condition = term_and(terms, shared, planned->condition);
        }
    }
    return taken;
}

void tn_turn_free(const Turn *turn, uint32_t root, TermId condition)
{
    if (is_managed(turn->o, root) && tn_flow_has_room(turn->o->body->flow, turn->time))
        tn_ownership_add_free(turn->o, turn->time, root, condition);
}

bool tn_turn_copies(const Turn *turn, uint32_t operand)
{
    for (uint32_t i = turn->o->copies.count; i-- && SAME(turn->o->copies.at[i].op, turn->op);)
        if (turn->o->copies.at[i].operand == operand)
            return true;
    return false;
}

void tn_turn_adopt(const Turn *turn, uint32_t root, TermId owned)
{
    if (!is_managed(turn->o, root))
        return;
    tn_ownership_reset(turn->o, node_of_turn(turn), root, owned);
    PlannedFrees frees = frees_after_op(turn);
    VEC_EACH(PlannedFree, planned, frees)
        if (planned->root == root)
            planned->condition = TERM_FALSE;
    if (dies_here(turn, root))
        tn_turn_free(turn, root, owned);
}
