/* op_order.h: what the edit functions tell the numbering behind tn_op_precedes. */
#ifndef TENURE_IR_OP_ORDER_H
#define TENURE_IR_OP_ORDER_H

#include "ir/ir.h"

/* The op has just been put in a block that is ordered. */
void tn_order_inserted_op(Unit *u, OpId op);

#endif
