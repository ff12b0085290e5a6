/* footprints.h: which bytes a view or an access covers, counted from a base that it shares with
 * others. Places with different bases have nothing to say about each other.
 *
 * A place is worked out when it is first asked for, from the operands that ops have then, so it
 * gains from what a pass has merged so far. */
#ifndef TENURE_MEMORY_FOOTPRINTS_H
#define TENURE_MEMORY_FOOTPRINTS_H

#include "analysis/exact_access.h"
#include "analysis/linear.h"

#define ENDLESS INT64_MAX

/* How far out a view is followed, in looking for one that holds it. */
enum { MAX_VIEWS_AROUND = 16 };

/* Counted in bytes, or in elements if their size is not known. */
typedef struct {
    Linear start;
    int64_t size; /* 0 if it may lie anywhere, or ENDLESS */
} Range;

/* Where the elements of a pointer lie. */
typedef struct View {
    ValueId value, base;
    Linear offset;
    const Linear *strides;
    uint32_t rank;
    Range bounds;
    const struct View *around; /* one that has all its elements, or NULL */
    bool is_all;               /* it has all the elements of `around` */
    bool is_shifted;           /* its own address is not the base's */
    ValueId distinct; /* the result, of an op that promises distinct views, that it is in */
} View;

typedef struct {
    const View *view;
    Range range;      /* of an access */
    bool within_view; /* it stays among the view's elements */
    bool is_view;     /* it is all of them */

    /* An access is exactly another if these, the base and the range's start are the same. */
    const Type *type;
    const View *shape; /* NULL if the value lies in one piece */
    const Attr *spread;
} Footprint;

typedef struct {
    Algebra algebra;
    const View **of_value;
    ValueIds pending;
} Places;

Places tn_places(Arena *arena, const Flow *flow);
const View *tn_view_of(Places *places, ValueId pointer);
/* Looks through casts. */
const View *tn_widest_same_view(const View *view);

Footprint tn_place_of_access(Places *places, OpId op, const OpAccess *access);

/* A value that is defined after the horizon may be another one at each place, an iteration later.
 */
bool tn_places_are_apart(const Places *places, const Footprint *a, const Footprint *b,
                         uint32_t horizon);
bool tn_places_are_same(const Footprint *a, const Footprint *b);

/* Whether every byte of `inner` is in `outer`. */
bool tn_place_covers(const Footprint *outer, const Footprint *inner);

/* When the last value that it depends on is defined. */
uint32_t tn_place_time(const Places *places, const Footprint *place);

#endif
