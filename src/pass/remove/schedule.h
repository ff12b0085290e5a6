/* schedule.h: one block as a row of steps, with the steps at which each memory is mentioned.
 *
 * Each op of the block is a step, with all that is inside it. So the ops of a block run in the
 * order of their steps, each once, and a temporary that the block makes lives from its first
 * mention to its last. Every rewrite reasons within one block:
 *
 *     step 0   %t = memref.alloc()
 *     step 1   linalg.transpose ins(%w) outs(%t)         %t: first 1, last 3, changed at 1
 *     step 2   call @log()                               outside memory: changed at 2
 *     step 3   linalg.matmul ins(%x, %t) outs(%y)
 *
 * A schedule serves one sweep of one kind of rewrite, from the first step to the last. A rewrite
 * keeps true only what the rest of its own sweep relies on. */
#ifndef TENURE_PASS_REMOVE_SCHEDULE_H
#define TENURE_PASS_REMOVE_SCHEDULE_H

#include "pass/remove/buffers.h"
#include "pass/remove/loads.h"

#define NO_STEP UINT32_MAX

typedef struct {
    Buffers *all;
    Unit *unit;
    Arena *arena;
    Arena *turn; /* It holds kernels, and what else is needed only for one turn of a sweep. */
    BlockId block;
    uint32_t id;
    OpIds steps;
    VEC(Buffer *) mentioned;
    Indices stops; /* the steps that may end the program, or never finish */
    Loads loads;
    ArenaMark turn_start;
    IndexMap replacements; /* from an op that was erased to the one that took its place */
    IndexMap windows;      /* from a view of a temporary to its counterpart */
    bool wants_another;    /* A rewrite had to wait for a fresh schedule. */
} Schedule;

Schedule tn_schedule(Arena *arena, Arena *turn, Buffers *all, BlockId block);

/* Moves the allocation and the free of each changed buffer to its first and last mentions. True
 * if it has moved a free. */
bool tn_settle_lives(Schedule *s);

/* The step that is or holds the op, or NO_STEP. */
uint32_t tn_step_of(const Schedule *s, OpId op);
void tn_set_step(Schedule *s, OpId op, uint32_t step);

/* The op of the block before which a value must stand to take the place of this one. */
OpId tn_first_user(const Schedule *s, ValueId value);

/* The op that now stands for a mention's, or none if that is gone. */
OpId tn_mentioning_op(const Schedule *s, const Mention *mention);
void tn_replace_op(Schedule *s, OpId old, OpId new);

/* False if the step is gone, or is no kernel. */
bool tn_kernel_at(Schedule *s, uint32_t step, Kernel *kernel);

/* The same, to start a turn of a sweep. What earlier turns have put in `turn` is then gone. */
bool tn_turn_to_kernel(Schedule *s, uint32_t step, Kernel *kernel);

/* In a parallel region, a barrier can change a buffer from outside it. */
Buffer *tn_memory_in_block(const Schedule *s, const Buffer *buffer);

/* Whether the buffer's memory may be written or freed after one step, and up to another. */
bool tn_may_change(const Schedule *s, const Buffer *buffer, uint32_t after, uint32_t until);

/* The place among a memory's mentions of the first that is at this step or later. */
uint32_t tn_first_mention(const Buffer *memory, uint32_t step);

static inline bool is_of_block(const Schedule *s, const Buffer *buffer)
{
    return EXISTS(buffer->whole) && SAME(value_block(s->unit, buffer->whole), s->block);
}

/* Whether all of its life is in the schedule. */
static inline bool is_local(const Schedule *s, const Buffer *buffer)
{
    return is_temporary(buffer) && is_of_block(s, buffer) && !buffer->outlives_block;
}

static inline bool is_removable(const Schedule *s, const Buffer *buffer)
{
    return is_local(s, buffer) && buffer->is_allocation;
}

/* The change to the load if a buffer is to be alive from one step to another as well. */
void tn_plan_longer_life(Schedule *s, LoadChanges *changes, const Buffer *buffer, uint32_t from,
                         uint32_t to);
void tn_lengthen_life(Schedule *s, Buffer *buffer, uint32_t from, uint32_t to);

static inline LoadChange removal_of(const Buffer *buffer)
{
    return (LoadChange){buffer->first, buffer->last, -buffer->bytes};
}

/* Counts a rewrite. False if it is not to be carried out, since the pass only looks. */
bool tn_begin_rewrite(Schedule *s);

/* Erases what is left of a temporary that nothing accesses: its free, its views and itself. */
void tn_erase_buffer(Schedule *s, Buffer *buffer);
void tn_erase_unused_views(Schedule *s, const Buffer *buffer);

/* motion.c */

/* Whether the value comes before an op of the block, or the ops that make it can be moved there. */
bool tn_can_hoist(const Schedule *s, ValueId value, OpId anchor);
void tn_hoist(Schedule *s, ValueId value, OpId anchor);

#endif
