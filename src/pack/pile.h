/* pile.h: a packing under construction, from the bottom up, whose moves can be taken back.
 * Each move also checks that the pieces that are left can still fit. */
#ifndef TENURE_PACK_PILE_H
#define TENURE_PACK_PILE_H

#include "pack/part.h"

/* The sections [first, end). */
typedef struct {
    uint32_t first, end;
} Span;

/* A piece that is not placed yet. */
typedef struct {
    Span span;
    int64_t size;     /* in whole grains */
    int64_t lowest;   /* it cannot start below this */
    int64_t deferred; /* if not 0, another loose piece must go under it */
    uint32_t piece;
} Loose;

typedef struct {
    int64_t *where, was;
} Change;

typedef struct {
    Arena *arena;
    const Part *part;
    int64_t capacity;
    int64_t padding; /* the most by which a piece falls short of whole grains */
    int64_t least;   /* the smallest size */
    int64_t steps;

    Loose *loose;
    uint32_t loose_count;
    int64_t *offsets;  /* of each placed piece */
    int64_t *floors;   /* of each section: nothing more may start below it */
    int64_t *rest;     /* of each section: the size of its loose pieces */
    int64_t *crossing; /* of each section: how many loose pieces are also in the one before */
    VEC(Change) changes;

    /* After a move fails: a section that overflows, and the sections that prove it. */
    uint32_t overflow;
    Span culprits;

    int64_t *sums;
    const Loose **between;
} Pile;

static inline bool spans_meet(Span a, Span b)
{
    return a.first < b.end && b.first < a.end;
}

static inline Span span_hull(Span a, Span b)
{
    return (Span){a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
}

Pile tn_pile(Arena *arena, const Part *part);

/* Makes every piece loose. */
void tn_pile_clear(Pile *pile, int64_t capacity);

/* The moves. Each returns false if what is left cannot fit, and must then be taken back too.
 * `at` is an index into `loose`, of a piece whose sections all have one floor. */
bool tn_pile_place(Pile *pile, uint32_t at);
bool tn_pile_defer(Pile *pile, uint32_t at);
bool tn_pile_fill(Pile *pile, Span valley, int64_t floor);

/* Takes back the changes after the first `count`. For a placed piece, tn_pile_lift follows. */
void tn_pile_undo(Pile *pile, uint32_t count);
void tn_pile_lift(Pile *pile, uint32_t at);

#endif
