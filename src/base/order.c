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

uint32_t tn_count_below(IndexList sorted, uint32_t limit)
{
    uint32_t low = 0, high = sorted.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sorted.at[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
