/* passes.h: deallocation, and the steps of MLIR's own pipeline for it, under MLIR's names. */
#ifndef TENURE_PASS_DEALLOC_PASSES_H
#define TENURE_PASS_DEALLOC_PASSES_H

#include "pass/pass.h"

extern const Pass tn_deallocation_pipeline;
extern const Pass tn_ownership_based_deallocation;
extern const Pass tn_deallocation_simplification;
extern const Pass tn_lower_deallocations;
extern const Pass tn_expand_realloc;

#endif
