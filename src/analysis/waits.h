/* waits.h: an index of a function's waits, by what they wait for. Each list of times is in order.
 */
#ifndef TENURE_ANALYSIS_WAITS_H
#define TENURE_ANALYSIS_WAITS_H

#include "analysis/flow.h"
#include "base/map.h"

typedef struct {
    Arena *arena;
    const Unit *unit;
    TextMap times; /* of Indices */
} Waits;

Waits tn_waits_find(Arena *arena, const Flow *flow);

/* Whether the op's work may outlast it. Such an op is no wait, whatever it comes after. */
bool tn_op_is_task(const Unit *u, OpId op);

/* The waits for a token, a future or a group. */
Indices tn_waits_for_value(const Waits *waits, ValueId value);

/* The waits for the tag whose buffer is the op's operand at `place`. */
Indices tn_waits_for_tag(const Waits *waits, OpId op, uint32_t place);

/* A tag is one element of a buffer. This many operands after the buffer pick it. */
uint32_t tn_tag_index_count(const Unit *u, OpId op, uint32_t place);

#endif
