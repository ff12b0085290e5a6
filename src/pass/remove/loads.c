/* loads.c: node 1 of the tree spans all steps, and node n has the halves 2n and 2n + 1. */
#include "pass/remove/loads.h"

#include "base/order.h"

Loads tn_loads(Arena *arena, uint32_t step_count)
{
    uint32_t width = 1;
    while (width < step_count)
        width *= 2;
    return (Loads){width, ARENA_ARRAY(arena, int64_t, 2 * (size_t)width)};
}

static int64_t higher_half(const Loads *loads, uint32_t node)
{
    return max_i64(loads->peaks[2 * (size_t)node], loads->peaks[2 * (size_t)node + 1]);
}

/* What has been added to all the steps of an inner node at once. */
static int64_t added_to(const Loads *loads, uint32_t node)
{
    return loads->peaks[node] - higher_half(loads, node);
}

static void add(Loads *loads, uint32_t node, uint32_t first, uint32_t width, LoadChange change)
{
    if (change.to < first || change.from >= first + width)
        return;
    if (change.from <= first && first + width - 1 <= change.to) {
        loads->peaks[node] += change.bytes;
        return;
    }
    uint32_t left = 2 * node;
    int64_t added = added_to(loads, node);
    add(loads, left, first, width / 2, change);
    add(loads, left + 1, first + width / 2, width / 2, change);
    loads->peaks[node] = added + higher_half(loads, node);
}

static int64_t peak_within(const Loads *loads, uint32_t node, uint32_t first, uint32_t width,
                           LoadChange span)
{
    if (span.to < first || span.from >= first + width)
        return INT64_MIN;
    if (span.from <= first && first + width - 1 <= span.to)
        return loads->peaks[node];
    return added_to(loads, node) +
           max_i64(peak_within(loads, 2 * node, first, width / 2, span),
                   peak_within(loads, 2 * node + 1, first + width / 2, width / 2, span));
}

/* No machine has this much, and the sum of a block's buffers then cannot overflow. */
static const int64_t HEAVIEST = (int64_t)1 << 34;

static int64_t bounded(int64_t bytes)
{
    return max_i64(-HEAVIEST, min_i64(bytes, HEAVIEST));
}

/* Until they are summed, the leaves hold the change from one step to the next. */
void tn_add_first_load(Loads *loads, LoadChange change)
{
    int64_t *leaves = loads->peaks + loads->width;
    if (change.from > change.to)
        return;
    leaves[change.from] += bounded(change.bytes);
    if (change.to + 1 < loads->width)
        leaves[change.to + 1] -= bounded(change.bytes);
}

void tn_sum_first_loads(Loads *loads)
{
    for (uint32_t leaf = loads->width + 1; leaf < 2 * loads->width; leaf++)
        loads->peaks[leaf] += loads->peaks[leaf - 1];
    for (uint32_t node = loads->width; node-- > 1;)
        loads->peaks[node] = higher_half(loads, node);
}

void tn_change_load(Loads *loads, LoadChange change)
{
    change.bytes = bounded(change.bytes);
    if (change.from <= change.to && change.bytes)
        add(loads, 1, 0, loads->width, change);
}

bool tn_try_load_changes(Loads *loads, LoadChanges changes)
{
    LoadChange span = {.from = UINT32_MAX};
    VEC_EACH(const LoadChange, change, changes) {
        if (change->from > change->to)
            continue;
        span.from = change->from < span.from ? change->from : span.from;
        span.to = max_u32(span.to, change->to);
    }
    if (span.from > span.to)
        return true;
    int64_t before = peak_within(loads, 1, 0, loads->width, span);
    VEC_EACH(const LoadChange, change, changes)
        tn_change_load(loads, *change);
    if (peak_within(loads, 1, 0, loads->width, span) <= before)
        return true;
    VEC_EACH(const LoadChange, change, changes)
        tn_change_load(loads, (LoadChange){change->from, change->to, -change->bytes});
    return false;
}

bool tn_load_rises_between(const Loads *loads, uint32_t after, uint32_t before)
{
    return after + 1 < before &&
           peak_within(loads, 1, 0, loads->width, (LoadChange){after + 1, before - 1, 0}) >
               peak_within(loads, 1, 0, loads->width, (LoadChange){after, after, 0});
}
