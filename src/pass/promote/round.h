/* round.h: one round of --mem2reg, which turns slots into values all at once. A slot takes part if
 * it is private, and is only ever loaded and stored whole. */
#ifndef TENURE_PASS_PROMOTE_ROUND_H
#define TENURE_PASS_PROMOTE_ROUND_H

#include "analysis/variables.h"
#include "pass/promote/slot.h"

typedef enum {
    STANDING_OPEN,     /* not looked at yet, or refused */
    STANDING_DOUBTFUL, /* some task reads it, and a write may come before that is awaited */
    STANDING_ADMITTED,
} Standing;

typedef struct {
    SlotScope *scope;
    const Flow *flow;
    Slots slots;
    Standing *standings;  /* by slot */
    bool *dead_stores;    /* by op: no load that is still used can see what it stores */
    uint32_t *components; /* by node: a number that never grows along an edge; made on demand */
    uint32_t *seen_for;   /* by op: the last slot, plus one, that was held against it */
    Arcs doubts;          /* from the node after a task to a slot that the task reads */
} Round;

static inline bool slot_is_simple(const Slot *slot)
{
    return slot_is_private(slot) && !slot->is_mixed;
}

/* admit.c */

/* Decides on a simple slot, and sorts its uses by time. They must not grow afterwards. */
void tn_round_admit(Round *round, uint32_t index);

/* Admits or refuses the doubtful slots. */
void tn_round_settle_doubts(Round *round);

/* forward.c: replaces each load that can only give one slot's address with that address. A slot
 * whose address is then stored for nothing becomes private. */
void tn_round_forward_addresses(Round *round);

/* values.c */

/* Gives the terms for what is stored, and takes those for what is loaded. */
typedef struct {
    TermId (*stored)(void *user, const AddressUse *store);
    void (*loaded)(void *user, const AddressUse *load, TermId term);
    void *user;
} Traffic;

/* Makes an admitted slot the next variable. */
void tn_round_describe(const Round *round, const Slot *slot, Variables *vars, Traffic traffic);

/* A term for a value as it is. tn_term_value would fold an i1 into the arith dialect's terms. */
static inline TermId term_of_plain_value(Terms *terms, ValueId value)
{
    return tn_term_add(
        terms, (Term){TERM_VALUE, .type = value_type(terms->flow->unit, value), .value = value});
}

typedef struct {
    uint32_t slots, arguments;
} Promoted;

/* Replaces the admitted slots with values. If there are any, the round is then used up, with
 * its slots and its flow graph. */
Promoted tn_round_promote(Round *round);

#endif
