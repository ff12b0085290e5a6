/* loops.c: reads repetition and speculation off op definitions. */
#include "analysis/loops.h"

#include "ir/hook.h"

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

int64_t tn_trip_count(const Unit *u, OpId op)
{
    const Call *call = &op_def(u, op)->trips;
    return call->hook && call->hook->trips ? call->hook->trips(u, op, call) : DYNAMIC;
}

bool tn_op_is_speculatable(const Unit *u, OpId op)
{
    return op_has_trait(u, op, TRAIT_SPECULATABLE) || call_holds(u, op, &op_def(u, op)->safe);
}
