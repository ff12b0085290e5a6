/* reasons.h: why a buffer is still on the heap, and what the user can do about it. */
#ifndef TENURE_PASS_HEAPLESS_REASONS_H
#define TENURE_PASS_HEAPLESS_REASONS_H

#include "memory/model.h"

typedef struct {
    const char *cause; /* It follows "because". */
    const char *remedy;
    OpId culprit; /* another op that has a part in it, or none */
} Reason;

/* For a result of an op that allocates. The model is NULL outside a function. */
Reason tn_reason_for_heap(Model *model, bool is_recursive, ValueId buffer);

#endif
