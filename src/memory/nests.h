/* nests.h: what kernel.c and nests.c share. */
#ifndef TENURE_MEMORY_NESTS_H
#define TENURE_MEMORY_NESTS_H

#include "memory/kernel.h"

/* Fills in all but `is_one_to_one` and the subscripts of dimensions of size 1. */
bool tn_nest_of(Arena *arena, Model *model, OpId op, Kernel *kernel);

/* The loop whose counter the value is, or NO_NODE. */
static inline uint32_t nest_counter(const Kernel *kernel, ValueId value)
{
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++)
        if (SAME(value, kernel->counters[loop]))
            return loop;
    return NO_NODE;
}

/* Whether the block has at most MAX_KERNEL_OPS ops. It looks at no more than that. */
static inline bool block_is_short(const Unit *u, BlockId block)
{
    uint32_t count = 0;
    FOR_EACH_OP(op, u, block)
        if (++count > MAX_KERNEL_OPS)
            return false;
    return true;
}

#endif
