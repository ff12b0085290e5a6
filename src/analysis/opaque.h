/* opaque.h: where code that Tenure cannot see may run, or may be waited for.
 *
 * Such code may keep a buffer that it was given, and use it during any later one of these ops:
 *
 *     call @submit(%job)       // exposes %job
 *     call @wait()             // may read %job, or wait for a thread that does */
#ifndef TENURE_ANALYSIS_OPAQUE_H
#define TENURE_ANALYSIS_OPAQUE_H

#include "analysis/calls.h"

typedef struct {
    CallGraph *calls;
    const bool *by_function; /* whether a call of it may synchronize */
} Synchronization;

/* By function: whether it runs an op that may synchronize, itself or in a callee. It is worked out
 * only for the functions that the module calls. */
const bool *tn_find_synchronizing(Arena *arena, CallGraph *calls);

/* Whether the op may use a buffer that it was not given, or wait for code that does. That is any
 * undeclared op, call of unseen code, task, wait, barrier or atomic, and any access through a raw
 * pointer. The ops in its regions answer for themselves. */
bool tn_op_may_synchronize(Synchronization known, const Unit *u, OpId op);

/* Whether the op's definition leaves open that its regions go on running after it. */
bool tn_regions_may_outlast(const Unit *u, OpId op);

/* What a call or a function has under this name for one of its arguments, or NULL. */
const Attr *tn_argument_attr(const Unit *u, OpId op, uint32_t argument, Text name);

/* Whether the call, or the function that it names, has `llvm.nocapture` on this argument. */
bool tn_promises_no_capture(CallGraph *calls, const Unit *u, OpId call, uint32_t argument);

#endif
