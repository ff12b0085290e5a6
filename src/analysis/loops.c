/* loops.c: reads repetition and speculation off op definitions. */
#include "analysis/loops.h"

/* A walk that is longer than the list of regions has come back to one of them. */
bool tn_def_is_loop(const OpDef *def)
{
    FlowTargets reached = def->entry;
    for (uint32_t step = 0; step < def->regions.count; step++) {
        FlowTargets next = 0;
        for (uint32_t i = 0; i < def->regions.count; i++)
            next |= reached & 2U << i ? def->regions.at[i].next : 0;
        reached = next;
    }
    return reached > FLOW_TO_EXIT || def->traits & TRAIT_LOOP;
}

bool tn_def_ends_its_slots(const OpDef *def)
{
    return def->traits & TRAIT_STACK_SCOPE && !tn_def_is_loop(def);
}

OpId tn_stack_scope_around(const Unit *u, OpId op)
{
    do
        op = op_parent(u, op);
    while (EXISTS(op) && !tn_def_ends_its_slots(op_def(u, op)));
    return op;
}

int64_t tn_trip_count(const Unit *u, OpId op)
{
    const Call *call = &op_def(u, op)->trips;
    return call->hook && call->hook->trips ? call->hook->trips(u, op, call) : DYNAMIC;
}

bool tn_region_runs_once(const Unit *u, OpId op, uint32_t place)
{
    const OpDef *def = op_def(u, op);
    const Call *picks = &def->folding.picks;
    if (tn_def_is_loop(def))
        return op_region_count(u, op) == 1 && tn_trip_count(u, op) == 1;
    if (picks->hook && picks->hook->pick)
        return picks->hook->pick(u, op, picks) == place;
    int64_t condition = tn_value_number(u, tn_op_group_value(u, op, def->entry_condition));
    return condition != DYNAMIC && place == !condition;
}

LoopBounds tn_loop_bounds(const Unit *u, OpId op)
{
    const Call *call = &op_def(u, op)->trips;
    return call->hook && call->hook->bounds ? call->hook->bounds(u, op, call) : (LoopBounds){0};
}

/* Of an affine map, a set, or an expression in one. */
static bool may_divide_by_zero(const Attr *affine)
{
    bool divides = affine->kind >= AFFINE_MOD && affine->kind <= AFFINE_CEILDIV;
    if (divides && (affine->items[1]->kind != AFFINE_CONSTANT || !affine->items[1]->number))
        return true;
    for (uint32_t i = 0; i < affine->item_count; i++)
        if (may_divide_by_zero(affine->items[i]))
            return true;
    return false;
}

/* MLIR calls such ops pure, but a divisor may be zero, and a promise false, where they do not run.
 */
static bool relies_on_operands(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < def->attrs.count; i++) {
        const Attr *attr = op_attr(u, op, i);
        if ((attr_is(attr, ATTR_MAP) || attr_is(attr, ATTR_SET)) && may_divide_by_zero(attr))
            return true;
    }
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->distinct)
            return true;
    return false;
}

/* To branch on poison is undefined, and so is to read the descriptor of an unranked memref that is
 * poison. MLIR calls such ops speculatable all the same. */
static bool may_trap_on_poison(const Unit *u, OpId op)
{
    bool branches = op_def(u, op)->entry || op_has_trait(u, op, TRAIT_LOOP);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (op_operand_type(u, op, i)->kind == TYPE_UNRANKED_MEMREF ||
            (branches && tn_value_number(u, op_operand(u, op, i)) == DYNAMIC))
            return true;
    return false;
}

bool tn_op_is_speculatable(const Unit *u, OpId op)
{
    return (op_has_trait(u, op, TRAIT_SPECULATABLE) || call_holds(u, op, &op_def(u, op)->safe)) &&
           !relies_on_operands(u, op) && !may_trap_on_poison(u, op);
}
