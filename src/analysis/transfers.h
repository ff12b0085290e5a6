/* transfers.h: where the tasks that signal a tag have ended. */
#ifndef TENURE_ANALYSIS_TRANSFERS_H
#define TENURE_ANALYSIS_TRANSFERS_H

#include "analysis/task_walk.h"

/* Fills in, by op, the completion of each transfer that has a tag. A call that is given a tag on
 * which others are pending gets one too, since its own waits may be answered by those. */
void tn_complete_transfers(TaskWalk *walk, const Completion **by_op);

#endif
