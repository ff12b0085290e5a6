/* affine_inputs.c: walks back from each map's operands, in time linear in the unit. */
#include "analysis/affine_inputs.h"

typedef struct {
    Arena *arena;
    const Unit *unit;
    bool *is_input;
    ValueIds work;
} Walk;

/* The size of a buffer is a valid symbol if the buffer was made from one. */
static void add_operands(Walk *walk, OpId op, bool shaped_too)
{
    const Unit *u = walk->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        ValueId value = op_operand(u, op, i);
        const Type *type = value_type(u, value);
        bool counts = type->kind == TYPE_INDEX || (shaped_too && type_is_shaped(type));
        if (!counts || walk->is_input[value.index])
            continue;
        OpRef owner = region_owner(u, block_at(u, value_block(u, value))->region);
        if (op_has_trait(owner.unit, owner.op, TRAIT_AFFINE_SCOPE))
            continue;
        walk->is_input[value.index] = true;
        VEC_PUSH(walk->arena, walk->work, value);
    }
}

bool *tn_affine_inputs(Arena *arena, const Unit *u)
{
    Walk walk = {arena, u, .is_input = ARENA_ARRAY(arena, bool, u->values.limit)};
    FOR_EACH_OP_WITH(op, u, FEATURE_APPLIES_MAP)
        add_operands(&walk, op, false);
    /* A pure op's result is a valid symbol if its operands are. */
    bool *seen = ARENA_ARRAY(arena, bool, u->ops.limit);
    while (walk.work.count) {
        OpId op = value_defining_op(u, VEC_POP(walk.work));
        if (EXISTS(op) && !seen[op.index])
            add_operands(&walk, op, true);
        seen[op.index] = true;
    }
    return walk.is_input;
}
