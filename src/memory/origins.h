/* origins.h: which allocations, arguments and globals each root may refer to, and what the function
 * may do to each of them. This is the graph of roots in the form that questions of aliasing need.
 *
 * Roots that feed one another form a class, and classes share no memory. All that the rest of the
 * program can reach is in one class. Within a class, a root's few origins tell it from others; one
 * with many may be anything in its class, so no set grows with a chain. */
#ifndef TENURE_MEMORY_ORIGINS_H
#define TENURE_MEMORY_ORIGINS_H

#include "memory/model.h"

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
    OriginKind kind : 8;
    ModRef mod_ref : 8;   /* What is done through it, or through a pointer that it feeds. */
    bool read_only;       /* a constant global */
    uint8_t origin_count; /* or MANY_ORIGINS */
    Escapes escapes;
    ValueId value;
    uint32_t class;
    uint32_t origins[MAX_ORIGINS];
    union {
        OpRef symbol;             /* of a global */
        const Resource *resource; /* of an allocation, if known */
    };
} Pointer;

typedef struct Origins {
    const Roots *roots;
    VEC(Pointer) pointers; /* The unknown one, then one for each root, then the globals. */
    IndexMap of_symbol;
    Indices dominators;    /* by class: a node that dominates every use of it */
    Accesses accesses;     /* of every op that can run, in time order */
    uint32_t *access_ends; /* by time: where those of its op end */
} Origins;

/* The program must have its accesses; see tn_summarize_accesses. */
const Origins *tn_model_origins(Model *model);

/* The same, but `accesses` and `access_ends`, which take most of the memory, may be missing. */
const Origins *tn_model_pointers(Model *model);

/* A value that has no root may be any pointer. */
static inline uint32_t pointer_of(const Origins *origins, ValueId value)
{
    return UNKNOWN_POINTER + root_of(origins->roots, value);
}

static inline Span accesses_at(const Origins *origins, uint32_t time)
{
    uint32_t first = origins->access_ends[time - 1];
    return (Span){first, origins->access_ends[time] - first};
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

/* The pointer through which an access reaches memory; the unknown one if it names none. */
uint32_t tn_access_pointer(const Origins *origins, const Access *access);
uint32_t tn_access_class(const Origins *origins, const Access *access);

#endif
