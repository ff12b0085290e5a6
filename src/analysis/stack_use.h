/* stack_use.h: the uses of the stack that no declared allocation shows. */
#ifndef TENURE_ANALYSIS_STACK_USE_H
#define TENURE_ANALYSIS_STACK_USE_H

#include "analysis/ops.h"
#include "ir/hook.h"

/* Whether the op's lowering takes stack memory each time that it runs. A result may point there, as
 * an unranked memref does to its descriptor. */
static inline bool op_lowers_to_stack(const Unit *u, OpId op)
{
    return clause_holds(u, op, &op_def(u, op)->lowers_to_stack);
}

/* Whether the op may restore the stack, though no operand is known to be the mark. */
static inline bool op_may_restore_stack(const Unit *u, OpId op)
{
    return clause_holds(u, op, &op_def(u, op)->may_restore_stack);
}

/* Whether some op restores the stack, so that a slot may end before its scope does. */
static inline bool unit_restores_stack(const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_MAY_RESTORE_STACK)
        if (op_may_restore_stack(u, op))
            return true;
    return EXISTS(unit_op_with(u, TRAIT_STACK_RESTORE));
}

#endif
