/* levels.h: takes the call graph's components callees first, and many at once where it can. */
#ifndef TENURE_PASS_LEVELS_H
#define TENURE_PASS_LEVELS_H

#include "memory/summary.h"
#include "pass/pass.h"

/* On another thread a task gets its own run and program, whose memory lasts until the pass ends. It
 * may change the bodies of its component, and may read those of all that they call. */
typedef void (*ComponentTask)(const PassRun *run, Program *program, IndexList component,
                              void *data);

/* Messages come out in the order of the components, whatever the threads do. */
void tn_for_each_component(const PassRun *run, Program *program, bool may_share, ComponentTask task,
                           void *data);

#endif
