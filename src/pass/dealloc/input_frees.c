/* input_frees.c: takes out the frees that the input has for buffers which the pass manages, with
 * the tests that guarded them, so that running the pass on its own output changes nothing that
 * matters. */
#include "pass/dealloc/body.h"
#include "pass/dealloc/resize.h"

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
    bool is_dead = def->traits & TRAIT_SPECULATABLE && def->traits & TRAIT_EFFECTS_KNOWN &&
                   !(def->traits & TRAIT_TERMINATOR) && !def->effects.count && !def->regions.count;
    for (uint32_t i = 0; is_dead && i < op_result_count(u, op); i++)
        is_dead = !value_is_used(u, op_result(u, op, i));
    return is_dead;
}

static void erase_and_note(Body *body, OpId op, OpIds *suspects)
{
    const Unit *u = body->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        VEC_PUSH(body->arena, *suspects, value_defining_op(u, op_operand(u, op, i)));
    VEC_PUSH(body->arena, *suspects, op_parent(u, op));
    tn_op_erase(body->unit, op);
}

void tn_erase_frees(Body *body, OpIds frees)
{
    const Unit *u = body->unit;
    OpIds suspects = {0};
    VEC_EACH(const OpId, op, frees)
        erase_and_note(body, *op, &suspects);
    while (suspects.count) {
        OpId op = VEC_POP(suspects);
        if (EXISTS(op) && EXISTS(op_at(u, op)->block) &&
            (is_empty_conditional(u, op) || is_unused_and_pure(u, op)))
            erase_and_note(body, op, &suspects);
    }
}

static bool is_replaced(const Body *body, const InputFree *found)
{
    return !(body->custody[found->root].flags & CUSTODY_FOREIGN);
}

static bool bounds_exposure(const Body *body, const InputFree *found)
{
    return body->custody[found->root].flags & CUSTODY_HOLDS_EXPOSED &&
           !op_has_trait(body->unit, found->op, TRAIT_RESIZES);
}

OpIds tn_frees_of_exposed(const Body *body)
{
    OpIds frees = {0};
    VEC_EACH(const InputFree, found, body->frees)
        if (is_replaced(body, found) && bounds_exposure(body, found))
            VEC_PUSH(body->arena, frees, found->op);
    return frees;
}

bool tn_body_remove_frees(Body *body)
{
    OpIds plain = {0};
    bool changed = false;
    VEC_EACH(InputFree, found, body->frees) {
        if (!is_replaced(body, found) || bounds_exposure(body, found))
            continue;
        changed = true;
        if (op_has_trait(body->unit, found->op, TRAIT_RESIZES))
            tn_expand_resize(body->unit, found->op, false);
        else
            VEC_PUSH(body->arena, plain, found->op);
    }
    tn_erase_frees(body, plain);
    return changed;
}
