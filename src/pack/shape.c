/* shape.c: greedy packings of a part in which some buffer is fixed or has gaps.
 *
 * Such a buffer is a rigid shape of several rectangles, its *bands*. Two bands that are alive
 * together bar one range of differences between their buffers' offsets. Here A keeps only its upper
 * half during a gap, so B fits at the same offset:
 *
 *     offset 4    AAAAAAAAAA
 *     offset 0    AAABBBBAAA
 *
 * First fit looks at each such pair, so a part with too many keeps a packing that ignores the gaps,
 * and is only lifted over the fixed buffers. */
#include "pack/shape.h"

/* The contacts are listed if the pairs are within either limit. */
enum { MOST_PAIRS = 1 << 22, MOST_PAIRS_PER_BAND = 16 };

/* Gaps may split the slabs into several runs, whose sections are numbered one after another. */
static void find_bands(Arena *arena, Shapes *shapes, Slabs slabs)
{
    Parts runs = tn_pack_split(arena, slabs.items, &(Packing){0});
    VEC_EACH(const Part, run, runs) {
        for (const Piece *slab = run->pieces; slab != run->pieces + run->count; slab++) {
            int64_t low = slab->item->offset;
            VEC_PUSH(arena, shapes->bands,
                     (Band){shapes->sections + slab->first, shapes->sections + slab->end,
                            slabs.owners.at[slab->item - slabs.items.at], low, low + slab->size});
            shapes->has_raised |= low > 0;
        }
        shapes->sections += run->sections;
        shapes->pairs += run->pairs;
    }
}

static void list_contacts(Arena *arena, Shapes *shapes)
{
    const Band *bands = shapes->bands.at;
    uint32_t count = shapes->bands.count;
    size_t *start = shapes->start = ARENA_ARRAY(arena, size_t, shapes->part->count + 1), most = 0;
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count && bands[b].first < bands[a].end; b++) {
            start[bands[a].piece]++;
            start[bands[b].piece]++;
        }
    }
    for (uint32_t i = 0; i < shapes->part->count; i++)
        most = start[i] > most ? start[i] : most;
    for (uint32_t i = 0; i < shapes->part->count; i++)
        start[i + 1] += start[i];
    shapes->barred = ARENA_ARRAY(arena, SortKey, most + 1);
    shapes->contacts = ARENA_ARRAY(arena, Contact, 2 * shapes->pairs);
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count && bands[b].first < bands[a].end; b++) {
            shapes->contacts[--start[bands[a].piece]] = (Contact){a, b};
            shapes->contacts[--start[bands[b].piece]] = (Contact){b, a};
        }
    }
}

Shapes *tn_shapes(Arena *arena, Part *part, PackItems items, const PackConstraints *constraints)
{
    bool is_plain = true;
    for (uint32_t i = 0; i < part->count; i++)
        is_plain &= is_unconstrained(&constraints[part->pieces[i].item - items.at]);
    if (is_plain)
        return NULL;

    Shapes *shapes = ARENA_NEW(arena, Shapes);
    *shapes = (Shapes){part, ARENA_ARRAY(arena, int64_t, part->count), .solid_bound = part->bound};
    Slabs slabs = {0};
    for (uint32_t i = 0; i < part->count; i++) {
        const PackItem *item = part->pieces[i].item;
        const PackConstraints *own = &constraints[item - items.at];
        shapes->fixed[i] = own->is_fixed ? item->offset : UNPLACED;
        shapes->has_fixed |= own->is_fixed;
        shapes->has_gaps |= own->gap_count > 0;
        tn_pack_cut(arena, &slabs, item, own, i);
    }
    find_bands(arena, shapes, slabs);
    if (shapes->pairs <= MOST_PAIRS ||
        shapes->pairs <= (uint64_t)shapes->bands.count * MOST_PAIRS_PER_BAND)
        list_contacts(arena, shapes);
    return shapes;
}

int64_t tn_shapes_lowest(const Shapes *shapes, uint32_t piece, const int64_t *offsets)
{
    int64_t size = shapes->part->pieces[piece].size;
    uint32_t count = 0;
    for (size_t i = shapes->start[piece]; i < shapes->start[piece + 1]; i++) {
        const Band *own = &shapes->bands.at[shapes->contacts[i].own];
        const Band *other = &shapes->bands.at[shapes->contacts[i].other];
        int64_t base = offsets[other->piece];
        /* The range is stretched to bar the whole piece just where it bars this band. */
        if (base != UNPLACED && base + other->high > own->low)
            shapes->barred[count++] =
                (SortKey){base + other->low + (size - own->high), base + other->high - own->low, 0};
    }
    return tn_pack_lowest_gap(&shapes->part->pieces[piece], shapes->barred, count);
}

static void fit_first(Arena *arena, const Shapes *shapes, const uint32_t *order)
{
    Part *part = shapes->part;
    int64_t *offsets = ARENA_ARRAY(arena, int64_t, part->count);
    memcpy(offsets, shapes->fixed, part->count * sizeof *offsets);
    for (uint32_t rank = 0; rank < part->count; rank++)
        if (offsets[order[rank]] == UNPLACED)
            offsets[order[rank]] = tn_shapes_lowest(shapes, order[rank], offsets);
    tn_pack_offer(part, offsets);
}

/* Moves the pieces, which are in order of offset, clear of all bytes that a fixed one ever takes.
 * Each rises at least as far as those before it, so they stay clear of each other. */
static void lift_over_fixed(Arena *arena, const Shapes *shapes, const uint32_t *order)
{
    Part *part = shapes->part;
    SortKey *taken = ARENA_ARRAY(arena, SortKey, part->count);
    int64_t *offsets = ARENA_ARRAY(arena, int64_t, part->count);
    uint32_t count = 0, next = 0;
    for (uint32_t i = 0; i < part->count; i++)
        if ((offsets[i] = shapes->fixed[i]) != UNPLACED)
            taken[count++] = (SortKey){offsets[i], offsets[i] + part->pieces[i].size, 0};
    tn_pack_sort(taken, count);

    int64_t rise = 0;
    for (uint32_t rank = 0; rank < part->count; rank++) {
        const Piece *piece = &part->pieces[order[rank]];
        if (offsets[order[rank]] != UNPLACED)
            continue;
        int64_t offset = aligned_up(piece->item->offset + rise, piece->alignment);
        for (; next < count && taken[next].major < offset + piece->size; next++)
            offset = max_i64(offset, aligned_up(taken[next].minor, piece->alignment));
        rise = offset - piece->item->offset;
        offsets[order[rank]] = offset;
    }
    part->height = INT64_MAX;
    tn_pack_offer(part, offsets);
}

void tn_shapes_settle(Arena *arena, const Shapes *shapes, int64_t enough)
{
    static const PieceOrder orders[] = {LARGEST_FIRST, BULKIEST_FIRST, LONGEST_FIRST,
                                        EARLIEST_FIRST};
    Part *part = shapes->part;
    ArenaMark mark = arena_mark(arena);
    const uint32_t *lowest_first = tn_pack_order(arena, part, LOWEST_FIRST);
    if (shapes->has_fixed)
        lift_over_fixed(arena, shapes, lowest_first);
    if (shapes->start && part->height > enough)
        fit_first(arena, shapes, lowest_first);
    for (size_t i = 0; i < COUNT_OF(orders) && shapes->start && part->height > enough; i++)
        fit_first(arena, shapes, tn_pack_order(arena, part, orders[i]));
    tn_arena_release(arena, mark);
}
