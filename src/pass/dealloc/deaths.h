/* deaths.h: when each managed root dies, and which roots may take over its buffer then. */
#ifndef TENURE_PASS_DEALLOC_DEATHS_H
#define TENURE_PASS_DEALLOC_DEATHS_H

#include "pass/dealloc/ownership.h"

/* A root that dies on each exit of a run. */
typedef struct {
    uint32_t root;
    Span exits;
} ExitRun;
typedef VEC(ExitRun) ExitRuns;

/* deaths.c: sets `deaths`, but for the long runs of exits, which it returns. */
ExitRuns tn_list_deaths(Ownership *o, Arena *scratch);

/* Gives those runs to the cleanup blocks, or adds them to `deaths`. The groups must be known. */
void tn_settle_exit_runs(Ownership *o, Arena *scratch, ExitRuns runs);

/* heirs.c: by root, whether it may stay live, or be passed twice, when it feeds another. */
bool *tn_find_sharers(const Ownership *o, Arena *scratch);

/* Sets `groups`. The feeds of lenders, which may be NULL, do not count. */
void tn_group_heirs(Ownership *o, Arena *scratch, const bool *shares, const bool *lends);

/* Sets `live_heirs`, once all the deaths are known. */
void tn_list_live_heirs(Ownership *o, Arena *scratch);

/* lenders.c: adds to the uses of roots, where too many heirs are live at once. Returns by root
 * whether it now outlasts all that it feeds, or NULL if none does. */
const bool *tn_choose_lenders(Ownership *o, Arena *scratch, const bool *shares);

#endif
