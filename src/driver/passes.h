/* passes.h: the table of passes. */
#ifndef TENURE_DRIVER_PASSES_H
#define TENURE_DRIVER_PASSES_H

#include "pass/pass.h"

/* NULL past the last. */
const Pass *tn_pass_at(size_t index);
const Pass *tn_pass_named(Text name);

extern const Pass tn_verify_memory;

#endif
