/* pack.h: gives buffers offsets in one block, so that no two that are alive together overlap.
 * It knows no IR. The same problem and effort always give the same answer. */
#ifndef TENURE_PACK_PACK_H
#define TENURE_PACK_PACK_H

#include "base/vec.h"
#include "tenure.h"

typedef struct {
    int64_t lower, upper; /* it is alive over [lower, upper) */
    int64_t size;
    int64_t alignment; /* of its offset; at least 1 */
    int64_t offset;    /* the answer */
} PackItem;
typedef VEC(PackItem) PackItems;

/* An effort for a compiler's pass, which packs many problems: this much for each item. */
enum { PACK_EFFORT_PER_ITEM = 2000 };

typedef struct {
    int64_t capacity; /* stop as soon as all fit in this; 0 asks for the least height */
    int64_t effort;   /* the most steps of search */

    /* May be NULL. Called now and then during a long search. */
    void (*progress)(void *user, int64_t steps, int64_t height);
    void *user;
} PackGoal;

typedef struct {
    int64_t height;
    int64_t load;    /* the most bytes alive at once, which no packing can beat */
    int64_t busiest; /* the first time with that load */
    int64_t bound;   /* at least the load: no packing is lower, as alignment or the search proves */
} Packing;

/* Always gives a valid packing, which may be higher than the capacity. The sizes and alignments
 * together must not exceed TN_PACK_MAX_BYTES. */
Packing tn_pack(Arena *scratch, PackItems items, PackGoal goal);

#endif
