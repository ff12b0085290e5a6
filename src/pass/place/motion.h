/* motion.h: what it takes to ask for memory earlier than the program did.
 *
 * A size may be negative, huge or poison wherever the program did not allocate it. So such a
 * request moves only to a place from which the allocation is sure to follow, or else is guarded: it
 * asks for nothing if a loop in between will take no iteration. */
#ifndef TENURE_PASS_PLACE_MOTION_H
#define TENURE_PASS_PLACE_MOTION_H

#include "pass/place/buffers.h"

enum { MOST_GUARDS = 8 };

/* The loops that must take an iteration, inner ones first. A size, or an inner loop's bound, may be
 * poison where an outer loop takes none. The outer loop's select comes last, and so hides it. */
typedef struct {
    uint32_t count;
    OpId loops[MOST_GUARDS];
} Guards;

bool tn_is_in_scope(const Buffers *all, ValueId value, uint32_t time);

/* Whether the value is in scope at the time, or is a constant, which can be made anew. */
bool tn_is_ready(const Buffers *all, ValueId value, uint32_t time);
ValueId tn_value_at(const Buffers *all, Builder *b, ValueId ready, uint32_t time);

/* An assertion, or a call that exits, may be what keeps a bad size from its allocation. */
bool tn_may_stop_between(Buffers *all, uint32_t from, uint32_t to);
bool tn_is_sure_to_run(Buffers *all, uint32_t from, uint32_t to);

/* The last time before the loop with this header. */
uint32_t tn_way_in(const Buffers *all, uint32_t header);

/* Why a request cannot go from the time `at` to `anchor`, before its loop; or NULL. It adds the
 * loop to the guards if it must. */
const char *tn_leave_loop(Buffers *all, uint32_t at, uint32_t anchor, Guards *guards);

/* Whether the guards can be worked out at this time. */
bool tn_guards_are_ready(const Buffers *all, const Guards *guards, uint32_t time);

/* Whether the loop takes an iteration. */
ValueId tn_build_guard(const Buffers *all, Builder *b, OpId loop, uint32_t time);

#endif
