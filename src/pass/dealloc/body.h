/* body.h: what the deallocation pass learns of one function before it plans anything: where each
 * root is used, and in whose custody its buffer is. */
#ifndef TENURE_PASS_DEALLOC_BODY_H
#define TENURE_PASS_DEALLOC_BODY_H

#include "analysis/roots.h"
#include "analysis/tasks.h"
#include "pass/dealloc/convention.h"

enum {
    /* These spread back to all that may flow into a root. Such buffers are left alone. */
    CUSTODY_CAPTURED = 1 << 0, /* something may keep it for ever */
    CUSTODY_RELEASED = 1 << 1, /* a free in the input stays in charge of it */
    CUSTODY_LEFT = CUSTODY_CAPTURED | CUSTODY_RELEASED,

    /* These spread forward to all that a root may flow into. */
    CUSTODY_FOREIGN = 1 << 2,  /* may hold a buffer that is not this function's to free */
    CUSTODY_PROGRAMS = 1 << 3, /* may hold one that the program allocates and frees by hand */

    CUSTODY_FREED = 1 << 4,    /* the input frees it */
    CUSTODY_RETURNED = 1 << 5, /* through the ABI */
    CUSTODY_ADOPTED = 1 << 6,  /* it is a new buffer only when its op's hook says so */
};

typedef enum { KEPT_BY_OP, KEPT_BY_UNDECLARED_OP, KEPT_BY_CALLEE, KEPT_BY_TASK } Keeper;

typedef struct {
    Allocators source; /* those of the new buffer that the root itself may bring in */
    Allocators
        allocators; /* those of all the buffers that it may hold and the function must free */
    OpId captor;
    Keeper keeper : 8;
    unsigned flags : 24;
} Custody;

/* An op in the input that frees one root's buffer. */
typedef struct {
    OpId op;
    uint32_t root;
} InputFree;

typedef struct {
    Arena *arena;
    Conventions *conventions;
    Convention *convention;
    Unit *unit;
    const Flow *flow;
    Roots *roots;
    Tasks tasks;
    bool has_shifts;
    bool has_hooks; /* some op has a deallocator */
    bool forks;     /* some branch may take several of its edges */

    Arcs uses;   /* from a root to a time */
    Arcs feeds;  /* from a root to one that may receive its buffer, through calls too */
    Graph graph; /* of those feeds */
    Custody *custody;
    VEC(InputFree) frees;
    OpIds returns; /* that can run */
} Body;

/* uses.c: fills in the uses, the frees and the returns, and marks what is captured or freed there.
 */
void tn_body_find_uses(Body *body);

/* custody.c */
Body *tn_body_study(Arena *arena, Conventions *conventions, uint32_t function);
void tn_body_capture(Body *body, uint32_t root, OpId captor, Keeper keeper);
void tn_body_warn(Body *body);

/* summary.c: adds what the body shows to its function's convention. True if any of it is news. */
bool tn_body_summarize(Body *body);

/* Each studies functions for their conventions alone. `state` has a zero for every function. */
bool tn_summarize_function(Conventions *all, uint32_t function);
void tn_summarize_cycle(Conventions *all, IndexList cycle, uint8_t *state);

/* input_frees.c: removes the frees that the pass will place anew. True if the IR changed. */
bool tn_body_remove_frees(Body *body);

/* Erases these frees, and the tests that only guarded them. */
void tn_erase_frees(Body *body, OpIds frees);

static inline const Convention *body_callee(const Body *body, OpId call)
{
    return tn_callee_convention(body->conventions, body->unit, call);
}

static inline bool is_manual(const Unit *u, OpId op)
{
    return op_extra(u, op)->discardable &&
           tn_op_attr_named(u, op, "bufferization.manual_deallocation");
}

#endif
