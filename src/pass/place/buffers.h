/* buffers.h: the allocations of one function that a placement pass may move, beside its model. */
#ifndef TENURE_PASS_PLACE_BUFFERS_H
#define TENURE_PASS_PLACE_BUFFERS_H

#include "analysis/must_execute.h"
#include "memory/lifetime.h"
#include "memory/size.h"
#include "pass/build_memory.h"
#include "pass/dead_ops.h"
#include "pass/function_pass.h"
#include "pass/ssa/emit.h"

/* Memory that is never written costs only addresses, and any host has this many to spare. */
enum { LARGEST_SPECULATIVE_ALLOCATION = 64 << 20 };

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
    Model *model;
    const Flow *flow;
    const Roots *roots;
    Nesting nesting;
    Liveness live;
    Lists uses;              /* by root: times */
    Lists frees;             /* by root: the indices of ops */
    const RootStart *starts; /* by root */
    bool *chosen;            /* By root: the pass is to move it. */
    Indices allocations;     /* the roots that are all that their op does, in time order */
    uint32_t function;       /* in the call graph */
    Frame *frame;            /* NULL unless the placer needs frames */
    bool restores_stack;     /* likewise false */
    bool fills_containers;   /* It, or a callee, may put buffers in its containers. */
    MustExecute must;        /* ask tn_buffers_must_execute */
    bool *is_measured;       /* by root; ask tn_buffer_is_measured */
    uint32_t *last_stops;    /* by time, once motion.c needs them */
    struct LoopExit *exits;  /* by header, once frees.c needs them */
    const char *outcome;     /* what a remark says of a buffer that is left alone */
} Buffers;

/* What a pass does with each function that it may change, callees first. */
typedef struct {
    const char *outcome;
    void (*prepare)(void *state, const Visit *visit); /* before it is studied; or NULL */
    bool (*place)(void *state, Buffers *all);
    void *state;
    bool takes_slots;   /* stack slots count among the allocations */
    bool needs_frames;  /* it reads or grows each function's frame */
    bool measures;      /* it also wants a function that has new buffers, but none to move */
    bool visits_all;    /* it wants even one that has no buffers */
    bool may_speculate; /* it moves allocations that could fail */

    /* False only for an allocation that it would leave alone; or NULL. */
    bool (*wants)(const PassRun *run, const Unit *u, OpId allocation);
} Placer;

/* A placement pass starts with the first of these, and visits with the second. */
Start tn_start_placing(const PassRun *run, Program *program, Placer placer);
bool tn_place(const Visit *visit);
void *tn_placer_state(void *placing);

static inline OpId buffer_op(const Buffers *all, uint32_t root)
{
    return root_op(all->roots, root);
}

static inline const Attr *buffer_alignment_attr(const Buffers *all, uint32_t root)
{
    return tn_op_attr_named(all->unit, buffer_op(all, root), "alignment");
}

/* Whether no other allocation could keep the alignment that its op asks for. A user's op may carry
 * one that its definition does not list, or check. */
static inline bool buffer_has_odd_alignment(const Buffers *all, uint32_t root)
{
    const Attr *own = buffer_alignment_attr(all, root);
    int64_t kept = root_alignment(root_at(all->roots, root));
    return own && (!attr_is(own, ATTR_INTEGER) || own->number > kept ||
                   (own->number > 0 && own->number & (own->number - 1)));
}

static inline ValueId buffer_value(const Buffers *all, uint32_t root)
{
    return root_at(all->roots, root)->value;
}

static inline const Nest *buffer_nest(const Buffers *all, uint32_t root)
{
    return nest_at(&all->nesting, all->flow, root_at(all->roots, root)->time);
}

static inline const Nest *nest_of(const Buffers *all, uint32_t time)
{
    return nest_at(&all->nesting, all->flow, time);
}

static inline uint32_t time_before(const Buffers *all, OpId op)
{
    return all->flow->op_times[op.index] - 1;
}

