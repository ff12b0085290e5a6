/* pack.c: packs each part of a problem with greedy methods, and then searches for lower packings of
 * those parts that are still too high.
 *
 * A buffer is a rectangle: its lifetime is its width, which is fixed, and its size is its height.
 * The packer may only slide it up or down. Three buffers of 4 bytes, alive over [0, 2), [1, 3) and
 * [2, 4), need 8 bytes, since the first and the last can share an offset:
 *
 *     offset 4      BBBB
 *     offset 0    AAAACCCC
 *
 * No packing is lower than the *load*, the most bytes alive at once, and the least height is
 * NP-hard to find. So each part always holds a valid packing, and a method replaces it only by a
 * lower one. That is why the work can stop whenever its effort is spent. */
#include "pack/shape.h"

/* First fit is left out where pieces have more neighbours than this on average. */
enum { MOST_PAIRS_PER_PIECE = 32 };

enum { STEPS_PER_REPORT = 100 * 1000 * 1000 };

static void pack_greedily(Arena *arena, Part *part, int64_t enough)
{
    static const struct {
        bool is_first_fit;
        PieceOrder order;
    } methods[] = {
        {true, LARGEST_FIRST},  {false, LONGEST_FIRST}, {false, BULKIEST_FIRST},
        {true, BULKIEST_FIRST}, {true, EARLIEST_FIRST}, {false, LARGEST_FIRST},
    };
    bool is_sparse = part->pairs <= (uint64_t)part->count * MOST_PAIRS_PER_PIECE;
    for (size_t i = 0; i < COUNT_OF(methods) && part->height > enough; i++) {
        if (methods[i].is_first_fit && !is_sparse)
            continue;
        ArenaMark mark = arena_mark(arena);
        const uint32_t *order = tn_pack_order(arena, part, methods[i].order);
        if (methods[i].is_first_fit)
            tn_pack_first_fit(arena, part, order);
        else
            tn_pack_skyline(arena, part, order);
        tn_arena_release(arena, mark);
    }
    if (part->shapes)
        tn_shapes_settle(arena, part->shapes, enough);
}

typedef struct {
    Part *part;
    Search *search; /* made when first wanted, as is the next */
    ShapeSearch *shape_search;
    int64_t solid_lead; /* how many more steps the first has taken than the second */
} HighPart;

typedef struct {
    Arena *arena;
    PackGoal goal;
    VEC(HighPart) parts;
    int64_t effort; /* what is left */
    int64_t height, bound;
    int64_t reachable; /* the search finds nothing lower; at least the bound */
    int64_t reported;  /* the steps taken at the last report of progress */
} Work;

static void report_progress(Work *work)
{
    int64_t steps = work->goal.effort - work->effort;
    if (!work->goal.progress || steps - work->reported < STEPS_PER_REPORT)
        return;
    work->reported = steps;
    work->goal.progress(work->goal.user, steps, work->height);
}

static SearchResult attempt_solid(Work *work, HighPart *high, int64_t target)
{
    if (!high->search)
        high->search = tn_search(work->arena, high->part);
    return tn_search_attempt(high->search, target, &work->effort);
}

/* The search that ignores gaps is the stronger, so it gets half of the steps while it may succeed.
 */
static SearchResult attempt_shaped(Work *work, HighPart *high, int64_t target)
{
    Shapes *shapes = high->part->shapes;
    int64_t effort = work->effort;
    if (!shapes->has_fixed && target >= shapes->solid_bound && high->solid_lead <= 0) {
        SearchResult result = attempt_solid(work, high, target);
        high->solid_lead += effort - work->effort;
        if (result == SEARCH_CANNOT_FIT)
            shapes->solid_bound = target + 1;
        return result == SEARCH_FITS ? SEARCH_FITS : SEARCH_GAVE_UP;
    }
    if (!high->shape_search)
        high->shape_search = tn_shape_search(work->arena, shapes);
    SearchResult result = tn_shape_search_attempt(high->shape_search, target, &work->effort);
    high->solid_lead -= effort - work->effort;
    return result;
}

