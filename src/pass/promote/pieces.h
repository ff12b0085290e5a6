/* pieces.h: cuts a slot into pieces that are only ever loaded and stored whole.
 *
 * Loads and stores that overlap share a piece. Fills and copies are cut to fit, and get pieces of
 * their own only for what is both put in and copied out. So a slot costs its accesses, however
 * large it is. */
#ifndef TENURE_PASS_PROMOTE_PIECES_H
#define TENURE_PASS_PROMOTE_PIECES_H

#include "pass/promote/slot.h"

/* One op becomes at most this many accesses, on average, which keeps the output linear. */
enum { MOST_PARTS = 256 };

/* A run of a slot, or of a value, that is accessed as one type. */
typedef struct {
    int64_t offset, size;
    const Type *type;
    const Attr *path; /* to a member of an aggregate value; NULL for the whole value */
} Part;
typedef VEC(Part) Parts;

/* What one use comes to. */
typedef struct {
    Parts parts;    /* of a load or store, or of a copy within the slot; from the use's offset */
    int64_t source; /* Where a copy within the slot reads from; or else DYNAMIC. */
} Cut;

typedef struct {
    Parts pieces; /* They are in order, and do not overlap. */
    Cut *cuts;    /* by use */
} Partition;

/* False, with an obstacle on the slot, if it cannot be cut. The slot must be private. */
bool tn_slot_partition(const SlotScope *scope, Slot *slot, Partition *partition);

/* The pieces that overlap a run. */
Span tn_pieces_within(Parts pieces, int64_t offset, int64_t size);

/* Replaces the slot with a new one for each piece. */
void tn_slot_split(const SlotScope *scope, const Slot *slot, const Partition *partition);

/* parts.c */

/* The scalars of a value. An aggregate with too many counts as one. */
Parts tn_parts_of_value(const SlotScope *scope, const Slot *slot, const Type *type);

/* Appends parts that cover every bit of a run of the slot, padding too, and follow its type where
 * they can. False if that would make more than `most` in all. */
bool tn_parts_cover(const SlotScope *scope, const Slot *slot, int64_t offset, int64_t end,
                    uint32_t most, Parts *parts);

#endif
