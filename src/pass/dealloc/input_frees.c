/* input_frees.c: takes out the frees that the input has for buffers which the pass manages, with
 * the tests that guarded them, so that running the pass on its own output changes nothing that
 * matters. */
#include "pass/dead_ops.h"
#include "pass/dealloc/ownership.h"
#include "pass/dealloc/resize.h"

static bool is_replaced(const Model *model, const InputFree *found)
{
    return op_has_trait(model->unit, found->op, TRAIT_RESIZES)
               ? !(model->escapes[found->root].flags & HOLDS_FOREIGN)
               : !found->stays;
}

static bool bounds_exposure(const Model *model, const InputFree *found)
{
    return model->escapes[found->root].flags & HOLDS_EXPOSED &&
           !op_has_trait(model->unit, found->op, TRAIT_RESIZES);
}

OpIds tn_frees_of_exposed(const Model *model)
{
    OpIds frees = {0};
    VEC_EACH(const InputFree, found, model->frees)
        if (is_replaced(model, found) && bounds_exposure(model, found))
            VEC_PUSH(model->arena, frees, found->op);
    return frees;
}

bool tn_remove_input_frees(Model *model)
{
    OpIds plain = {0};
    bool changed = false;
    VEC_EACH(InputFree, found, model->frees) {
        if (!is_replaced(model, found) || bounds_exposure(model, found))
            continue;
        changed = true;
        if (op_has_trait(model->unit, found->op, TRAIT_RESIZES))
            tn_expand_resize(model->unit, found->op, false);
        else
            VEC_PUSH(model->arena, plain, found->op);
    }
    tn_erase_frees(model->unit, plain);
    return changed;
}
