/* order.h: the larger and the smaller of two numbers, and lists of indices in ascending order. */
#ifndef TENURE_BASE_ORDER_H
#define TENURE_BASE_ORDER_H

#include "base/vec.h"

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t min_i64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

void tn_sort_indices(Indices indices);

/* How many numbers of an ascending list are below the limit. */
uint32_t tn_count_below(IndexList sorted, uint32_t limit);

#endif
