/* first_fit.c: puts each piece in turn into the lowest gap that holds it.
 * It looks at every pair of pieces that are alive together, so it suits parts that have few. */
#include "pack/part.h"

/* For each piece, those that are alive with it and are placed before it. */
typedef struct {
    size_t *start; /* where its list begins; the next piece's start ends it */
    uint32_t *pieces;
} Obstacles;

/* Pieces are sorted by first section, so those that start during one's life come right after it. */
static bool starts_during(const Part *part, uint32_t later, uint32_t piece)
{
    return later < part->count && part->pieces[later].first < part->pieces[piece].end;
}

static Obstacles find_obstacles(Arena *arena, const Part *part, const uint32_t *order)
{
    uint32_t *rank = ARENA_ARRAY(arena, uint32_t, part->count);
    for (uint32_t i = 0; i < part->count; i++)
        rank[order[i]] = i;

    Obstacles obstacles = {ARENA_ARRAY(arena, size_t, part->count + 1),
                           ARENA_ARRAY(arena, uint32_t, part->pairs)};
    for (uint32_t a = 0; a < part->count; a++)
        for (uint32_t b = a + 1; starts_during(part, b, a); b++)
            obstacles.start[rank[a] > rank[b] ? a : b]++;
    for (uint32_t i = 0; i < part->count; i++)
        obstacles.start[i + 1] += obstacles.start[i];
    for (uint32_t a = 0; a < part->count; a++) {
        for (uint32_t b = a + 1; starts_during(part, b, a); b++) {
            uint32_t later = rank[a] > rank[b] ? a : b;
            obstacles.pieces[--obstacles.start[later]] = later == a ? b : a;
        }
    }
    return obstacles;
}

int64_t tn_pack_lowest_gap(const Piece *piece, SortKey *taken, uint32_t count)
{
    tn_pack_sort(taken, count);
    int64_t offset = 0;
    for (uint32_t i = 0; i < count && taken[i].major < offset + piece->size; i++)
        offset = max_i64(offset, aligned_up(taken[i].minor, piece->alignment));
    return offset;
}

/* The order leaps about the part, so the data of the pieces further on is asked for early, each
 * step of it once the step before has had time to come. */
static ALWAYS_INLINE void prefetch_after(const Part *part, const Obstacles *obstacles,
                                         const int64_t *offsets, const uint32_t *order,
                                         uint32_t rank)
{
    enum { STEP = 2 };
    if (rank + 3 * STEP >= part->count)
        return;
    __builtin_prefetch(&obstacles->start[order[rank + 3 * STEP]]);
    __builtin_prefetch(&obstacles->pieces[obstacles->start[order[rank + 2 * STEP]]]);
    uint32_t next = order[rank + STEP];
    __builtin_prefetch(&part->pieces[next]);
    for (size_t i = obstacles->start[next]; i < obstacles->start[next + 1]; i++) {
        __builtin_prefetch(&offsets[obstacles->pieces[i]]);
        __builtin_prefetch(&part->pieces[obstacles->pieces[i]].size);
    }
}

void tn_pack_first_fit(Arena *arena, Part *part, const uint32_t *order)
{
    Obstacles obstacles = find_obstacles(arena, part, order);
    int64_t *offsets = ARENA_ARRAY(arena, int64_t, part->count);
    SortKey *taken = ARENA_ARRAY(arena, SortKey, part->count);
    for (uint32_t rank = 0; rank < part->count; rank++) {
        uint32_t index = order[rank], count = 0;
        prefetch_after(part, &obstacles, offsets, order, rank);
        for (size_t i = obstacles.start[index]; i < obstacles.start[index + 1]; i++) {
            uint32_t other = obstacles.pieces[i];
            taken[count++] =
                (SortKey){offsets[other], offsets[other] + part->pieces[other].size, 0};
        }
        offsets[index] = tn_pack_lowest_gap(&part->pieces[index], taken, count);
        if (offsets[index] + part->pieces[index].size >= part->height)
            return;
    }
    tn_pack_offer(part, offsets);
}
