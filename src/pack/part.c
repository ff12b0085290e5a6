/* part.c: splits a problem wherever nothing is alive across a time, and measures and orders the
 * parts, in O(n log n). */
#include "pack/part.h"

#include <stdlib.h>

static int compare_keys(const void *left, const void *right)
{
    const SortKey *a = left, *b = right;
    if (a->major != b->major)
        return a->major < b->major ? -1 : 1;
    if (a->minor != b->minor)
        return a->minor < b->minor ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void tn_pack_sort(SortKey *keys, uint32_t count)
{
    qsort(keys, count, sizeof *keys, compare_keys);
}

/* The first section whose pieces take up the most grains. */
static uint32_t fullest_section(Arena *arena, const Part *part)
{
    ArenaMark mark = arena_mark(arena);
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, part->sections + 1);
    for (const Piece *piece = part->pieces; piece != part->pieces + part->count; piece++) {
        sizes[piece->first] += aligned_up(piece->size, part->grain);
        sizes[piece->end] -= aligned_up(piece->size, part->grain);
    }
    uint32_t fullest = 0;
    for (uint32_t section = 1; section < part->sections; section++) {
        sizes[section] += sizes[section - 1];
        if (sizes[section] > sizes[fullest])
            fullest = section;
    }
    tn_arena_release(arena, mark);
    return fullest;
}

/* Every piece in a section but the top one takes up a whole number of grains. */
static int64_t find_bound(Arena *arena, const Part *part)
{
    uint32_t section = fullest_section(arena, part);
    int64_t padded = 0, most_padding = 0;
    for (const Piece *piece = part->pieces; piece != part->pieces + part->count; piece++) {
        if (piece->first <= section && section < piece->end) {
            int64_t size = aligned_up(piece->size, part->grain);
            padded += size;
            most_padding = max_i64(most_padding, size - piece->size);
        }
    }
    return padded - most_padding;
}

/* A walk through the starts and ends of lifetimes, in order of time. */
typedef struct {
    Part part; /* the one that is open */
    uint32_t alive;
    int64_t bytes;
    bool is_rising; /* the last event was a start */
} Sweep;

static void start_piece(Sweep *sweep, Piece *piece, Packing *packing)
{
    Part *part = &sweep->part;
    if (sweep->alive == 0)
        *part = (Part){.pieces = piece, .height = INT64_MAX};
    piece->first = part->sections;
    part->count++;
    part->pairs += sweep->alive++;
    part->grain = common_divisor(piece->alignment, part->grain);
    sweep->is_rising = true;
    sweep->bytes += piece->size;
    if (sweep->bytes > packing->load) {
        packing->load = sweep->bytes;
        packing->busiest = piece->item->lower;
    }
}

static void end_piece(Sweep *sweep, Piece *piece)
{
    sweep->part.sections += sweep->is_rising;
    sweep->is_rising = false;
    piece->end = sweep->part.sections;
    sweep->bytes -= piece->size;
    sweep->alive--;
}

Parts tn_pack_split(Arena *arena, PackItems items, Packing *packing)
{
    SortKey *keys = ARENA_ARRAY(arena, SortKey, items.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < items.count; i++)
        if (items.at[i].size > 0 && items.at[i].lower < items.at[i].upper)
            keys[count++] = (SortKey){items.at[i].lower, 0, i};
    tn_pack_sort(keys, count);

    Piece *pieces = ARENA_ARRAY(arena, Piece, count);
    for (uint32_t i = 0; i < count; i++) {
        PackItem *item = &items.at[keys[i].index];
        pieces[i] = (Piece){.size = item->size, .alignment = item->alignment, .item = item};
        keys[i] = (SortKey){item->upper, 0, i};
    }
    tn_pack_sort(keys, count);

    Parts parts = {0};
    Sweep sweep = {0};
    for (uint32_t started = 0, ended = 0; ended < count; ended++) {
        while (started < count && pieces[started].item->lower < keys[ended].major)
            start_piece(&sweep, &pieces[started++], packing);
        end_piece(&sweep, &pieces[keys[ended].index]);
        if (sweep.alive == 0) {
            sweep.part.bound = find_bound(arena, &sweep.part);
            VEC_PUSH(arena, parts, sweep.part);
        }
    }
    return parts;
}

static SortKey key_of(const Part *part, uint32_t index, PieceOrder order)
{
    const Piece *piece = &part->pieces[index];
    int64_t length = piece->end - piece->first, size = aligned_up(piece->size, part->grain);
    int64_t padding = size - piece->size, area = 0;
    switch (order) {
    case LARGEST_FIRST:
        return (SortKey){-size, padding, index};
    case LONGEST_FIRST:
        return (SortKey){-length, -piece->size, index};
    case BULKIEST_FIRST:
        if (__builtin_mul_overflow(size, length, &area))
            area = INT64_MAX;
        return (SortKey){-area, -piece->size, index};
    case LOWEST_FIRST:
        return (SortKey){piece->item->offset, 0, index};
    case EARLIEST_FIRST:
        break;
    }
    return (SortKey){piece->first, -length, index};
}

uint32_t *tn_pack_order(Arena *arena, const Part *part, PieceOrder order)
{
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, part->count);
    ArenaMark mark = arena_mark(arena);
    SortKey *keys = ARENA_ARRAY(arena, SortKey, part->count);
    for (uint32_t i = 0; i < part->count; i++)
        keys[i] = key_of(part, i, order);
    tn_pack_sort(keys, part->count);
    for (uint32_t i = 0; i < part->count; i++)
        indices[i] = keys[i].index;
    tn_arena_release(arena, mark);
    return indices;
}

void tn_pack_offer(Part *part, const int64_t *offsets)
{
    int64_t height = 0;
    for (uint32_t i = 0; i < part->count; i++)
        height = max_i64(height, offsets[i] + part->pieces[i].size);
    if (height >= part->height)
        return;
    part->height = height;
    for (uint32_t i = 0; i < part->count; i++)
        part->pieces[i].item->offset = offsets[i];
}
