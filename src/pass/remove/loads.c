/* loads.c: node 1 of the tree spans all steps, and node n has the halves 2n and 2n + 1. */
#include "pass/remove/loads.h"

#include "base/order.h"

Loads tn_loads(Arena *arena, uint32_t step_count)
{
    uint32_t width = 1;
    while (width < step_count)
        width *= 2;
    return (Loads){width, ARENA_ARRAY(arena, int64_t, 2 * (size_t)width),
                   ARENA_ARRAY(arena, int64_t, 2 * (size_t)width)};
}

static void add(Loads *loads, uint32_t node, uint32_t first, uint32_t width, LoadChange change)
{
    if (change.to < first || change.from >= first + width)
        return;
    if (change.from <= first && first + width - 1 <= change.to) {
        loads->added[node] += change.bytes;
        loads->peaks[node] += change.bytes;
        return;
    }
    uint32_t left = 2 * node;
    add(loads, left, first, width / 2, change);
    add(loads, left + 1, first + width / 2, width / 2, change);
    loads->peaks[node] = loads->added[node] + max_i64(loads->peaks[left], loads->peaks[left + 1]);
}

static int64_t peak_within(const Loads *loads, uint32_t node, uint32_t first, uint32_t width,
                           LoadChange span)
{
    if (span.to < first || span.from >= first + width)
        return INT64_MIN;
    if (span.from <= first && first + width - 1 <= span.to)
        return loads->peaks[node];
    return loads->added[node] +
           max_i64(peak_within(loads, 2 * node, first, width / 2, span),
                   peak_within(loads, 2 * node + 1, first + width / 2, width / 2, span));
}

/* No machine has this much, and the sum of a block's buffers then cannot overflow. */
static const int64_t HEAVIEST = (int64_t)1 << 34;

void tn_change_load(Loads *loads, LoadChange change)
{
    change.bytes = max_i64(-HEAVIEST, min_i64(change.bytes, HEAVIEST));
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
