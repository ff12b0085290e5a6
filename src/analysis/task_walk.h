/* task_walk.h: finds which of some ops come first on the paths from a task. */
#ifndef TENURE_ANALYSIS_TASK_WALK_H
#define TENURE_ANALYSIS_TASK_WALK_H

#include "analysis/sese.h"
#include "analysis/tasks.h"
#include "analysis/waits.h"

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Unit *unit;
    Waits waits;
    SeseRegions sese;
    uint32_t round;
    uint32_t *visited; /* by node: the last round that reached its start */
    Indices work;
    Text kind;   /* The kind of the task at hand, if it has neither a token nor a tag. */
    OpId parent; /* the op that the last walk failed to leave, if nested waits can end the task */
} TaskWalk;

TaskWalk tn_task_walk_start(Arena *arena, const Flow *flow);

/* How a task ends that runs from `start` until one of the ops at `times`, which are in order.
 * `renewed` is when what is awaited gets defined anew, after which a wait means something else; or
 * 0. */
Completion tn_walk_to_waits(TaskWalk *w, uint32_t start, Indices times, uint32_t renewed);

/* Each op at `times` that comes first on some path from `start`, even if other paths meet none. */
OpIds tn_walk_to_next(TaskWalk *w, uint32_t start, Indices times);

#endif
