/* must_execute.h: whether control that is at one place must come to another. A pass asks before it
 * moves up an op that could fail where it did not run. */
#ifndef TENURE_ANALYSIS_MUST_EXECUTE_H
#define TENURE_ANALYSIS_MUST_EXECUTE_H

#include "analysis/nesting.h"
#include "analysis/touches.h"

typedef struct {
    const Flow *flow;
    const Nesting *nesting;
    uint32_t *sure_from; /* by node: the highest dominator from which all paths lead to it */
} MustExecute;

MustExecute tn_must_execute(Arena *arena, const Flow *flow, const Nesting *nesting);

/* Whether each visit to the time `from`, which dominates `to`, is followed by one to `to`, unless
 * an op in between stops the program. */
bool tn_must_reach(const MustExecute *must, uint32_t from, uint32_t to);

/* Whether no trip of the loop goes round without passing the node. */
bool tn_runs_on_every_trip(const Flow *flow, uint32_t node, uint32_t header);

/* The region op of the loop with this header, if one trip of it is all that it takes to reach the
 * time; or none. */
OpId tn_loop_that_leads_to(const MustExecute *must, uint32_t header, uint32_t time);

/* An assertion is declared as a change to anything, and so is whatever else may end the program. */
static inline bool touch_may_end_program(const Touch *touch)
{
    return touch->reach >= REACH_MEMORY && touch->deeds & DEED_CHANGES;
}

/* Whether the op, leaving its regions aside, may end the program, or is a call that may not return.
 */
bool tn_op_may_stop(Summaries *summaries, const Unit *u, OpId op);

#endif
