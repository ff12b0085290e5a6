/* must_execute.h: whether control that is at one place must come to another. A pass asks before it
 * moves up an op that could fail where it did not run. */
#ifndef TENURE_ANALYSIS_MUST_EXECUTE_H
#define TENURE_ANALYSIS_MUST_EXECUTE_H

#include "analysis/nesting.h"

typedef struct {
    const Flow *flow;
    const Nesting *nesting;
    uint32_t *sure_from; /* by node: the highest dominator from which all paths lead to it */
} MustExecute;

MustExecute tn_must_execute(Arena *arena, const Flow *flow, const Nesting *nesting);

/* Whether each visit to the time `from`, which dominates `to`, is followed by one to `to`, unless
 * an op in between stops the program. */
bool tn_must_reach(const MustExecute *must, uint32_t from, uint32_t to);

/* Whether no iteration of the loop goes round without passing the node. */
bool tn_runs_in_every_iteration(const Flow *flow, uint32_t node, uint32_t header);

/* The region op of the loop with this header, if one iteration of it is all that it takes to reach
 * the time; or none. */
OpId tn_loop_that_leads_to(const MustExecute *must, uint32_t header, uint32_t time);

#endif
