/* clone.c: copies an op with all that is inside it.
 *
 * A use may come before its definition in the text, as when a block is listed before one that
 * dominates it. So the copy is made in two sweeps: the first makes every block, op and value, and
 * the second gives each op its operands and successors, which by then all have their copies. */
#include "ir/clone.h"

typedef struct {
    OpId original, copy;
} OpPair;

/* The work on one unit. The regions of an isolated op get another of these. */
typedef struct {
    Unit *to;
    const Unit *from;
    ValueMap *map;
    IndexMap blocks;
    VEC(OpPair) ops;
    bool is_new_unit; /* so no name in it can clash, and each keeps its claim */
} Cloner;

static OpId copy_op(Cloner *c, OpId op);

static void pair_values(Cloner *c, ValueId original, ValueId copy)
{
    const Value *old = value_at(c->from, original);
    Value *node = value_at(c->to, copy);
    tn_value_set_name(c->to, copy, value_name(c->from, original));
    node->packed = old->packed;
    node->prefers_name = old->prefers_name && c->is_new_unit;
    value_map_set(c->map, original, copy);
}

static void copy_block(Cloner *c, BlockId block, RegionId into)
{
    const Block *old = block_at(c->from, block);
    BlockId copy = tn_region_add_block(c->to, into);
    Block *node = block_at(c->to, copy);
    node->name = old->name;
    node->prefers_name = old->prefers_name;
    node->location_count = old->location_count;
    node->locations =
        arena_copy(&c->to->arena, old->locations, old->location_count * sizeof(Attr *));
    *tn_index_map_slot(c->map->arena, &c->blocks, block.index) = copy.index;
    VEC_EACH(const ValueId, argument, old->arguments)
        pair_values(c, *argument,
                    tn_block_add_argument(c->to, copy, value_type(c->from, *argument)));
    FOR_EACH_OP(op, c->from, block)
        tn_op_insert(c->to, copy_op(c, op), cursor_at_end(copy));
}

/* The op holds regions of the cloner's unit, and may itself be in the one around it. */
static RegionIds copy_regions(Cloner *c, OpRef owner)
{
    RegionIds regions = {0};
    for (uint32_t i = 0; i < op_region_count(owner.unit, owner.op); i++) {
        VEC_PUSH(c->map->arena, regions, tn_region_new(c->to));
        FOR_EACH_BLOCK(block, c->from, op_region(owner.unit, owner.op, i))
            copy_block(c, block, VEC_LAST(regions));
    }
    return regions;
}

/* The second sweep. A successor outside the copy stays what it was. */
static void connect_copies(Cloner *c)
{
    ValueIds operands = {0};
    VEC_EACH(const OpPair, pair, c->ops) {
        operands.count = 0;
        for (uint32_t i = 0; i < op_operand_count(c->from, pair->original); i++)
            VEC_PUSH(c->map->arena, operands,
                     value_map_get(c->map, op_operand(c->from, pair->original, i)));
        tn_op_set_operands(c->to, pair->copy, operands);
        for (uint32_t i = 0; i < op_successor_count(c->to, pair->copy); i++) {
            BlockId copy = {tn_index_map_get(&c->blocks, op_successor(c->to, pair->copy, i).index)};
            if (EXISTS(copy))
                tn_op_set_successor(c->to, pair->copy, i, copy);
        }
    }
}

/* Gives `spec` a new unit, which holds copies of the op's regions. */
static void copy_body(const Cloner *outer, OpId op, OpSpec *spec)
{
    Unit *body = tn_unit_new(outer->to->ctx, outer->to->module, outer->to);
    Cloner c = {body, spec->extra.body, &(ValueMap){.arena = outer->map->arena},
                .is_new_unit = true};
    spec->regions = copy_regions(&c, (OpRef){outer->from, op});
    spec->extra.body = body;
    connect_copies(&c);
}

static OpId copy_op(Cloner *c, OpId op)
{
    const Op *old = op_at(c->from, op);
    OpSpec spec = {old->shape->def, old->offset, .attrs = old->shape->attrs,
                   .extra = *op_extra(c->from, op)};
    if (spec.extra.body)
        copy_body(c, op, &spec);
    else
        spec.regions = copy_regions(c, (OpRef){c->from, op});
    for (uint32_t i = 0; i < old->shape->successor_count; i++)
        VEC_PUSH(c->map->arena, spec.successors, op_successor(c->from, op, i));
    for (uint32_t i = 0; i < old->shape->result_count; i++)
        VEC_PUSH(c->map->arena, spec.results, op_result_type(c->from, op, i));
    OpId copy = tn_op_new(c->to, &spec);
    for (uint32_t i = 0; i < old->shape->result_count; i++)
        pair_values(c, op_result(c->from, op, i), op_result(c->to, copy, i));
    VEC_PUSH(c->map->arena, c->ops, ((OpPair){op, copy}));
    return copy;
}

OpId tn_op_clone(Unit *to, const Unit *from, OpId op, ValueMap *map)
{
    Cloner c = {to, from, .map = map};
    OpId copy = copy_op(&c, op);
    connect_copies(&c);
    return copy;
}
