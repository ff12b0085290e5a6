/* regions.c: finds the slots, and the regions that a written value cannot be passed out of. */
#include "analysis/flow.h"
#include "analysis/opaque.h"
#include "analysis/waits.h"
#include "dialect/llvm_types.h"
#include "pass/promote/slot.h"

bool tn_op_makes_slot(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->effects.count != 1 || op_result_count(u, op) != 1 || op_region_count(u, op) ||
        def->traits & TRAIT_TERMINATOR || op_successor_count(u, op))
        return false;
    const Effect *effect = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(0));
    return effect && effect->resource &&
           tn_resource_lies_within(effect->resource, stack_resource(u->ctx));
}

static bool can_carry(const Unit *u, OpId op)
{
    return !def_has_region(op_def(u, op), REGION_GRAPH | REGION_FIXED) &&
           tn_op_follows_its_flow(u, op);
}

/* An op that says nothing of its regions may keep them for later. */
static bool may_defer(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (tn_op_is_task(u, op))
        return true;
    bool all_parallel = def->regions.count;
    VEC_EACH(const RegionDef, region, def->regions)
        all_parallel = all_parallel && region->flags & REGION_PARALLEL;
    return !all_parallel && tn_regions_may_outlast(u, op);
}

static bool has_llvm_branch(const Unit *u, RegionId region)
{
    FOR_EACH_BLOCK(block, u, region) {
        OpId last = block_at(u, block)->last;
        if (EXISTS(last) && op_has_trait(u, last, TRAIT_LLVM_BRANCH))
            return true;
    }
    return false;
}

static BlockId llvm_block_around(const SlotScope *scope, OpId op)
{
    Enclosure around = enclosure_of(scope, op);
    return around.has_llvm_branch ? op_at(scope->unit, op)->block : around.llvm_block;
}

static void enclose_regions(SlotScope *scope, OpId op, RegionIds *work)
{
    const Unit *u = scope->unit;
    Enclosure outer = enclosure_of(scope, op);
    bool carries = can_carry(u, op), defers = may_defer(u, op);
    scope->has_closed |= !carries;
    scope->has_deferred |= defers;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        RegionId region = op_region(u, op, i);
        scope->enclosures[region.index] =
            (Enclosure){carries ? outer.closed : region, defers ? op : outer.deferred,
                        .llvm_block = llvm_block_around(scope, op)};
        VEC_PUSH(scope->arena, *work, region);
    }
}

OpIds tn_scope_scan(SlotScope *scope)
{
    const Unit *u = scope->unit;
    scope->enclosures = ARENA_ARRAY(scope->arena, Enclosure, u->regions.limit);
    OpIds slots = {0};
    RegionIds work = {0};
    VEC_PUSH(scope->arena, work, scope->region);
    for (uint32_t next = 0; next < work.count; next++) {
        scope->enclosures[work.at[next].index].has_llvm_branch = has_llvm_branch(u, work.at[next]);
        FOR_EACH_BLOCK(block, u, work.at[next]) {
            FOR_EACH_OP(op, u, block) {
                if (tn_op_makes_slot(u, op))
                    VEC_PUSH(scope->arena, slots, op);
                else if (op_region_count(u, op) && op_body(u, op) == u)
                    enclose_regions(scope, op, &work);
            }
        }
    }
    return slots;
}

static bool is_in_graph_region(const Unit *u, OpId op)
{
    const RegionDef *region = tn_region_def(u, op_region_around(u, op));
    return region && region->flags & REGION_GRAPH;
}

static const char *why_closed(const Unit *u, RegionId region)
{
    const RegionDef *def = tn_region_def(u, region);
    if (def && def->flags & REGION_PARALLEL)
        return "writes it in a region that may run many times at once";
    if (def && def->flags & REGION_LATER)
        return "writes it in a region that runs later";
    return "writes it in a region that cannot pass a new value on";
}

bool tn_slot_check_regions(const SlotScope *scope, Slot *slot)
{
    if (!slot->is_read)
        return true;
    if (is_in_graph_region(scope->unit, slot->op))
        return slot_refuse(slot, slot->op, "is in a region whose ops have no order");
    if (!scope->has_closed)
        return true;
    RegionId own = enclosure_of(scope, slot->op).closed;
    VEC_EACH(const AddressUse, use, slot->uses) {
        RegionId closed = enclosure_of(scope, use->op).closed;
        bool writes = use->kind == USE_STORE || use->kind == USE_FILL || use->kind == USE_COPY_IN;
        if (writes && !SAME(closed, own))
            return slot_refuse(slot, use->op, why_closed(scope->unit, closed));
    }
    return true;
}

static bool is_llvm_type(const Type *type)
{
    if (type->kind == TYPE_VECTOR && type_rank(type) == 1)
        type = type->type;
    bool is_float = type->kind == TYPE_FLOAT && type->number % 16 == 0;
    return is_float || type_is_signless(type) || llvm_kind(type);
}

/* Writes within the slot's own block need no merge among that block's neighbours. */
bool tn_slot_check_branches(const SlotScope *scope, Slot *slot)
{
    if (!slot->is_read || is_llvm_type(slot->type))
        return true;
    BlockId own = llvm_block_around(scope, slot->op);
    VEC_EACH(const AddressUse, use, slot->uses)
        if (use->kind == USE_STORE && !SAME(llvm_block_around(scope, use->op), own))
            return slot_refuse(slot, use->op,
                               "writes it among llvm branches, which cannot pass its type on");
    return true;
}
