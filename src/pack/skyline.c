/* skyline.c: builds a packing from the bottom up. The lowest ledge of the skyline gets the best
 * piece whose lifetime lies within it, or else is filled up to its lower neighbour (Burke, Kendall
 * and Whitwell, 2004). The cost is near O(n log n), however many pieces are alive together.
 *
 * Nothing changes beside a valley, a ledge below both its neighbours, until it is built on. So the
 * valleys may be taken in any order, with the same result. Taking the leftmost needs no queue.
 *
 * Each layer of the packing touches all of the tree, so a large one waits on memory. The steps ask
 * early for what they will read, which lets those waits overlap. */
#include "pack/part.h"

#define NO_RANK UINT32_MAX

/* Each leaf of the tree holds this many pieces, which keeps the tree small enough for the cache. */
enum { LEAF_SIZE = 16 };

enum { CACHE_LINE = 64 };

typedef struct {
    uint32_t rank; /* its place in the order, or NO_RANK once it is placed */
    uint32_t first, end;
} Entry;

/* The unplaced pieces under a node of a binary tree. Those with like lifetimes are neighbours. */
typedef struct {
    Entry best; /* the earliest in the order */
    uint32_t latest_first, earliest_end;
} Group;

/* All that placing a piece needs, side by side, since each further array costs a cache miss. */
typedef struct {
    int64_t size, alignment;
    uint32_t first, end;
    uint32_t slot;  /* in `entries` */
    uint32_t index; /* in the part */
} Ranked;

/* A run of sections at one height. */
typedef struct {
    int64_t height;
    uint32_t first, end;
} Ledge;

typedef struct {
    Arena *arena;
    const Part *part;
    const uint32_t *order;
    Entry *entries;
    Group *groups;
    uint32_t width; /* how many leaves there are, and the node of the first */
    Ranked *ranked;
    /* Each section s has the first slot that is not before the lifetime [s, s). */
    uint32_t *corners;
    /* The skyline is two stacks, whose tops meet. The left one steps down towards its top. */
    VEC(Ledge) left, right;
} Skyline;

static const Entry NO_ENTRY = {NO_RANK, 0, UINT32_MAX};

static Group joined(Group a, Group b)
{
    return (Group){a.best.rank < b.best.rank ? a.best : b.best,
                   max_u32(a.latest_first, b.latest_first),
                   a.earliest_end < b.earliest_end ? a.earliest_end : b.earliest_end};
}

static const Entry *leaf_entries(const Skyline *sky, size_t node)
{
    return &sky->entries[(node - sky->width) * LEAF_SIZE];
}

static Group group_at(const Skyline *sky, size_t node)
{
    if (node < sky->width)
        return joined(sky->groups[2 * node], sky->groups[2 * node + 1]);
    const Entry *entries = leaf_entries(sky, node);
    Group group = {NO_ENTRY, NO_ENTRY.first, NO_ENTRY.end};
    for (uint32_t i = 0; i < LEAF_SIZE; i++)
        group = joined(group, (Group){entries[i], entries[i].first, entries[i].end});
    return group;
}

/* The place of a lifetime on a Z-shaped curve, which keeps near points near. */
static int64_t curve_position(uint32_t first, uint32_t end)
{
    uint64_t position = 0;
    for (unsigned bit = 0; (uint64_t)end >> bit; bit++)
        position |= (uint64_t)((first >> bit & 1) * 2 + (end >> bit & 1)) << 2 * bit;
    return (int64_t)position;
}

static void find_corners(Skyline *sky, const SortKey *positions)
{
    sky->corners = ARENA_ARRAY(sky->arena, uint32_t, sky->part->sections + 1);
    for (uint32_t section = 0, i = 0; section <= sky->part->sections; section++) {
        int64_t corner = curve_position(section, section);
        while (i < sky->part->count && positions[i].major < corner)
            i++;
        sky->corners[section] = i;
    }
}

static void build_groups(Skyline *sky)
{
    uint32_t count = sky->part->count;
    for (sky->width = 1; sky->width * LEAF_SIZE < count;)
        sky->width *= 2;
    sky->entries = ARENA_ARRAY(sky->arena, Entry, (size_t)sky->width * LEAF_SIZE);
    sky->groups = ARENA_ARRAY(sky->arena, Group, 2 * (size_t)sky->width);
    sky->ranked = ARENA_ARRAY(sky->arena, Ranked, count);
    SortKey *keys = ARENA_ARRAY(sky->arena, SortKey, count);
    for (uint32_t rank = 0; rank < count; rank++)
        keys[sky->order[rank]].minor = rank;
    for (uint32_t i = 0; i < count; i++) {
        keys[i].major = curve_position(sky->part->pieces[i].first, sky->part->pieces[i].end);
        keys[i].index = i;
    }
    tn_pack_sort(keys, count);
    find_corners(sky, keys);

    for (uint32_t i = 0; i < count; i++) {
        const Piece *piece = &sky->part->pieces[keys[i].index];
        sky->entries[i] = (Entry){(uint32_t)keys[i].minor, piece->first, piece->end};
        sky->ranked[keys[i].minor] =
            (Ranked){piece->size, piece->alignment, piece->first, piece->end, i, keys[i].index};
    }
    for (uint32_t i = count; i < sky->width * LEAF_SIZE; i++)
        sky->entries[i] = NO_ENTRY;
    for (size_t node = 2 * (size_t)sky->width - 1; node > 0; node--)
        sky->groups[node] = group_at(sky, node);
}

