/* waits.h: an index of a function's waits, by what they wait for. Each list of times is in order.
 */
#ifndef TENURE_ANALYSIS_WAITS_H
#define TENURE_ANALYSIS_WAITS_H

#include "analysis/flow.h"
#include "base/map.h"

typedef struct {
    Arena *arena;
    const Unit *unit;
    TextMap times;               /* From a value or a tag to the Indices of its waits. */
    TextMap syncs, nested_syncs; /* the same, by kind of task */
} Waits;

Waits tn_waits_find(Arena *arena, const Flow *flow);

/* Whether the op has a region that runs after the op itself is over. */
bool tn_op_runs_later(const OpDef *def);

/* Whether the op starts work that outlasts it, or waits for some. */
bool tn_op_has_timing(const Unit *u, OpId op);

/* Whether the op's work may outlast it. Such an op is no wait, whatever it comes after. */
bool tn_op_is_task(const Unit *u, OpId op);

/* Whether awaiting this result of a task ends it: the result is its token, or a future. */
bool tn_result_is_token(const Unit *u, OpId task, uint32_t result);

/* The result that a task gives for the value that its region yields at this place, or none. The
 * results other than the token take those values in order. */
ValueId tn_result_for_yielded(const Unit *u, OpId task, uint32_t place);

/* Whether the op waits for the task that this operand stands for. */
bool tn_op_waits_for(const Unit *u, OpId op, uint32_t operand);

/* Whether the op is a task that has no token, and ends with the others of its kind. */
bool tn_op_spawns(const Unit *u, OpId op);

/* Whether the op has this role for tasks of that kind. */
bool tn_op_has_task_role(const Unit *u, OpId op, const TaskRole *role, Text kind);

/* The waits for the tasks of a kind; with `nested`, those that wait for their descendants too. */
Indices tn_waits_for_kind(const Waits *waits, Text kind, bool nested);

/* The waits for a token, a future or a group. */
Indices tn_waits_for_value(const Waits *waits, ValueId value);

/* The waits for the tag whose buffer is the op's operand at `place`. */
Indices tn_waits_for_tag(const Waits *waits, OpId op, uint32_t place);

/* A tag is one element of a buffer. This many operands after the buffer pick it. */
uint32_t tn_tag_index_count(const Unit *u, OpId op, uint32_t place);

#endif
