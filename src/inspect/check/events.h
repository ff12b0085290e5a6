/* events.h: the reading of a function's ops as events. */
#ifndef TENURE_INSPECT_CHECK_EVENTS_H
#define TENURE_INSPECT_CHECK_EVENTS_H

#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

typedef struct {
    Inquiry *q;
    const Unit *unit;
    const Flow *flow;
    Indices *wrapped; /* by value, or NULL: the roots that it may stand for, besides its own */
    IndexMap wraps;   /* pairs of such a value and a root */
    IndexMap in_task; /* pairs of a task and a root that it uses */
    OpId op;
    uint32_t time;
} Reader;

static inline void add_event(Reader *r, EventKind kind, uint32_t root, uint32_t detail)
{
    tn_add_event(r->q, (Event){kind, root, r->time, r->op, detail, false});
}

static inline bool is_choice(const Unit *u, OpId op, const Alias *alias)
{
    return alias && alias->kind == ALIAS_CHOICE &&
           is_flag(u, tn_op_group_value(u, op, alias->condition));
}

/* operands.c: the events of the reader's op, on the buffers that it is given. */
void tn_read_operands(Reader *r);
void tn_note_deferred_use(Reader *r, uint32_t root);
void tn_note_exposure(Reader *r, uint32_t root); /* by `r->op`, whose definition `exposes` */

/* record.c: notes what the op may do to the root's buffer. */
void tn_note_escapes(Reader *r, uint32_t root, OpId op, Escapes escapes, uint8_t pending);

/* addresses.c: marks the values that hold addresses, and adds the events of taking them. */
void tn_follow_addresses(Reader *r);

/* elements.c */
bool tn_is_followed_store(const Inquiry *q, OpId op);
bool tn_is_take(const Inquiry *q, OpId op);
void tn_follow_elements(Reader *r);

/* births.c: the events that give a root its buffer. */
void tn_start_root(Reader *r, uint32_t index);

#endif
