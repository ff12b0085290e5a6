/* slab.c: cuts buffers into rectangles at their gaps, and finds fixed buffers that overlap, in
 * O(n log n). */
#include "pack/shape.h"

static void add_slab(Arena *arena, Slabs *slabs, tn_gap area, uint32_t owner)
{
    if (area.lower == area.upper || area.window_lower == area.window_upper)
        return;
    VEC_PUSH(arena, slabs->items,
             (PackItem){area.lower, area.upper, area.window_upper - area.window_lower, 1,
                        area.window_lower});
    VEC_PUSH(arena, slabs->owners, owner);
}

void tn_pack_cut(Arena *arena, Slabs *slabs, const PackItem *item,
                 const PackConstraints *constraints, uint32_t owner)
{
    int64_t time = item->lower;
    for (size_t i = 0; i < constraints->gap_count; i++) {
        tn_gap gap = constraints->gaps[i];
        add_slab(arena, slabs, (tn_gap){time, gap.lower, 0, item->size}, owner);
        add_slab(arena, slabs, gap, owner);
        time = gap.upper;
    }
    add_slab(arena, slabs, (tn_gap){time, item->upper, 0, item->size}, owner);
}

/* A set of slabs, each with a number, that can count those below a limit: a Fenwick tree. */
typedef struct {
    SortKey *keys; /* the numbers of all slabs, in order */
    uint32_t *ranks, count;
    int32_t *sums;
} Tally;

static Tally tally_edges(Arena *arena, PackItems slabs, bool of_tops)
{
    uint32_t count = slabs.count;
    Tally tally = {ARENA_ARRAY(arena, SortKey, count), ARENA_ARRAY(arena, uint32_t, count), count,
                   ARENA_ARRAY(arena, int32_t, count + 1)};
    for (uint32_t i = 0; i < count; i++)
        tally.keys[i] = (SortKey){slabs.at[i].offset + (of_tops ? slabs.at[i].size : 0), 0, i};
    tn_pack_sort(tally.keys, count);
    for (uint32_t i = 0; i < count; i++)
        tally.ranks[tally.keys[i].index] = i;
    return tally;
}

static void tally_add(const Tally *tally, uint32_t slab, int32_t change)
{
    for (uint32_t at = tally->ranks[slab] + 1; at <= tally->count; at += at & -at)
        tally->sums[at] += change;
}

static int32_t tally_below(const Tally *tally, int64_t limit)
{
    uint32_t at = 0;
    BISECT(at, tally->count, middle, tally->keys[middle].major < limit)
    int32_t sum = 0;
    for (; at > 0; at -= at & -at)
        sum += tally->sums[at];
    return sum;
}

/* The slab must overlap some other at its first moment. */
static tn_pack_conflict conflict_of(Slabs slabs, uint32_t slab)
{
    const PackItem *a = &slabs.items.at[slab], *b = slabs.items.at;
    while (b == a || b->lower > a->lower || b->upper <= a->lower ||
           b->offset >= a->offset + a->size || a->offset >= b->offset + b->size)
        b++;
    uint32_t one = slabs.owners.at[slab], other = slabs.owners.at[b - slabs.items.at];
    return (tn_pack_conflict){true, one < other ? one : other, max_u32(one, other), a->lower};
}

/* A slab overlaps one that is alive if more of those start below its top than end below it. */
static tn_pack_conflict first_overlap(Arena *arena, Slabs slabs)
{
    uint32_t count = slabs.items.count;
    SortKey *events = ARENA_ARRAY(arena, SortKey, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        events[i] = (SortKey){slabs.items.at[i].lower, 1, i};
        events[count + i] = (SortKey){slabs.items.at[i].upper, -1, i};
    }
    tn_pack_sort(events, 2 * count);
    Tally bottoms = tally_edges(arena, slabs.items, false);
    Tally tops = tally_edges(arena, slabs.items, true);
    for (uint32_t i = 0; i < 2 * count; i++) {
        SortKey event = events[i];
        const PackItem *slab = &slabs.items.at[event.index];
        if (event.minor > 0 &&
            tally_below(&bottoms, slab->offset + slab->size) > tally_below(&tops, slab->offset + 1))
            return conflict_of(slabs, event.index);
        tally_add(&bottoms, event.index, (int32_t)event.minor);
        tally_add(&tops, event.index, (int32_t)event.minor);
    }
    return (tn_pack_conflict){0};
}

tn_pack_conflict tn_pack_find_conflict(Arena *scratch, PackItems items,
                                       const PackConstraints *constraints)
{
    ArenaMark mark = arena_mark(scratch);
    Slabs slabs = {0};
    for (uint32_t i = 0; i < items.count; i++)
        if (constraints[i].is_fixed)
            tn_pack_cut(scratch, &slabs, &items.at[i], &constraints[i], i);
    for (uint32_t i = 0; i < slabs.items.count; i++)
        slabs.items.at[i].offset += items.at[slabs.owners.at[i]].offset;
    tn_pack_conflict conflict = first_overlap(scratch, slabs);
    tn_arena_release(scratch, mark);
    return conflict;
}
