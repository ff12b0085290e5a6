/* body.h: what the deallocation pass learns of one function before it plans anything: where each
 * root is used, and in whose custody its buffer is. */
#ifndef TENURE_PASS_DEALLOC_BODY_H
#define TENURE_PASS_DEALLOC_BODY_H

#include "analysis/roots.h"
#include "analysis/tasks.h"
#include "pass/dealloc/convention.h"

enum {
    /* These spread back to all that may flow into a root. */
    CUSTODY_CAPTURED = 1 << 0, /* something may keep it for ever */
    CUSTODY_RELEASED = 1 << 1, /* a free in the input stays in charge of it */
    CUSTODY_EXPOSED = 1 << 2,  /* code that Tenure cannot see may go on using it */
    CUSTODY_RESIZED = 1 << 3,  /* it may reach a resize, here or in a callee */
    CUSTODY_ENDED = 1 << 4,    /* it may reach some other free, here or in a callee */
    CUSTODY_LEAVES = 1 << 5,   /* it may be returned */
    CUSTODY_BACKWARD = (1 << 6) - 1,
    CUSTODY_LEFT = CUSTODY_CAPTURED | CUSTODY_RELEASED, /* such buffers are left alone */

    /* These spread forward to all that a root may flow into, and say what that may hold. */
    CUSTODY_BORROWED = 1 << 6,      /* an argument, a stack slot or a global */
    CUSTODY_UNMANAGED = 1 << 7,     /* any other buffer that is not this function's to free */
    CUSTODY_PROGRAMS = 1 << 8,      /* one that the program allocates and frees by hand */
    CUSTODY_HOLDS_EXPOSED = 1 << 9, /* one that is exposed */
    CUSTODY_HOLDS_VIEW = 1 << 10,   /* a view, which no free may take */
    CUSTODY_FORWARD = (1 << 11) - 1 - CUSTODY_BACKWARD,
    CUSTODY_FOREIGN = CUSTODY_BORROWED | CUSTODY_UNMANAGED,

    CUSTODY_FREED = 1 << 11,    /* the input frees it */
    CUSTODY_RETURNED = 1 << 12, /* through the ABI */
    CUSTODY_ADOPTED = 1 << 13,  /* it is a new buffer only when its op's hook says so */
};

typedef enum {
    KEPT_BY_OP,
    KEPT_BY_UNDECLARED_OP,
    KEPT_BY_CALLEE,
    KEPT_BY_TASK,
    KEPT_BY_GRAPH
} Keeper;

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
    Convention *convention; /* an empty one, if the region is no function's */
    bool is_function;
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

    /* From an exposed root to the node after the outermost op that runs it once, and after which
     * it may still be needed. MLIR inlines such ops before it places frees. */
    Arcs outlasting;
} Body;

/* uses.c: fills in the uses, the frees and the returns, and marks what is captured or freed there.
 */
void tn_body_find_uses(Body *body);

/* uses.c: the buffer must last until this time, and to the end of each op that only borrows it
 * there. */
void tn_body_use_at(Body *body, uint32_t root, uint32_t time);

/* exposure.c: adds the uses that code which Tenure cannot see may make of exposed buffers. */
void tn_body_hold_exposed(Body *body);

/* custody.c: studies a function, or a region of any other isolated op. */
Body *tn_body_study(Arena *arena, Conventions *conventions, uint32_t function);
Body *tn_region_study(Arena *arena, Conventions *conventions, Unit *u, RegionId region);
void tn_body_capture(Body *body, uint32_t root, OpId captor, Keeper keeper);

/* outlasting.c: lets those buffers live on. True if the IR changed. */
bool tn_release_outlasting(Body *body);

/* warnings.c */
void tn_body_warn(Body *body);

/* summary.c: adds what the body shows to its function's convention. True if any of it is news. */
bool tn_body_summarize(Body *body);

/* Each studies functions for their conventions alone. `state` has a zero for every function. */
bool tn_summarize_function(Conventions *all, uint32_t function);
void tn_summarize_cycle(Conventions *all, IndexList cycle, uint8_t *state);

/* input_frees.c: removes the frees that the pass will place anew. True if the IR changed. Those of
 * exposed buffers say how long these are needed, so they stay until the new frees are in place. */
bool tn_body_remove_frees(Body *body);
OpIds tn_frees_of_exposed(const Body *body);

/* Erases these frees, and the tests that only guarded them. */
void tn_erase_frees(Body *body, OpIds frees);

static inline const Convention *body_callee(const Body *body, OpId call)
{
    return tn_callee_convention(body->conventions, body->unit, call);
}

#define MANUAL_ATTR "bufferization.manual_deallocation"

static inline bool is_manual(const Unit *u, OpId op)
{
    return op_extra(u, op)->discardable && tn_op_attr_named(u, op, MANUAL_ATTR);
}

#endif
