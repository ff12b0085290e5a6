/* passes.h: the passes for targets with no heap. docs/embedded.md has the rules. */
#ifndef TENURE_PASS_HEAPLESS_PASSES_H
#define TENURE_PASS_HEAPLESS_PASSES_H

#include "pass/pass.h"

extern const Pass tn_expand_strided_copies, tn_verify_no_heap;

#endif
