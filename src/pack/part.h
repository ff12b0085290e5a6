/* part.h: what the packer's files share. A part is a problem that cannot be split in time. */
#ifndef TENURE_PACK_PART_H
#define TENURE_PACK_PART_H

#include "base/order.h"
#include "pack/pack.h"

/* Time is counted in sections. Each is a set of buffers, alive together, that no other such set
 * contains, so there are no more sections than buffers. */
typedef struct {
    uint32_t first, end; /* it is alive in the sections [first, end) */
    int64_t size, alignment;
    PackItem *item;
} Piece;

typedef struct Shapes Shapes;

typedef struct {
    Piece *pieces; /* by first section */
    uint32_t count, sections;
    uint64_t pairs; /* of pieces that are alive together */
    int64_t grain;  /* divides every alignment, and so every offset */
    int64_t bound;  /* no packing is lower, unless it uses gaps */
    int64_t height; /* of the offsets that its items have now */
    Shapes *shapes; /* NULL unless some piece is fixed or has gaps */
} Part;
typedef VEC(Part) Parts;

typedef enum {
    LARGEST_FIRST,
    LONGEST_FIRST,
    BULKIEST_FIRST,
    LOWEST_FIRST,
    EARLIEST_FIRST
} PieceOrder;

/* Ordered by `major`, then by `minor`, then by `index`. */
typedef struct {
    int64_t major, minor;
    uint32_t index;
} SortKey;

static inline int64_t aligned_up(int64_t offset, int64_t alignment)
{
    if ((alignment & (alignment - 1)) == 0)
        return (offset + alignment - 1) & -alignment;
    return (offset + alignment - 1) / alignment * alignment;
}

static inline int64_t common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Knuth's linear congruential generator. */
static inline int64_t random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)((*state >> 32) * limit >> 32);
}

void tn_pack_sort(SortKey *keys, uint32_t count);

/* Leaves out the items that can overlap nothing, and sets the load and the busiest time. */
Parts tn_pack_split(Arena *arena, PackItems items, Packing *packing);

/* The indices of the part's pieces. */
uint32_t *tn_pack_order(Arena *arena, const Part *part, PieceOrder order);

/* Gives the items these offsets, one for each piece, if that makes the part lower. */
void tn_pack_offer(Part *part, const int64_t *offsets);

/* The lowest offset for a piece outside the ranges [major, minor), which it sorts. */
int64_t tn_pack_lowest_gap(const Piece *piece, SortKey *taken, uint32_t count);

/* The greedy methods. Each prefers the pieces that come early in `order`. */
void tn_pack_first_fit(Arena *arena, Part *part, const uint32_t *order);
void tn_pack_skyline(Arena *arena, Part *part, const uint32_t *order);

#endif
