/* guide.h: chooses the search's next move, and learns from its failures.
 * Whatever it chooses, the search misses no packing. */
#ifndef TENURE_PACK_GUIDE_H
#define TENURE_PACK_GUIDE_H

#include "pack/pile.h"

/* A run of sections with one floor, which is below those on both sides. A side that no loose piece
 * crosses does not count. */
typedef struct {
    Span span, with_sides;
    int64_t brim; /* the floor of its lower side */
} Valley;

#define NO_PIECE UINT32_MAX

typedef struct {
    Valley valley;
    uint32_t at; /* a loose piece that lies within it and is not deferred, or NO_PIECE if none is */
} Advice;

typedef struct Guide Guide;

Guide *tn_guide(Pile *pile);

/* Shuffles its preferences for a new attempt. */
void tn_guide_restart(Guide *guide);

/* The pile must have a loose piece. */
Advice tn_guide_advise(Guide *guide);

/* Takes note of the pile's overflow. */
void tn_guide_learn(Guide *guide);

#endif
