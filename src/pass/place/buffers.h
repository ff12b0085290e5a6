/* buffers.h: what the placement passes know of one function's buffers. It rests on deallocation's
 * study of the function, so both agree on what is used, kept and freed.
 *
 * A *holder* of an allocation is a root that may refer to its buffer: itself, and each merge,
 * choice or call result that it may flow into. */
#ifndef TENURE_PASS_PLACE_BUFFERS_H
#define TENURE_PASS_PLACE_BUFFERS_H

#include "analysis/liveness.h"
#include "analysis/must_execute.h"
#include "pass/dealloc/body.h"
#include "pass/pass.h"
#include "pass/ssa/emit.h"

/* What may become of a buffer, through any of its holders. */
enum {
    FATE_FREED = 1 << 0,
    FATE_RETURNED = 1 << 1,
    FATE_RESIZED = 1 << 2,
    FATE_IN_FUTURE = 1 << 3,
};

typedef struct {
    uint32_t fates;
    uint32_t earliest;  /* the time of its first holder */
    uint32_t first_use; /* when an op that is no view or free first has it; 0 if none does */
    bool outlives;      /* its trip; ask tn_outlives_its_trip */
    bool chosen;        /* the pass is to move it */
} Buffer;

/* A function's frame on the stack. */
typedef struct {
    bool is_recursive;
    bool may_be_reentered; /* it may run code that Tenure cannot see, which may call it again */
    int64_t added; /* the most bytes that the pass has added to a chain of calls from here */
} Frame;

typedef struct {
    const PassRun *run;
    Arena *arena;
    Unit *unit;
    Body *body;
    const Flow *flow;
    const Roots *roots;
    Nesting nesting;
    Liveness live;
    Lists uses;  /* by root: times */
    Lists frees; /* by root: the indices of ops */
    Lists order; /* the roots in cycles of feeding, each after all that it feeds */
    Buffer *of_root;
    Indices allocations;    /* the roots that are all that their op does, in time order */
    uint32_t function;      /* in the call graph */
    Frame *frame;           /* NULL unless the placer grows frames */
    bool restores_stack;    /* likewise false */
    MustExecute must;       /* ask tn_buffers_must_execute */
    bool *is_measured;      /* by root; ask tn_buffer_is_measured */
    bool knows_trips;       /* `outlives` is filled in */
    struct LoopExit *exits; /* by header, once frees.c needs them */
    const char *outcome;    /* what a remark says of a buffer that is left alone */
} Buffers;

/* What a pass does with each function that it may change, callees first. */
typedef struct {
    const char *outcome;
    void (*prepare)(void *state, uint32_t function); /* before it is studied; or NULL */
    bool (*place)(void *state, Buffers *all);
    void *state;
    bool takes_slots;  /* stack slots count among the allocations */
    bool grows_frames; /* it makes or moves stack slots */
} Placer;

/* Starts the conventions from what each function really does, whatever its ABI promises. */
void tn_placement_start(Conventions *conventions, const PassRun *run);
bool tn_place_in_each_function(Conventions *conventions, const PassRun *run, Placer placer);

/* Both of those. */
bool tn_place(const PassRun *run, Placer placer);

static inline OpId buffer_op(const Buffers *all, uint32_t root)
{
    return root_op(all->roots, root);
}

static inline ValueId buffer_value(const Buffers *all, uint32_t root)
{
    return root_at(all->roots, root)->value;
}

static inline const Nest *buffer_nest(const Buffers *all, uint32_t root)
{
    return nest_at(&all->nesting, all->flow, root_at(all->roots, root)->time);
}

/* Whether it is on the stack already. */
bool tn_buffer_is_slot(const Buffers *all, uint32_t root);

Allocator tn_buffer_allocator(const Buffers *all, uint32_t root);

/* Whether the op only makes a view of its first operand. */
bool tn_is_bare_view(const Buffers *all, OpId op);

/* With --remarks, says why the buffer stays. Returns false. */
bool tn_buffer_stays(const Buffers *all, uint32_t root, const char *reason);

/* Whether the function alone decides how long the buffer lives. If not, says why. */
bool tn_buffer_is_local(const Buffers *all, uint32_t root);

/* Whether its op says nothing that a view or a stack slot would lose. If not, says why. */
bool tn_buffer_is_replaceable(const Buffers *all, uint32_t root);

/* Whether an affine map reads one of its sizes, which must then stay a valid symbol. */
bool tn_buffer_is_measured(Buffers *all, uint32_t root);

/* Whether its size is unknown, or so large that it must not be allocated where it was not. */
bool tn_allocation_may_fail(const Buffers *all, uint32_t root);

const MustExecute *tn_buffers_must_execute(Buffers *all);

/* frames.c */

typedef struct {
    CallGraph *calls;
    Frame *by_function;
    bool has_addresses; /* some function's address is taken */
} Frames;

Frames tn_frames_start(Arena *arena, CallGraph *calls);

/* Fills in the frames of one component of the call graph, once the pass is done with its callees.
 */
void tn_frames_enter(Frames *frames, IndexList component);

/* False, with nothing added, if some chain of calls would then have grown by more than the limit.
 */
bool tn_frame_grow(Frame *frame, int64_t bytes, int64_t limit);

/* lifetime.c */

enum { MOST_HOLDERS = 64 };

/* The allocation comes first. */
typedef struct {
    uint32_t at[MOST_HOLDERS], count;
    bool are_all; /* false if it has too many to follow */
} Holders;

Holders tn_holders(const Buffers *all, uint32_t root);

/* Whether the buffer may still be needed when its allocation runs again. */
bool tn_outlives_its_trip(Buffers *all, uint32_t root);

/* The times at which a buffer's contents may matter lie within these two. */
typedef struct {
    uint32_t first, last;
    uint32_t own_last; /* but for its other holders */
} Lifetime;

/* By root. */
const Lifetime *tn_lifetimes(Buffers *all);

/* frees.c: a free that may reach a buffer has to go when that buffer moves. */

/* Gives up each chosen buffer that shares a free with one that is not. Returns the frees that then
 * reach only chosen buffers. */
OpIds tn_settle_choice(Buffers *all);

/* Finds where the buffer dies, were it allocated at this time, with any views that come before it.
 * False if it cannot be named there. */
bool tn_find_deaths(Buffers *all, uint32_t root, uint32_t allocated, Indices *deaths);

/* For changes at times of the flow graph, which must still be true of the IR. */
Emitter tn_start_changes(const Buffers *all);

/* Puts a free at each death of each chosen buffer. `deaths` is by root. It comes before any op is
 * moved. */
void tn_free_at_deaths(Buffers *all, Emitter *emitter, const Indices *deaths);

/* Whether an allocation's attribute only chooses its pool or its alignment. */
bool tn_attr_is_understood(const Resource *resource, Text name);

#endif
