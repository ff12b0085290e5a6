/* skyline.c: builds a packing from the bottom up. The lowest ledge of the skyline gets the best
 * piece whose lifetime lies within it, or else is filled up to its lower neighbour (Burke, Kendall
 * and Whitwell, 2004). The cost is near O(n log n), however many pieces are alive together. */
#include "pack/part.h"

#define NO_RANK UINT32_MAX

/* The unplaced pieces under a node of a binary tree. Leaves with like lifetimes are neighbours. */
typedef struct {
    uint32_t rank; /* the earliest place in the order */
    uint32_t latest_first, earliest_end;
} Group;

/* A run of sections at one height. It is stored at its first section. */
typedef struct {
    int64_t height;
    uint32_t end, previous; /* `end` is 0 where no ledge starts */
} Ledge;

typedef struct {
    int64_t height;
    uint32_t first;
} QueuedLedge;

typedef struct {
    Arena *arena;
    const Part *part;
    const uint32_t *order;
    Group *groups;
    uint32_t *leaves; /* of each piece */
    Ledge *ledges;
    VEC(QueuedLedge) queue; /* a heap, in which ledges that have changed since are skipped */
} Skyline;

static const Group EMPTY_GROUP = {NO_RANK, 0, UINT32_MAX};

static Group joined(Group a, Group b)
{
    return (Group){a.rank < b.rank ? a.rank : b.rank,
                   a.latest_first > b.latest_first ? a.latest_first : b.latest_first,
                   a.earliest_end < b.earliest_end ? a.earliest_end : b.earliest_end};
}

/* The place of a lifetime on a Z-shaped curve, which keeps near points near. */
static int64_t curve_position(const Piece *piece)
{
    uint64_t position = 0;
    for (unsigned bit = 0; (uint64_t)piece->end >> bit; bit++)
        position |= (uint64_t)((piece->first >> bit & 1) * 2 + (piece->end >> bit & 1)) << 2 * bit;
    return (int64_t)position;
}

static void build_groups(Skyline *sky)
{
    uint32_t count = sky->part->count, width = 1;
    while (width < count)
        width *= 2;
    sky->groups = ARENA_ARRAY(sky->arena, Group, 2 * (size_t)width);
    sky->leaves = ARENA_ARRAY(sky->arena, uint32_t, count);
    SortKey *keys = ARENA_ARRAY(sky->arena, SortKey, count);
    for (uint32_t rank = 0; rank < count; rank++)
        keys[rank] = (SortKey){curve_position(&sky->part->pieces[sky->order[rank]]), 0, rank};
    tn_pack_sort(keys, count);

    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = sky->order[keys[i].index];
        const Piece *piece = &sky->part->pieces[index];
        sky->groups[width + i] = (Group){keys[i].index, piece->first, piece->end};
        sky->leaves[index] = width + i;
    }
    for (uint32_t i = count; i < width; i++)
        sky->groups[width + i] = EMPTY_GROUP;
    for (size_t node = width - 1; node > 0; node--)
        sky->groups[node] = joined(sky->groups[2 * node], sky->groups[2 * node + 1]);
}

static void remove_piece(Skyline *sky, uint32_t index)
{
    sky->groups[sky->leaves[index]] = EMPTY_GROUP;
    for (size_t node = sky->leaves[index] / 2; node > 0; node /= 2)
        sky->groups[node] = joined(sky->groups[2 * node], sky->groups[2 * node + 1]);
}

/* The earliest rank, if it is before `best`, of a piece under `node` that lies in [first, end). */
static uint32_t best_within(const Skyline *sky, size_t node, uint32_t first, uint32_t end,
                            uint32_t best)
{
    Group group = sky->groups[node];
    if (group.rank >= best || group.latest_first < first || group.earliest_end > end)
        return best;
    const Piece *piece = &sky->part->pieces[sky->order[group.rank]];
    if (piece->first >= first && piece->end <= end)
        return group.rank;
    size_t child = 2 * node + (sky->groups[2 * node].rank != group.rank);
    best = best_within(sky, child ^ 1, first, end, best);
    return best_within(sky, child, first, end, best);
}

