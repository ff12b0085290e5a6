/* stack_use.h: the uses of the stack that no declared allocation shows. */
#ifndef TENURE_ANALYSIS_STACK_USE_H
#define TENURE_ANALYSIS_STACK_USE_H

#include "ir/ir.h"

/* Whether the op's lowering takes stack memory each time that it runs. A result may point there, as
 * an unranked memref does to its descriptor. */
bool tn_op_lowers_to_stack(const Unit *u, OpId op);

/* Whether some op restores the stack, so that a slot may end before its scope does. It takes one
 * sweep over the unit. */
bool tn_unit_restores_stack(const Unit *u);

#endif