/* Makes one attempt on each part that is above the target, until one fails. */
static SearchResult try_target(Work *work, int64_t target)
{
    SearchResult result = SEARCH_FITS;
    int64_t height = 0;
    VEC_EACH(HighPart, high, work->parts) {
        if (result == SEARCH_FITS && high->part->height > target) {
            result = high->part->shapes ? attempt_shaped(work, high, target)
                                        : attempt_solid(work, high, target);
            report_progress(work);
        }
        height = max_i64(height, high->part->height);
    }
    work->effort -= work->parts.count;
    work->height = height;
    if (result == SEARCH_CANNOT_FIT)
        work->bound = target + 1;
    if (result == SEARCH_CANNOT_FIT || result == SEARCH_EXHAUSTED)
        work->reachable = target + 1;
    return result;
}

static void search_within_capacity(Work *work)
{
    int64_t capacity = work->goal.capacity;
    while (work->effort > 0 && work->reachable <= capacity && capacity < work->height)
        try_target(work, capacity);
}

/* A tight target is often the easier one, since mistakes show sooner, so the targets take turns.
 * A part that is small enough for proofs is asked next whether it can be any lower at all. */
static void search_for_least(Work *work, int64_t enough)
{
    static const int64_t eighths[] = {0, 4, 7};
    bool proved = false;
    for (size_t attempt = 0; work->effort > 0; attempt++) {
        int64_t low = max_i64(enough, work->reachable), gap = work->height - low;
        if (gap <= 0)
            return;
        int64_t target = low + (proved ? gap - 1 : gap / 8 * eighths[attempt % COUNT_OF(eighths)]);
        try_target(work, target);
        proved = work->reachable > target;
    }
}

/* Returns a bound, which it may have raised. */
static int64_t search_parts(Arena *arena, Parts parts, PackGoal goal, int64_t bound)
{
    int64_t enough = max_i64(bound, goal.capacity);
    VEC_EACH(Part, part, parts)
        if (!tn_search_is_affordable(part, goal.effort) || (part->shapes && !part->shapes->start))
            enough = max_i64(enough, part->height);

    Work work = {
        .arena = arena, .goal = goal, .effort = goal.effort, .bound = bound, .reachable = bound};
    VEC_EACH(Part, part, parts) {
        if (part->height > enough) {
            VEC_PUSH(arena, work.parts, (HighPart){.part = part});
            work.height = max_i64(work.height, part->height);
        }
    }
    if (goal.capacity == 0)
        search_for_least(&work, enough);
    else if (goal.capacity == enough)
        search_within_capacity(&work);
    return work.bound;
}

/* The load, without the bytes that gaps leave free. */
static Packing measure_slabs(Arena *arena, PackItems items, const PackConstraints *constraints)
{
    ArenaMark mark = arena_mark(arena);
    Slabs slabs = {0};
    for (uint32_t i = 0; i < items.count; i++)
        tn_pack_cut(arena, &slabs, &items.at[i], &constraints[i], i);
    Packing packing = {0};
    tn_pack_split(arena, slabs.items, &packing);
    tn_arena_release(arena, mark);
    return packing;
}

Packing tn_pack(Arena *scratch, PackItems items, PackGoal goal)
{
    return tn_pack_constrained(scratch, items, NULL, goal);
}

Packing tn_pack_constrained(Arena *scratch, PackItems items, const PackConstraints *constraints,
                            PackGoal goal)
{
    ArenaMark mark = arena_mark(scratch);
    Packing packing = {0};
    Parts parts = tn_pack_split(scratch, items, &packing);
    if (constraints)
        packing = measure_slabs(scratch, items, constraints);
    packing.bound = packing.load;
    for (uint32_t i = 0; i < items.count; i++) {
        if (!constraints || !constraints[i].is_fixed)
            items.at[i].offset = 0;
        packing.bound = max_i64(packing.bound, items.at[i].offset + items.at[i].size);
    }
    VEC_EACH(Part, part, parts) {
        part->shapes = constraints ? tn_shapes(scratch, part, items, constraints) : NULL;
        if (!part->shapes || !part->shapes->has_gaps)
            packing.bound = max_i64(packing.bound, part->bound);
    }

    int64_t enough = min_i64(max_i64(packing.bound, goal.capacity), TN_PACK_MAX_BYTES);
    VEC_EACH(Part, part, parts)
        pack_greedily(scratch, part, enough);
    packing.bound = search_parts(scratch, parts, goal, packing.bound);
    VEC_EACH(PackItem, item, items)
        packing.height = max_i64(packing.height, item->offset + item->size);
    tn_arena_release(scratch, mark);
    return packing;
}
