/* free_set.h: ops that free a set of buffers, each under a condition, but for those that they
 * retain. Their operand groups are the buffers, the conditions and the retained values. Their
 * results say, for each retained value, whether it took over a buffer that would have been freed.
 */
#ifndef TENURE_PASS_DEALLOC_FREE_SET_H
#define TENURE_PASS_DEALLOC_FREE_SET_H

#include "ir/edit.h"

/* Drops what is known at compile time from each such op in the unit. */
void tn_simplify_free_sets(Unit *u);

/* Replaces each with plain frees, comparing addresses where it must. */
void tn_lower_free_sets(Unit *u);

#endif
