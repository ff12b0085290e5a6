/* levels.h: an order for the call graph's components in which many can be taken at once. */
#ifndef TENURE_PASS_DEALLOC_LEVELS_H
#define TENURE_PASS_DEALLOC_LEVELS_H

#include "analysis/calls.h"

/* Lists of components. Each calls only itself and those in earlier lists. */
Lists tn_call_levels(Arena *arena, const CallGraph *calls);

#endif
