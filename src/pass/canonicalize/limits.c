/* limits.c: what forbids a rewrite that the flow alone would allow: fixed bodies, stack scopes, and
 * affine's rules for dimensions and symbols. */
#include "analysis/affine_inputs.h"
#include "analysis/effects.h"
#include "analysis/loops.h"
#include "analysis/stack_use.h"
#include "pass/canonicalize/round.h"

static void add_regions(Arena *arena, const Unit *u, OpId op, RegionIds *regions)
{
    for (uint32_t i = 0; i < op_region_count(u, op); i++)
        if (!is_fixed(op_def(u, op), i))
            VEC_PUSH(arena, *regions, op_region(u, op, i));
}

RegionIds tn_open_regions(Arena *arena, const Unit *u)
{
    RegionIds regions = {0};
    add_regions(arena, u->parent, u->owner, &regions);
    for (uint32_t i = 0; i < regions.count && regions.count + 1 < u->regions.limit; i++)
        FOR_EACH_BLOCK(block, u, regions.at[i])
            FOR_EACH_OP(op, u, block)
                if (op_body(u, op) == u)
                    add_regions(arena, u, op, &regions);
    return regions;
}

/* Memory that no op frees lasts to the end of its scope. A callee has a scope of its own. */
static bool may_use_stack(const OpDef *def)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_ALLOCATE && !(effect->resource && effect->resource->free.size))
            return true;
    return !(def->traits & (TRAIT_EFFECTS_KNOWN | TRAIT_TERMINATOR)) && !ref_exists(def->callee);
}

/* A loop's scope ends the memory's life, but once lowered it does not give the stack back. That is
 * left to the scope around it, without which the stack could overflow. */
static void note_stack_use(Round *round, OpId op)
{
    const Unit *u = round->unit;
    for (op = op_parent(u, op); EXISTS(op) && !round->holds_stack[op.index];
         op = op_parent(u, op)) {
        round->holds_stack[op.index] = true;
        if (op_has_trait(u, op, TRAIT_STACK_SCOPE) && !tn_def_is_loop(op_def(u, op)))
            break;
    }
}

void tn_find_limits(Round *round)
{
    const Unit *u = round->unit;
    round->holds_stack = ARENA_ARRAY(round->arena, bool, u->ops.limit);
    round->is_pinned = tn_affine_inputs(round->arena, u);
    round->restores_stack = unit_restores_stack(u);
    round->value_limit = u->values.limit;
    for (OpId op = {0}; u->traits & TRAIT_STACK_SCOPE && EXISTS(op = unit_next_op(u, op));)
        if (may_use_stack(op_def(u, op)) || op_lowers_to_stack(u, op))
            note_stack_use(round, op);
}

static bool is_pinned(const Round *round, ValueId value)
{
    return value.index < round->value_limit && round->is_pinned[value.index];
}

void tn_replace_merge(Round *round, ValueId merge, ValueId value)
{
    const Unit *u = round->unit;
    if (!is_pinned(round, merge) || tn_value_constant(u, value))
        replace_value(round, merge, value);
}

static bool needs_its_parent(const Unit *u, BlockId block)
{
    FOR_EACH_OP(op, u, block)
        if (op_def(u, op)->parents.count && !ref_exists(op_def(u, op)->yields))
            return true;
    return false;
}

bool tn_can_inline(const Round *round, OpId op, uint32_t region)
{
    const Unit *u = round->unit;
    if (op_has_trait(u, op, TRAIT_STACK_SCOPE) && round->holds_stack[op.index])
        return false;
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (is_pinned(round, op_result(u, op, i)))
            return false;
    BlockId entry = op_entry_block(u, op, region);
    uint32_t passed = tn_op_group(u, op, op_def(u, op)->entry_operands).count;
    for (uint32_t i = block_argument_count(u, entry) - passed; i < block_argument_count(u, entry);
         i++)
        if (is_pinned(round, block_argument(u, entry, i)))
            return false;
    FOR_EACH_BLOCK(block, u, op_region(u, op, region))
        if (needs_its_parent(u, block))
            return false;
    return true;
}
