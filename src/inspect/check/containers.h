/* containers.h: buffers that are stored in containers, which are memrefs of memrefs.
 *
 * The containers of a function fall into *classes*: two that may be one are in the same class. The
 * machine has a variable for each class, true if the focus may be in one of its containers. A store
 * sets it, and a load may then give the focus. That finds each use of a stored buffer after its
 * free.
 *
 * A class *owns* its buffers if what is loaded from it is freed. Then each must be stored in one
 * place and taken out once, which holds if its containers are only written in these ways:
 *
 *     for %i in 0..dim(%c): store %new, %c[%i]       a fill, of a container that is not filled
 *     %old = load %c[%i]; store %new, %c[%i]         an exchange, which takes %old
 *     for %i in 0..dim(%c): %old = load %c[%i]       a drain, which takes each buffer
 *
 * Whether a container is filled is a state of the focus, checked when the container is the focus.
 * It must be filled when it is read, and drained when it ends. A class that is used in any other
 * way is *lost*: what is stored in it is kept, and what is loaded from it has no known origin. */
#ifndef TENURE_INSPECT_CHECK_CONTAINERS_H
#define TENURE_INSPECT_CHECK_CONTAINERS_H

#include "inspect/check/inquiry.h"

enum {
    CLASS_LOST = 1 << 0,
    CLASS_OWNS = 1 << 1,
    CLASS_HAS_PARTS = 1 << 2, /* A view of only some places may be passed on. */
    CLASS_GROWS = 1 << 3,     /* A view of the first places is stored; see growth.c. */
};

/* How many views of views are looked through. */
enum { MOST_VIEWS = 16 };

/* A node of a union-find. They are numbered from 1. */
typedef struct {
    uint32_t leader;
    uint32_t
        element; /* The class of the containers that it holds, or 0 if it holds other buffers. */
    uint32_t flags;
    uint32_t number; /* Its place in its function's list, plus one; or 0 if it is lost. */
} Class;

/* What an op does to a class that owns its buffers. */
typedef enum {
    ROLE_NONE,
    ROLE_TAKE, /* the load of an exchange */
    ROLE_PUT,  /* the store of an exchange, or of an append */
    ROLE_FILL,
    ROLE_DRAIN,
    ROLE_OPEN, /* the view of a new array that has no places yet */
    ROLE_MOVE, /* a copy of all of a filled container to the start of a new one */
} Role;

typedef struct {
    Role role;
    OpId start; /* The outermost loop of a fill or a drain, or else the op itself. */
} Access;

/* The containers of one function. */
typedef struct Holdings {
    const Function *function;
    uint32_t *of_value; /* Gives each container a class. It is NULL if there are none. */
    uint32_t *of_port;  /* The same, for the arguments and then the results. */
    Access *accesses;   /* by op */
    OpIds calls;
    bool *frees_argument;
    bool is_dormant; /* It has containers in its signature, and no call of it can run. */

    Indices followed; /* The classes that are not lost. Those that callers can reach come first. */
    uint32_t interface_count;
} Holdings;

typedef struct Containers {
    Checker *checker;
    VEC(Class) classes;
    Holdings *of_function;
    IndexMap sentinels; /* from a global's op to its kind */
    uint32_t sentinel_count;
    bool has_owners;
    bool has_gaps; /* Some function with containers was too hard, so its stores are not known. */
} Containers;

static inline bool is_container(const Type *type)
{
    return type_is_memref(type) && type_is_memref(type->type);
}

static inline Class *class_at(const Containers *all, uint32_t node)
{
    while (all->classes.at[node].leader != node) {
        Class *member = &all->classes.at[node];
        node = member->leader = all->classes.at[member->leader].leader;
    }
    return &all->classes.at[node];
}

/* A value that is no container has the class 0, which is never followed. */
static inline Class *class_of(const Containers *all, const Holdings *own, ValueId value)
{
    return class_at(all, own && own->of_value ? own->of_value[value.index] : 0);
}

static inline Class *followed_class(const Inquiry *q, uint32_t number)
{
    return class_at(q->checker->containers, q->holdings->followed.at[number - 1]);
}

/* The number of the value's class in the function at hand, or 0. */
static inline uint32_t class_number(const Inquiry *q, ValueId value)
{
    return q->holdings ? class_of(q->checker->containers, q->holdings, value)->number : 0;
}

/* The container that the op loads one buffer from, or stores one in; or none. */
ValueId tn_container_of(const Unit *u, OpId op, const DeclaredAccess *access);

/* classes.c: the classes within one function. Each of the first two is true if it changes any. */
bool tn_unite_classes(Containers *all, uint32_t a, uint32_t b);
bool tn_flag_class(Containers *all, uint32_t node, uint32_t flags);
void tn_find_classes(Containers *all, Holdings *own);

/* containers.c: the classes of the whole module. */
Containers *tn_find_containers(Checker *checker);

/* The class of each port of a call, in the caller, or 0. The callee's `of_port` has the same order.
 */
uint32_t tn_class_of_port(const Holdings *caller, OpId call, uint32_t port);

/* owners.c */
void tn_find_owners(Containers *all, Holdings *own);
void tn_find_roles(Containers *all, Holdings *own);
uint32_t tn_global_kind(const Inquiry *q, OpId op);

/* growth.c */
void tn_note_growth(Containers *all, const Holdings *own, OpId op);
void tn_match_growth(Containers *all, Holdings *own);

/* sweeps.c: each takes a load or a store of a container. */

/* The loop that makes the op visit each place once, or the op if there is one place; or none. */
OpId tn_find_sweep(const Containers *all, const Holdings *own, OpId op,
                   const DeclaredAccess *access);

/* The store that refills the place that was loaded, before anything else can see it; or none. */
OpId tn_find_exchange(const Containers *all, const Holdings *own, OpId load);

/* The value that this one is a view of, or none. With `is_whole`, only casts count. */
ValueId tn_source_of_view(const Unit *u, ValueId value, bool is_whole);
ValueId tn_without_casts(const Unit *u, ValueId value);
bool tn_is_extent(const Unit *u, ValueId size, ValueId buffer, uint32_t dim);

#endif
