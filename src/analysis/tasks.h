/* tasks.h: where work that outlasts its op is known to have ended.
 * A task is an op that returns a token or signals a tag. It has ended once that is awaited: itself,
 * through a task that depends on it, or through a group. A task that is spawned has neither, and
 * ends at a wait for its kind, or with an op that encloses it. */
#ifndef TENURE_ANALYSIS_TASKS_H
#define TENURE_ANALYSIS_TASKS_H

#include "analysis/flow.h"

typedef struct {
    bool awaited;    /* Every path from the task meets a wait for it. */
    OpIds waits;     /* If so, it has ended when one of these is over, regions and all. */
    OpId joined;     /* if it ends with a group: the waits count only after this op */
    uint32_t from;   /* the earliest time that can come round again while it runs */
    bool shares_tag; /* a caller's transfer may answer its wait, and it then ends at the caller's */
} Completion;

typedef struct {
    const Flow *flow;
    const Completion **by_op; /* NULL if the function has no task */
} Tasks;

Tasks tn_tasks_find(Arena *arena, const Flow *flow);

/* NULL if the op is no task. */
static inline const Completion *task_completion(const Tasks *tasks, OpId op)
{
    return tasks->by_op ? tasks->by_op[op.index] : NULL;
}

/* Whether a value defined at this time is still the same one, and in scope, at each wait. */
bool tn_task_ends_within(const Tasks *tasks, const Completion *completion, uint32_t defined);

#endif
