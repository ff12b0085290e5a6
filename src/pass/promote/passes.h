/* passes.h: the passes that turn stack slots into values. docs/promotion.md has the rules. */
#ifndef TENURE_PASS_PROMOTE_PASSES_H
#define TENURE_PASS_PROMOTE_PASSES_H

#include "pass/pass.h"

extern const Pass tn_mem2reg, tn_sroa;

#endif
