/* trails.h: where addresses go. An address is an integer or a raw pointer that was computed from a
 * buffer's address, and so gives access to that buffer without naming it. */
#ifndef TENURE_INSPECT_CHECK_TRAILS_H
#define TENURE_INSPECT_CHECK_TRAILS_H

#include "inspect/check/inquiry.h"

typedef struct {
    uint16_t *marks;    /* by value; see ADDRESS_HELD */
    uint32_t *exposers; /* by value: an op that may expose it, or what is computed from it */
    bool *accesses; /* by op: whether it may access memory through the addresses that it takes */
} Trails;

/* Arcs from each value that goes along an edge to the parameter that takes it. */
void tn_add_merge_arcs(Arena *arena, const Flow *flow, Arcs *arcs);

/* Gives each value the wanted marks of those that lead to it. */
void tn_spread_marks(Arena *arena, const Lists *next, uint16_t *marks, uint16_t wanted);

Trails tn_trace_addresses(Checker *checker, Arena *arena, const Flow *flow, ValueIds seeds);

#endif
