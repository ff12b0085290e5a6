/* dead_frees.c: takes out frees, with the conditionals and the flags that only served them. */
#include "pass/dead_ops.h"

/* A conditional with no results whose regions hold only their terminators. */
static bool is_empty_conditional(const Unit *u, OpId op)
{
    if (!ref_exists(op_def(u, op)->entry_condition) || op_result_count(u, op) ||
        !op_has_trait(u, op, TRAIT_RECURSIVE) || op_def(u, op)->effects.count)
        return false;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, u, op_region(u, op, i))
            if (!SAME(block_at(u, block)->first, block_at(u, block)->last) ||
                EXISTS(block_at(u, block)->next))
                return false;
    }
    return true;
}

static bool is_unused_and_pure(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return def->traits & TRAIT_SPECULATABLE && def->traits & TRAIT_EFFECTS_KNOWN &&
           !(def->traits & TRAIT_TERMINATOR) && !def->effects.count && !def->regions.count &&
           !op_is_used(u, op);
}

static void erase_and_note(Arena *arena, Unit *u, OpId op, OpIds *suspects)
{
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        VEC_PUSH(arena, *suspects, value_defining_op(u, op_operand(u, op, i)));
    VEC_PUSH(arena, *suspects, op_parent(u, op));
    tn_op_erase(u, op);
}

void tn_erase_frees(Unit *u, OpIds frees)
{
    Arena *arena = tn_scratch_open(u->ctx);
    OpIds suspects = {0};
    VEC_EACH(const OpId, op, frees)
        erase_and_note(arena, u, *op, &suspects);
    while (suspects.count) {
        OpId op = VEC_POP(suspects);
        if (EXISTS(op) && EXISTS(op_at(u, op)->block) &&
            (is_empty_conditional(u, op) || is_unused_and_pure(u, op)))
            erase_and_note(arena, u, op, &suspects);
    }
    tn_scratch_close(u->ctx, arena);
}
