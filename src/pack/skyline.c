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

/* A piece's rank and then its slot among the entries, so that the earlier piece is the less. */
typedef uint64_t Pick;
#define NO_PICK ((Pick)NO_RANK << 32)

/* The unplaced pieces under a node of a binary tree. Those with like lifetimes are neighbours. */
typedef struct {
    Pick best;           /* the earliest in the order */
    uint32_t first, end; /* of that one */
    uint32_t latest_first, earliest_end;
} Group;

/* What else placing a piece needs, side by side, since each further array costs a cache miss. */
typedef struct {
    int64_t size, alignment;
    uint32_t index; /* in the part */
} Detail;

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
    uint32_t width;  /* how many leaves there are, and the node of the first */
    Detail *details; /* by slot */
    /* Each section s has the first slot that is not before the lifetime [s, s). */
    uint32_t *corners;
    /* The skyline is two stacks, whose tops meet. The left one steps down towards its top. */
    VEC(Ledge) left, right;
} Skyline;

static const Entry NO_ENTRY = {NO_RANK, 0, UINT32_MAX};

static Group joined(Group a, Group b)
{
    Group both = a.best < b.best ? a : b;
    both.latest_first = max_u32(a.latest_first, b.latest_first);
    both.earliest_end = a.earliest_end < b.earliest_end ? a.earliest_end : b.earliest_end;
    return both;
}

static uint32_t first_slot(const Skyline *sky, size_t leaf)
{
    return (uint32_t)(leaf - sky->width) * LEAF_SIZE;
}

static Pick pick_at(const Skyline *sky, uint32_t slot)
{
    return (Pick)sky->entries[slot].rank << 32 | slot;
}

static Group group_at(const Skyline *sky, size_t node)
{
    if (node < sky->width)
        return joined(sky->groups[2 * node], sky->groups[2 * node + 1]);
    Group group = {NO_PICK, .earliest_end = NO_ENTRY.end};
    for (uint32_t slot = first_slot(sky, node); slot < first_slot(sky, node + 1); slot++) {
        Entry entry = sky->entries[slot];
        group.best = pick_at(sky, slot) < group.best ? pick_at(sky, slot) : group.best;
        group.latest_first = max_u32(group.latest_first, entry.first);
        group.earliest_end = entry.end < group.earliest_end ? entry.end : group.earliest_end;
    }
    if (group.best != NO_PICK) {
        group.first = sky->entries[(uint32_t)group.best].first;
        group.end = sky->entries[(uint32_t)group.best].end;
    }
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
    sky->details = ARENA_ARRAY(sky->arena, Detail, count);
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
        sky->details[i] = (Detail){piece->size, piece->alignment, keys[i].index};
    }
    for (uint32_t i = count; i < sky->width * LEAF_SIZE; i++)
        sky->entries[i] = NO_ENTRY;
    for (size_t node = 2 * (size_t)sky->width - 1; node > 0; node--)
        sky->groups[node] = group_at(sky, node);
}

static Entry take_piece(Skyline *sky, uint32_t slot)
{
    size_t leaf = sky->width + slot / LEAF_SIZE;
    for (size_t node = leaf; node > 1; node /= 2) {
        __builtin_prefetch(&sky->groups[node]);
        __builtin_prefetch(&sky->groups[node ^ 1]);
    }
    Entry taken = sky->entries[slot];
    __builtin_prefetch(&sky->corners[taken.first]);
    __builtin_prefetch(&sky->corners[taken.end]);
    sky->entries[slot] = NO_ENTRY;
    for (size_t node = leaf; node > 0; node /= 2) {
        Group group = group_at(sky, node);
        if (memcmp(&group, &sky->groups[node], sizeof group) == 0)
            break;
        sky->groups[node] = group;
    }
    return taken;
}

/* GCC drops a call that only prefetches, unless it is inlined. */
static ALWAYS_INLINE void prefetch_below(const Skyline *sky, size_t node)
{
    if (node < sky->width) {
        __builtin_prefetch(&sky->groups[2 * node + 1]);
        return;
    }
    for (size_t byte = 0; byte < LEAF_SIZE * sizeof(Entry); byte += CACHE_LINE)
        __builtin_prefetch((const char *)&sky->entries[first_slot(sky, node)] + byte);
}

/* The earliest piece, if it is before `best`, under `node` that lies in [first, end). */
static Pick best_within(const Skyline *sky, size_t node, uint32_t first, uint32_t end, Pick best)
{
    Group group = sky->groups[node];
    if (group.best >= best || group.latest_first < first || group.earliest_end > end)
        return best;
    if (group.first >= first && group.end <= end) {
        prefetch_below(sky, sky->width + (uint32_t)group.best / LEAF_SIZE);
        __builtin_prefetch(&sky->details[(uint32_t)group.best]);
        return group.best;
    }
    if (node >= sky->width) {
        for (uint32_t slot = first_slot(sky, node); slot < first_slot(sky, node + 1); slot++) {
            bool is_within = (sky->entries[slot].first >= first) & (sky->entries[slot].end <= end);
            Pick pick = is_within ? pick_at(sky, slot) : NO_PICK;
            best = pick < best ? pick : best;
        }
        __builtin_prefetch(&sky->details[(uint32_t)best]);
        return best;
    }
    prefetch_below(sky, 2 * node);
    prefetch_below(sky, 2 * node + 1);
    size_t child = 2 * node + (sky->groups[2 * node].best != group.best);
    best = best_within(sky, child ^ 1, first, end, best);
    return best_within(sky, child, first, end, best);
}

/* The lifetimes within [first, end) lie between its two corners on the curve, so the cost does not
 * grow with the whole tree. */
static Pick best_on_ledge(const Skyline *sky, uint32_t first, uint32_t end)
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
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&sky->groups[nodes[i]]);
    /* The largest go first, since what they yield rules out most of the rest. */
    Pick best = NO_PICK;
    while (count > 0)
        best = best_within(sky, nodes[--count], first, end, best);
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

static void cover_valley(Skyline *sky, Ledge valley, Entry piece, int64_t top)
{
    put_ledge(sky, valley.height, piece.end, valley.end);
    put_ledge(sky, aligned_up(top, sky->part->grain), piece.first, piece.end);
    put_ledge(sky, valley.height, valley.first, piece.first);
}

void tn_pack_skyline(Arena *arena, Part *part, const uint32_t *order)
{
    Skyline sky = {.arena = arena, .part = part, .order = order};
    build_groups(&sky);
    VEC_PUSH(arena, sky.right, (Ledge){.height = INT64_MAX});
    put_ledge(&sky, 0, 0, part->sections);

    int64_t *offsets = ARENA_ARRAY(arena, int64_t, part->count);
    while (sky.groups[1].best != NO_PICK) {
        Ledge valley = take_valley(&sky);
        Pick pick = best_on_ledge(&sky, valley.first, valley.end);
        if (pick == NO_PICK) {
            fill_valley(&sky, valley);
            continue;
        }
        uint32_t slot = (uint32_t)pick;
        Entry taken = take_piece(&sky, slot);
        const Detail *piece = &sky.details[slot];
        int64_t offset = aligned_up(valley.height, piece->alignment);
        if (offset + piece->size >= part->height)
            return;
        offsets[piece->index] = offset;
        cover_valley(&sky, valley, taken, offset + piece->size);
    }
    tn_pack_offer(part, offsets);
}
