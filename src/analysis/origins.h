/* origins.h: which allocations, arguments and globals each pointer of a function may refer to, and
 * what the function may do to each of them. A pointer is a memref, or a value of a dialect's type.
 *
 * Pointers that views, choices and merges connect form a class, and classes share no memory. All
 * that the rest of the program can reach is in one class. Within a class, a pointer's few origins
 * tell it from others; one with many may be anything in its class, so no set grows with a chain. */
#ifndef TENURE_ANALYSIS_ORIGINS_H
#define TENURE_ANALYSIS_ORIGINS_H

#include "analysis/flow.h"
#include "analysis/touches.h"

typedef enum {
    ORIGIN_NONE,    /* it refers only to what other pointers do */
    ORIGIN_UNKNOWN, /* anything that is outside the function, or that it lets out of sight */
    ORIGIN_ARGUMENT,
    ORIGIN_GLOBAL,
    ORIGIN_ALLOCATION,
} OriginKind;

enum { MAX_ORIGINS = 6, MANY_ORIGINS = MAX_ORIGINS + 1 };
enum { CLASS_OUTSIDE, CLASS_STATE, FIRST_LOCAL_CLASS };
enum { UNKNOWN_POINTER = 1 };

typedef struct {
    OriginKind kind;
    Deeds deeds; /* done through it, or through a pointer that it feeds */
    ValueId value;
    OpRef symbol;             /* of a global */
    bool read_only;           /* a constant global */
    const Resource *resource; /* of an allocation, if known */
    uint32_t class;
    uint32_t origin_count; /* or MANY_ORIGINS */
    uint32_t origins[MAX_ORIGINS];
} Pointer;

typedef struct {
    VEC(Pointer) pointers; /* from 1 */
    uint32_t *of_value;
    IndexMap of_symbol;
    Indices homes;        /* by class: a node that dominates every use of it */
    Touches touches;      /* of every op that can run, in time order */
    uint32_t *touch_ends; /* by time: where those of its op end */
} Origins;

Origins *tn_origins_find(Arena *arena, Summaries *summaries, const Flow *flow);

static inline Span touches_at(const Origins *origins, uint32_t time)
{
    uint32_t first = origins->touch_ends[time - 1];
    return (Span){first, origins->touch_ends[time] - first};
}

static inline const Pointer *pointer_at(const Origins *origins, uint32_t index)
{
    return &origins->pointers.at[index];
}

/* Whether its list of origins is the whole truth. Views in a cycle have none. */
static inline bool pointer_is_traced(const Pointer *pointer)
{
    return pointer->origin_count && pointer->origin_count != MANY_ORIGINS;
}

/* The pointer through which a touch reaches memory; the unknown one if it names none. */
uint32_t tn_touch_pointer(const Origins *origins, const Touch *touch);
uint32_t tn_touch_class(const Origins *origins, const Touch *touch);

#endif
