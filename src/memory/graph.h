/* graph.h: which values of a function may refer to the same memory.
 *
 * A pointer is a memref, a future that holds one, or a value of a dialect's type. Each is a root or
 * a view. A view always refers to the same buffer as one other value, so it has that value's root.
 * A root that receives other pointers is fed by them:
 *
 *     %a = memref.alloc()                      root 1, an allocation
 *     %v = memref.subview %a                   a view of root 1
 *     %m = arith.select %c, %v, %argument      root 2, a choice, fed by root 1 and the argument
 *
 * What a task gives for a buffer from outside itself is a view of that buffer.
 *
 * Roots are numbered from 1 in the order of their times. escape.h adds the feeds that only calls,
 * tasks and resizes make, since those depend on other functions. */
#ifndef TENURE_MEMORY_GRAPH_H
#define TENURE_MEMORY_GRAPH_H

#include "analysis/flow.h"
#include "analysis/waits.h"

typedef enum {
    ROOT_OUTSIDE,    /* a global, a loaded buffer, or whatever an undeclared op returns */
    ROOT_ARGUMENT,   /* of the function, at `place` */
    ROOT_ALLOCATION, /* on `resource`: heap_resource(ctx), the stack, or a pool */
    ROOT_RESULT,     /* of a call, at `place` */
    ROOT_FUTURE,     /* what a task yields, at `place` among the values that it yields */
    ROOT_MERGE,      /* the parameter of its node at `place` */
    ROOT_CHOICE,     /* one of two others, by its op's alias */
    ROOT_TENANT,     /* a byte view under OF_TENANTS_TOO, which its arena feeds */
} RootKind;

typedef struct {
    RootKind kind : 3;
    bool has_unknown_input : 1; /* a merge that some branch reaches without saying what it passes */
    bool takes_view : 1; /* a merge or a choice that may be given a view; see tn_is_proper_view */
    uint8_t alignment_width; /* See root_alignment. */
    ValueId value;
    uint32_t time, place;
    const Resource *resource;
} Root;

typedef struct {
    const Flow *flow;
    VEC(Root) all;
    ValueIds values;    /* the roots and their views, in the order of their times */
    uint32_t *of_value; /* 0 for a value that is no buffer, or is never defined */
    uint32_t value_limit;
    Arcs feeds;      /* from a root to each merge or choice that may receive it */
    bool has_shifts; /* some view reports another address than its root */
} Roots;

/* The last also makes each byte view of an arena a root, so that it has a lifetime of its own. */
typedef enum { OF_BUFFERS, OF_ALL_POINTERS, OF_TENANTS_TOO } RootScope;

Roots *tn_roots_find(Arena *arena, const Flow *flow, RootScope scope);

static inline const Root *root_at(const Roots *roots, uint32_t root)
{
    return &roots->all.at[root];
}

/* The largest that it, or a view of it, declares, as a power of two; or 0. */
static inline int64_t root_alignment(const Root *root)
{
    return root->alignment_width ? (int64_t)1 << (root->alignment_width - 1) : 0;
}

static inline uint32_t root_of(const Roots *roots, ValueId value)
{
    return value.index < roots->value_limit ? roots->of_value[value.index] : 0;
}

static inline uint32_t root_node(const Roots *roots, uint32_t root)
{
    return node_of_time(roots->flow, root_at(roots, root)->time);
}

/* The op that defines it, or none. */
static inline OpId root_op(const Roots *roots, uint32_t root)
{
    return value_defining_op(roots->flow->unit, root_at(roots, root)->value);
}

/* Whether the value may differ from its root in more than its type, so that no free may take it. */
bool tn_is_proper_view(const Roots *roots, ValueId value);

/* What its op declares it to be an alias of, or NULL. */
const Alias *tn_root_alias(const Roots *roots, uint32_t root);

/* Whether it may hold a buffer that comes from nowhere that the function can see. */
static inline bool root_is_open(const Root *root)
{
    return root->kind == ROOT_OUTSIDE || root->has_unknown_input;
}

/* Whether any value in the unit, which may be NULL, would get a root. */
bool tn_has_roots(const Unit *body, RootScope scope);

/* A future's buffer can be reached only by awaiting it. */
static inline bool type_is_future(const Type *type)
{
    return type_is_buffer(type) && !type_is_memref(type);
}

#endif