static void remove_piece(Skyline *sky, uint32_t slot)
{
    sky->entries[slot] = NO_ENTRY;
    for (size_t node = sky->width + slot / LEAF_SIZE; node > 0; node /= 2) {
        Group group = group_at(sky, node);
        if (memcmp(&group, &sky->groups[node], sizeof group) == 0)
            return;
        sky->groups[node] = group;
    }
}

/* GCC drops a call that only prefetches, unless it is inlined. */
static ALWAYS_INLINE void prefetch_below(const Skyline *sky, size_t node)
{
    if (node < sky->width) {
        __builtin_prefetch(&sky->groups[2 * node + 1]);
        return;
    }
    for (size_t byte = 0; byte < LEAF_SIZE * sizeof(Entry); byte += CACHE_LINE)
        __builtin_prefetch((const char *)leaf_entries(sky, node) + byte);
}

/* The earliest rank, if it is before `best`, of a piece under `node` that lies in [first, end). */
static uint32_t best_within(const Skyline *sky, size_t node, uint32_t first, uint32_t end,
                            uint32_t best)
{
    Group group = sky->groups[node];
    if (group.best.rank >= best || group.latest_first < first || group.earliest_end > end)
        return best;
    if (group.best.first >= first && group.best.end <= end)
        return group.best.rank;
    if (node >= sky->width) {
        const Entry *entries = leaf_entries(sky, node);
        for (uint32_t i = 0; i < LEAF_SIZE; i++) {
            bool is_within = (entries[i].first >= first) & (entries[i].end <= end);
            uint32_t rank = is_within ? entries[i].rank : NO_RANK;
            best = rank < best ? rank : best;
        }
        return best;
    }
    prefetch_below(sky, 2 * node);
    prefetch_below(sky, 2 * node + 1);
    size_t child = 2 * node + (sky->groups[2 * node].best.rank != group.best.rank);
    best = best_within(sky, child ^ 1, first, end, best);
    return best_within(sky, child, first, end, best);
}

/* The lifetimes within [first, end) lie between its two corners on the curve, so the cost does not
 * grow with the whole tree. */
static uint32_t best_on_ledge(const Skyline *sky, uint32_t first, uint32_t end)
{
    size_t low = sky->width + sky->corners[first] / LEAF_SIZE;
    size_t high = sky->width + (sky->corners[end] + LEAF_SIZE - 1) / LEAF_SIZE;
    size_t nodes[2 * 32], count = 0;
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2)
            nodes[count++] = low++;
        if (high % 2)
            nodes[count++] = --high;
    }
    /* The largest go first, since what they yield rules out most of the rest. */
    uint32_t best = NO_RANK;
    while (count > 0) {
        best = best_within(sky, nodes[--count], first, end, best);
        if (best != NO_RANK)
            __builtin_prefetch(&sky->ranked[best]);
    }
    return best;
}

static void put_ledge(Skyline *sky, int64_t height, uint32_t first, uint32_t end)
{
    if (first < end)
        VEC_PUSH(sky->arena, sky->right, (Ledge){height, first, end});
}

/* Takes out the leftmost valley, and joins ledges of one height on the way. It starts one ledge
 * before the last change, which may have made a valley of that one. */
static Ledge take_valley(Skyline *sky)
{
    Ledge ledge = sky->left.count ? VEC_POP(sky->left) : VEC_POP(sky->right);
    while (VEC_LAST(sky->right).height <= ledge.height) {
        Ledge next = VEC_POP(sky->right);
        if (next.height == ledge.height)
            next.first = ledge.first;
        else
            VEC_PUSH(sky->arena, sky->left, ledge);
        ledge = next;
    }
    return ledge;
}

static void fill_valley(Skyline *sky, Ledge valley)
{
    int64_t left = sky->left.count ? VEC_LAST(sky->left).height : INT64_MAX;
    put_ledge(sky, min_i64(left, VEC_LAST(sky->right).height), valley.first, valley.end);
}

static void cover_valley(Skyline *sky, Ledge valley, const Ranked *piece, int64_t top)
{
    put_ledge(sky, valley.height, piece->end, valley.end);
    put_ledge(sky, aligned_up(top, sky->part->grain), piece->first, piece->end);
    put_ledge(sky, valley.height, valley.first, piece->first);
}

void tn_pack_skyline(Arena *arena, Part *part, const uint32_t *order)
{
    Skyline sky = {.arena = arena, .part = part, .order = order};
    build_groups(&sky);
    VEC_PUSH(arena, sky.right, (Ledge){.height = INT64_MAX});
    put_ledge(&sky, 0, 0, part->sections);

    int64_t *offsets = ARENA_ARRAY(arena, int64_t, part->count);
    while (sky.groups[1].best.rank != NO_RANK) {
        Ledge valley = take_valley(&sky);
        uint32_t rank = best_on_ledge(&sky, valley.first, valley.end);
        if (rank == NO_RANK) {
            fill_valley(&sky, valley);
            continue;
        }
        const Ranked *piece = &sky.ranked[rank];
        int64_t offset = aligned_up(valley.height, piece->alignment);
        if (offset + piece->size >= part->height)
            return;
        offsets[piece->index] = offset;
        remove_piece(&sky, piece->slot);
        cover_valley(&sky, valley, piece, offset + piece->size);
    }
    tn_pack_offer(part, offsets);
}
