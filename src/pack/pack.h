/* pack.h: gives buffers offsets in one block, so that no two that are alive together overlap.
 * It knows no IR. The same problem and effort always give the same answer. */
#ifndef TENURE_PACK_PACK_H
#define TENURE_PACK_PACK_H

#include "base/vec.h"
#include "tenure.h"

/* tenure.h describes these four. */
typedef tn_buffer PackItem;
typedef tn_buffer_constraints PackConstraints;
typedef tn_pack_goal PackGoal;
typedef tn_packing Packing;

typedef VEC(PackItem) PackItems;

/* An effort for a compiler's pass, which packs many problems: this much for each item. */
enum { PACK_EFFORT_PER_ITEM = 2000 };

/* Always gives a valid packing, which may be higher than the capacity. The sizes and alignments
 * together must not exceed TN_PACK_MAX_BYTES. */
Packing tn_pack(Arena *scratch, PackItems items, PackGoal goal);

/* The same, with constraints for each item, or NULL. The fixed items must not conflict. */
Packing tn_pack_constrained(Arena *scratch, PackItems items, const PackConstraints *constraints,
                            PackGoal goal);

tn_pack_conflict tn_pack_find_conflict(Arena *scratch, PackItems items,
                                       const PackConstraints *constraints);

static inline bool is_unconstrained(const PackConstraints *constraints)
{
    return !constraints->is_fixed && constraints->gap_count == 0;
}

#endif
