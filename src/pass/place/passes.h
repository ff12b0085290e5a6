/* passes.h: the passes that decide where buffers live. docs/planning.md has the rules. */
#ifndef TENURE_PASS_PLACE_PASSES_H
#define TENURE_PASS_PLACE_PASSES_H

#include "pass/pass.h"

extern const Pass tn_buffer_hoisting, tn_buffer_loop_hoisting, tn_promote_to_stack,
    tn_allocation_liveness, tn_plan_memory;

#endif