static inline uint32_t buffer_time(const Buffers *all, uint32_t root)
{
    return root_at(all->roots, root)->time;
}

static inline const Type *buffer_type(const Buffers *all, uint32_t root)
{
    return value_type(all->unit, buffer_value(all, root));
}

/* DYNAMIC unless each of its dimensions is the same on every run. */
int64_t tn_buffer_bytes(const Buffers *all, uint32_t root);

/* Whether it is on the stack already. */
bool tn_buffer_is_slot(const Buffers *all, uint32_t root);
bool tn_op_is_slot(const Unit *u, OpId allocation);

Allocator tn_buffer_allocator(const Buffers *all, uint32_t root);

/* With --remarks, says why the buffer stays. Returns false. */
bool tn_buffer_stays(const Buffers *all, uint32_t root, const char *reason);

/* Whether the function alone decides how long the buffer lives. If not, says why. */
bool tn_buffer_is_local(const Buffers *all, uint32_t root);

/* Whether it is a container that may get buffers which deallocation is to free. */
static inline bool buffer_may_own_elements(const Buffers *all, uint32_t root)
{
    return all->fills_containers && type_is_container(buffer_type(all, root));
}

/* Whether it is no such container in a loop, whose elements would outlast their iteration if it
 * did. If it is one, says so. */
bool tn_buffer_may_outlast_loop(const Buffers *all, uint32_t root);

/* Whether its op says nothing that a view or a stack slot would lose. If not, says why. */
bool tn_buffer_is_replaceable(const Buffers *all, uint32_t root);

/* Whether an affine map reads one of its sizes, which must then stay a valid symbol. */
bool tn_buffer_is_measured(Buffers *all, uint32_t root);

/* Whether some operand of its op is no constant. */
bool tn_has_dynamic_size(const Buffers *all, uint32_t root);

/* Whether its size is unknown, or so large that it must not be allocated where it was not. */
bool tn_allocation_may_fail(const Buffers *all, uint32_t root);

const MustExecute *tn_buffers_must_execute(Buffers *all);

/* frames.c */

typedef struct {
    Frame *by_function;
    bool *is_entered;   /* By function: whether its frame is filled in. */
    bool has_addresses; /* some function's address is taken */
} Frames;

Frames tn_frames_start(Arena *arena, CallGraph *calls);

/* Ask for each function, callees first, once the pass is done with those. */
Frame *tn_frame_of(Frames *frames, const Visit *visit);

/* False, with nothing added, if some chain of calls would then have grown by more than the limit.
 */
bool tn_frame_grow(Frame *frame, int64_t bytes, int64_t limit);

/* frees.c: a free that may reach a buffer has to go when that buffer moves. */

/* Gives up each chosen buffer that shares a free with one that is not. Returns the frees that then
 * reach only chosen buffers. */
OpIds tn_settle_choice(Buffers *all);

/* Adds the times at which the buffer's holders are defined or used, were it allocated at this time.
 * False if it could not be named at some of them, or has too many holders to tell. */
bool tn_add_times_held(const Buffers *all, uint32_t root, uint32_t allocated, Indices *times);

/* Finds where a buffer dies that is held at such times. False if some such place has no room. */
bool tn_find_deaths_after(Buffers *all, uint32_t allocated, Indices times, Indices *deaths);

/* Finds where the buffer dies, were it allocated at this time, with any views that come before it.
 * False, with a remark, if it cannot be named there or its range is too long to follow. */
bool tn_find_deaths(Buffers *all, uint32_t root, uint32_t allocated, const char *if_unnamed,
                    Indices *deaths);

/* For changes at times of the flow graph, which must still be true of the IR. */
Emitter tn_start_changes(const Buffers *all);

/* Puts a free at each death of each chosen buffer. `deaths` is by root. It comes before any op is
 * moved. */
void tn_free_at_deaths(Buffers *all, Emitter *emitter, const Indices *deaths);

#endif
