/* equal_ops.h: whether two ops compute the same from the same values. Their regions, if any, must
 * each be at most one block of ops with no regions. */
#ifndef TENURE_PASS_OPTIMISE_EQUAL_OPS_H
#define TENURE_PASS_OPTIMISE_EQUAL_OPS_H

#include "ir/ir.h"

uint64_t tn_op_hash(const Unit *u, OpId op);

/* `partners` is scratch space, with an entry for each op. */
bool tn_ops_are_equal(const Unit *u, OpId a, OpId b, OpId *partners);

#endif
