/* loads.h: the bytes that are alive at each step of a block, so that no rewrite raises a peak. */
#ifndef TENURE_PASS_REMOVE_LOADS_H
#define TENURE_PASS_REMOVE_LOADS_H

#include "base/vec.h"

/* A segment tree, in which a change or a question takes time logarithmic in the steps. */
typedef struct {
    uint32_t width; /* a power of two */
    int64_t *peaks; /* by node: its highest step, without what was added to a whole node above it */
} Loads;

/* Both ends are included, and a change with `from` after `to` is none. */
typedef struct {
    uint32_t from, to;
    int64_t bytes;
} LoadChange;
typedef VEC(LoadChange) LoadChanges;

/* A new tree takes its first loads in constant time each, and must then sum them. */
Loads tn_loads(Arena *arena, uint32_t step_count);
void tn_add_first_load(Loads *loads, LoadChange change);
void tn_sum_first_loads(Loads *loads);

void tn_change_load(Loads *loads, LoadChange change);

/* Makes the changes, unless the peak of the steps that they span would rise. A higher peak
 * elsewhere is no excuse, since a later rewrite may remove it. */
bool tn_try_load_changes(Loads *loads, LoadChanges changes);

/* Whether some step between two others has a higher load than the first. */
bool tn_load_rises_between(const Loads *loads, uint32_t after, uint32_t before);

static inline int64_t peak_load(const Loads *loads)
{
    return loads->peaks[1];
}

#endif
