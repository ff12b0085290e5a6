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
typedef struct __attribute__((packed, aligned(4))) {
    Linear start;
    int64_t size; /* 0 if it may lie anywhere, or ENDLESS */
} Range;

/* Where the elements of a pointer lie. */
typedef struct View {
    ValueId value, base;
    const Linear *strides;
    const struct View *around; /* one that has all its elements, or NULL */
    Linear offset;
    Range bounds;
    ValueId distinct; /* the result, of an op that promises distinct views, that it is in */
    unsigned rank : 29;
    bool is_strided : 1; /* its type has strides */
    bool is_all : 1;     /* it has all the elements of `around` */
    bool is_shifted : 1; /* its own address is not the base's */
} View;

typedef struct {
    const View *view;
    Range range;      /* of an access */
    bool within_view; /* it stays among the view's elements */
    bool is_view;     /* it is all of them */

    /* An access is exactly another if these, the base and the range's start are the same. One that
     * is scattered must also be to the same view. */
    bool is_scattered; /* the value does not lie in one piece */
    const Type *type;
    const Attr *spread;
} Footprint;

typedef struct {
    Algebra algebra;
    const View **of_value;
    ValueIds pending;

    /* Types whose layouts are all numbers, each with a view of its own base, plus one. */
    IndexMap of_type;
    VEC(View) plain_views;
} Places;

Places tn_places(Arena *arena, const Flow *flow);
const View *tn_view_of(Places *places, ValueId pointer);
/* Looks through casts. */
const View *tn_widest_same_view(const View *view);

Footprint tn_place_of_access(Places *places, OpId op, const OpAccess *access);

/* The view that an equal access must have too, or NULL. */
static inline const View *place_shape(const Footprint *place)
{
    return place->is_scattered ? place->view : NULL;
}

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
