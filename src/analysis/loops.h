/* loops.h: which ops repeat their regions, how often, and what is safe to run when it might not. */
#ifndef TENURE_ANALYSIS_LOOPS_H
#define TENURE_ANALYSIS_LOOPS_H

#include "ir/hook.h"

/* Whether its declared flow has a cycle, or it says that it is a loop. */
bool tn_def_is_loop(const OpDef *def);

/* Whether the stack slots made inside the op are gone after it. A loop may promise that too, but
 * lowering it to branches does not keep the promise. */
bool tn_def_ends_its_slots(const OpDef *def);

/* The nearest such op around this one, or none if its slots end with its function. The walk is as
 * long as regions nest. */
OpId tn_stack_scope_around(const Unit *u, OpId op);

/* How many times the body of a loop runs, or DYNAMIC. */
int64_t tn_trip_count(const Unit *u, OpId op);

/* Whether this region of the op is known to run exactly once. */
bool tn_region_runs_once(const Unit *u, OpId op, uint32_t place);

/* What decides whether the loop takes an iteration, if its definition says. */
LoopBounds tn_loop_bounds(const Unit *u, OpId op);

/* Whether the op itself cannot trap, whatever its operands are, poison included. */
bool tn_op_is_speculatable(const Unit *u, OpId op);

#endif