static bool is_before(QueuedLedge a, QueuedLedge b)
{
    return a.height != b.height ? a.height < b.height : a.first < b.first;
}

static void enqueue(Skyline *sky, QueuedLedge ledge)
{
    VEC_PUSH(sky->arena, sky->queue, ledge);
    QueuedLedge *heap = sky->queue.at;
    uint32_t at = sky->queue.count - 1;
    for (; at > 0 && is_before(ledge, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = ledge;
}

static QueuedLedge dequeue(Skyline *sky)
{
    QueuedLedge *heap = sky->queue.at;
    QueuedLedge lowest = heap[0], last = VEC_POP(sky->queue);
    uint32_t at = 0;
    for (uint32_t child = 1; child < sky->queue.count; child = 2 * at + 1) {
        child += child + 1 < sky->queue.count && is_before(heap[child + 1], heap[child]);
        if (!is_before(heap[child], last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return lowest;
}

static void set_ledge(Skyline *sky, uint32_t first, uint32_t end, int64_t height)
{
    sky->ledges[first].height = height;
    sky->ledges[first].end = end;
    sky->ledges[end].previous = first;
    enqueue(sky, (QueuedLedge){height, first});
}

/* Finds the lowest ledge, and joins to it those that follow at the same height. */
static uint32_t lowest_ledge(Skyline *sky)
{
    QueuedLedge lowest = dequeue(sky);
    while (!sky->ledges[lowest.first].end || sky->ledges[lowest.first].height != lowest.height)
        lowest = dequeue(sky);
    Ledge *ledge = &sky->ledges[lowest.first];
    while (sky->ledges[ledge->end].height == ledge->height) {
        Ledge *next = &sky->ledges[ledge->end];
        ledge->end = next->end;
        next->end = 0;
    }
    sky->ledges[ledge->end].previous = lowest.first;
    return lowest.first;
}

static void fill_ledge(Skyline *sky, uint32_t first)
{
    Ledge ledge = sky->ledges[first];
    int64_t left = first > 0 ? sky->ledges[ledge.previous].height : INT64_MAX;
    set_ledge(sky, first, ledge.end, min_i64(left, sky->ledges[ledge.end].height));
}

static void cover_ledge(Skyline *sky, uint32_t first, const Piece *piece, int64_t top)
{
    Ledge ledge = sky->ledges[first];
    if (first < piece->first)
        set_ledge(sky, first, piece->first, ledge.height);
    set_ledge(sky, piece->first, piece->end, aligned_up(top, sky->part->grain));
    if (piece->end < ledge.end)
        set_ledge(sky, piece->end, ledge.end, ledge.height);
}

void tn_pack_skyline(Arena *arena, Part *part, const uint32_t *order)
{
    Skyline sky = {.arena = arena, .part = part, .order = order};
    build_groups(&sky);
    sky.ledges = ARENA_ARRAY(arena, Ledge, part->sections + 1);
    sky.ledges[part->sections].height = INT64_MAX;
    set_ledge(&sky, 0, part->sections, 0);

    int64_t *offsets = ARENA_ARRAY(arena, int64_t, part->count);
    while (sky.groups[1].rank != NO_RANK) {
        uint32_t first = lowest_ledge(&sky);
        uint32_t rank = best_within(&sky, 1, first, sky.ledges[first].end, NO_RANK);
        if (rank == NO_RANK) {
            fill_ledge(&sky, first);
            continue;
        }
        const Piece *piece = &part->pieces[order[rank]];
        int64_t offset = aligned_up(sky.ledges[first].height, piece->alignment);
        if (offset + piece->size >= part->height)
            return;
        offsets[order[rank]] = offset;
        remove_piece(&sky, order[rank]);
        cover_ledge(&sky, first, piece, offset + piece->size);
    }
    tn_pack_offer(part, offsets);
}
