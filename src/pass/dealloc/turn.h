/* turn.h: the turn that an op's deallocator gets, once the frees just after the op are planned. */
#ifndef TENURE_PASS_DEALLOC_TURN_H
#define TENURE_PASS_DEALLOC_TURN_H

#include "pass/dealloc/ownership.h"

typedef struct {
    Ownership *o;
    OpId op;
    uint32_t time; /* of its end */
} Turn;

struct Deallocator {
    void (*run)(const Deallocator *self, const Turn *turn);
};

/* Runs the deallocator of the op that ends at this time, if there is one. */
void tn_give_turn(Ownership *o, uint32_t time);

typedef struct {
    uint32_t root;
    TermId owns, is_freed;
    bool is_live;
} Holder;
typedef VEC(Holder) Holders;

/* The managed roots that are live at the op, at the cost of all their ranges. */
Holders tn_turn_holders(const Turn *turn, Arena *arena);

/* What the op gives the operand back to: as it declares, or else the heap. */
Allocator tn_turn_allocator(const Turn *turn, uint32_t operand);

/* Cancels the operand's free, where that allocator would do it and the op has no other use for the
 * buffer. Returns when it would have run. */
TermId tn_turn_take(const Turn *turn, uint32_t operand);

/* Plans a free after the op, if anything can follow it. */
void tn_turn_free(const Turn *turn, uint32_t root, TermId condition);

/* Whether a copy is planned for the operand already. */
bool tn_turn_copies(const Turn *turn, uint32_t operand);

/* For a root that is CUSTODY_ADOPTED. */
void tn_turn_adopt(const Turn *turn, uint32_t root, TermId owned);

#endif
