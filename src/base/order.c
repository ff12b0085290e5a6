/* order.c: sorts and searches lists of indices. */
#include "base/order.h"

#include <stdlib.h>

static int lowest_first(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

void tn_sort_indices(Indices indices)
{
    if (indices.count > 1)
        qsort(indices.at, indices.count, sizeof *indices.at, lowest_first);
}

static int lowest_arc_first(const void *a, const void *b)
{
    const Arc *left = a, *right = b;
    return left->from != right->from ? lowest_first(&left->from, &right->from)
                                     : lowest_first(&left->to, &right->to);
}

void tn_sort_arcs(Arcs arcs)
{
    if (arcs.count > 1)
        qsort(arcs.at, arcs.count, sizeof *arcs.at, lowest_arc_first);
}

uint32_t tn_count_below(IndexList sorted, uint32_t limit)
{
    uint32_t count = 0;
    BISECT(count, sorted.count, i, sorted.at[i] < limit);
    return count;
}
