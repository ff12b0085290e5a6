/* order.h: the larger and the smaller of two numbers, and lists of indices in ascending order. */
#ifndef TENURE_BASE_ORDER_H
#define TENURE_BASE_ORDER_H

#include "base/graph.h"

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

/* A binary search, which raises the variable `low` to the first place below `high` at which
 * `is_early` fails, or else to `high`. That expression tests the place `middle`. */
#define BISECT(low, high, middle, is_early)                       \
    for (uint32_t middle##_end = (high); (low) < middle##_end;) { \
        uint32_t middle = (low) + (middle##_end - (low)) / 2;     \
        if (is_early)                                             \
            (low) = (middle) + 1;                                 \
        else                                                      \
            middle##_end = (middle);                              \
    }

void tn_sort_indices(Indices indices);

/* Orders arcs by their sources, and then by their targets. */
void tn_sort_arcs(Arcs arcs);

/* How many numbers of an ascending list are below the limit. */
uint32_t tn_count_below(IndexList sorted, uint32_t limit);

#endif
