/* stack_use.c: reads hidden uses of the stack off op definitions. */
#include "analysis/stack_use.h"

#include "ir/hook.h"

bool tn_op_lowers_to_stack(const Unit *u, OpId op)
{
    return clause_holds(u, op, &op_def(u, op)->lowers_to_stack);
}

bool tn_unit_restores_stack(const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u)
        if (op_has_trait(u, op, TRAIT_STACK_RESTORE))
            return true;
    return false;
}
