/* pack.c: packs each part of a problem with greedy methods, until it is low enough. */
#include "pack/part.h"

/* First fit is left out where pieces have more neighbours than this on average. */
enum { MOST_PAIRS_PER_PIECE = 32 };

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
}

Packing tn_pack(Arena *scratch, PackItems items, PackGoal goal)
{
    ArenaMark mark = arena_mark(scratch);
    Packing packing = {0};
    Parts parts = tn_pack_split(scratch, items, &packing);
    int64_t enough = goal.capacity;
    VEC_EACH(PackItem, item, items) {
        item->offset = 0;
        enough = higher(enough, item->size);
    }
    VEC_EACH(Part, part, parts)
        enough = higher(enough, part->bound);
    VEC_EACH(Part, part, parts)
        pack_greedily(scratch, part, enough);
    VEC_EACH(PackItem, item, items)
        packing.height = higher(packing.height, item->offset + item->size);
    tn_arena_release(scratch, mark);
    return packing;
}
