/* passes.h: the passes that make buffers needless. docs/removing.md has the rules. */
#ifndef TENURE_PASS_REMOVE_PASSES_H
#define TENURE_PASS_REMOVE_PASSES_H

#include "pass/pass.h"

extern const Pass tn_eliminate_copies;
extern const Pass tn_fold_buffers;
extern const Pass tn_reuse_buffers;
extern const Pass tn_splitting;

#endif
