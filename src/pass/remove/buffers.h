/* buffers.h: a function's buffers as the rewrites see them. It starts from the model, and stays
 * true while they edit the function, since each new view or allocation is added as it is made.
 *
 * Buffers that may overlap share one *memory*. A *temporary* is a buffer with a memory of its own:
 * every access to it goes through a view of its one value, and so can be found and redirected. */
#ifndef TENURE_PASS_REMOVE_BUFFERS_H
#define TENURE_PASS_REMOVE_BUFFERS_H

#include "memory/kernel.h"
#include "pass/build_memory.h"
#include "pass/pass.h"

/* A dimension that is known only at run time is weighed as if it were this. */
enum { USUAL_EXTENT = 128 };

typedef struct {
    uint32_t step;
    ModRef mod_ref; /* 0 if the op only has the buffer as an operand */
    OpId op;        /* It is the step's op, or lies inside it. */
} Mention;

/* A rewrite has added accesses to a view, up to this step. */
typedef struct {
    uint32_t to;
    ValueId view;
} AddedAccesses;

typedef struct Buffer {
    struct Buffer *memory;      /* The buffer that stands for its memory; itself for a temporary. */
    struct Buffer *merged_into; /* It has become that one, or a view of it. */
    ValueId whole;
    bool is_allocation; /* A plain allocation makes it, which a rewrite may move, copy or erase. */
    bool is_on_stack;
    bool is_borrowed; /* It is an argument, which the function may not free. */
    bool may_be_returned;
    bool is_taken;       /* It is an argument, but is now owned in the place of an allocation. */
    bool is_write_only;  /* It may be an argument that no added access may read. */
    bool is_shared;      /* Within a parallel region, other threads may access it. */
    bool is_needed;      /* Its contents matter after its block, or it has a free that must stay. */
    bool is_changed;     /* Its life has changed, so its allocation and its free are to follow. */
    bool outlives_block; /* as the block at hand sees it */
    int64_t bytes, alignment;
    const char *obstacle; /* why it stayed */

    /* The rest is about the block at hand; see schedule.h. A memory has the first three. */
    VEC(Mention) mentions;
    Indices changes; /* the steps that may write or free it */
    VEC(AddedAccesses) added;
    uint32_t schedule, first, last;
    OpId free;
} Buffer;

/* What all the callers of a function guarantee for one argument. */
typedef struct {
    bool is_distinct; /* Nothing else that the function can reach overlaps it. */
    bool is_given_up; /* The caller needs its contents no more. */
    bool may_be_returned;
    bool may_be_read;
    int64_t alignment;
} Guarantee;

typedef struct {
    const PassRun *run;
    Arena *arena;
    Model *model;
    Unit *unit;
    Buffer *outside, *constants;
    VEC(Buffer *) of_value;
    VEC(Buffer *) allocations;
    const int64_t *callee_peaks; /* by function */
    IndexMap op_peaks; /* from an op to its regions' peak, as a place in `peaks` plus one */
    Ints peaks;
    VEC(Arc) places; /* by op: from the last schedule that had it, to its step there */
    uint32_t schedule_count;
    bool minds_alignment; /* Some op of the module may rely on more than its element's alignment. */
    bool module_has_frees;
    bool serves_write_only; /* A caller may pass on an argument that it has promised not to read. */
    bool has_structured_ops;
    bool only_looks; /* A rewrite is to count itself, and change nothing. */
    uint32_t rewrites;
} Buffers;

/* `guarantees` has one for each argument, or is NULL. */
void tn_find_buffers(Buffers *all, const Guarantee *guarantees);

bool tn_argument_promises(const Unit *body, uint32_t place, const char *attribute);

/* NULL for a value that is no memref. */
Buffer *tn_buffer_of(Buffers *all, ValueId value);

/* A temporary for a new allocation, which is otherwise like `model`. */
Buffer *tn_add_buffer(Buffers *all, const Buffer *model, ValueId whole);
void tn_set_buffer(Buffers *all, ValueId value, Buffer *buffer);

bool tn_op_has_buffer(Buffers *all, OpId op, const Buffer *buffer);

/* The value that this one is a view of, or none. The op does nothing but make the view. */
ValueId tn_viewed_value(const Unit *u, OpId op);
ValueId tn_strip_casts(const Unit *u, ValueId value);

static inline bool is_plain_free(const Unit *u, OpId op)
{
    return op_operand_count(u, op) == 1 && !op_extra(u, op)->discardable &&
           text_equal(op_def(u, op)->name, heap_resource(u->ctx)->free);
}

static inline bool is_temporary(const Buffer *buffer)
{
    return buffer->memory == buffer && EXISTS(buffer->whole);
}

static inline OpId allocation_of(const Buffers *all, const Buffer *buffer)
{
    return value_defining_op(all->unit, buffer->whole);
}

static inline const Type *whole_type(const Buffers *all, const Buffer *buffer)
{
    return value_type(all->unit, buffer->whole);
}

/* Notes why a buffer stays, for --remarks. Returns false. */
static inline bool stays(Buffer *buffer, const char *obstacle)
{
    buffer->obstacle = obstacle;
    return false;
}

#endif
