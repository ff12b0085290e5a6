/* addresses.h: where a buffer's address goes, as a number or a raw pointer. */
#ifndef TENURE_MEMORY_ADDRESSES_H
#define TENURE_MEMORY_ADDRESSES_H

#include "memory/summary.h"

/* What becomes of one buffer's addresses. */
typedef struct {
    AddressSummary summary;
    OpId capturing_op; /* It is there if the summary says that the buffer is captured. */
    CaptureReason reason;
    OpId returning_op;
    OpIds users; /* The ops that need the buffer while its root still names it. */

    /* If others need it too: their times and those of the merges on the way, and the first op that
     * carries an address out of the root's scope. */
    Indices distant_times;
    OpId carrying_op;
} Trail;

typedef struct Tracer Tracer;

/* One tracer serves a whole function, and bounds the work on it. */
Tracer *tn_tracer(Arena *arena, Program *program, const Flow *flow);

/* Follows these values, by their indices, as addresses of a buffer that is defined at `time`. */
Trail tn_address_trail(Tracer *tracer, uint32_t time, IndexList addresses);

/* Whether the op gives the address of a buffer. */
bool tn_op_takes_address(const Unit *u, OpId op);

/* Adds to the function's summary what it does with each argument, should that be an address. */
void tn_summarize_addresses(Program *program, uint32_t function);

static inline bool may_return_address(AddressSummary summary, uint32_t result)
{
    return result < MOST_ADDRESS_RESULTS && summary.results >> result & 1;
}

#endif
