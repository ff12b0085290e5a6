/* shape_search.c: a depth-first search for parts with gaps or fixed buffers, which have no skyline:
 * a buffer may go under a fixed one, or into the gap of another.
 *
 * Each loose piece knows the lowest offset that is free for it. The piece for which that is least
 * is either placed there, or deferred until another takes that place. This reaches each packing in
 * which no buffer can move down, and so a lowest one, provided that all bands start at their
 * piece's first byte. Other shapes can hook into each other, so for them a failure proves nothing.
 */
#include "pack/shape.h"

/* The shortest attempts end after this many failures. */
enum { PATIENCE = 30 };

/* What it costs to sort one band or contact. */
enum { STEPS_PER_KEY = 40 };

typedef struct {
    int64_t *where, was;
} Undo;

typedef struct {
    uint32_t piece, undos; /* how many there were before it was placed */
} Choice;

struct ShapeSearch {
    Arena *arena;
    const Shapes *shapes;
    const uint32_t *orders[3];
    int64_t *offsets, *lowest, *deferred, *priority, *blame; /* of each piece */
    int64_t *sums;                                           /* of each section */
    SortKey *keys;                                           /* of each band */
    VEC(Undo) undos;
    VEC(Choice) choices;
    int64_t capacity, steps;
    uint64_t attempts, random;
};

ShapeSearch *tn_shape_search(Arena *arena, const Shapes *shapes)
{
    const Part *part = shapes->part;
    ShapeSearch *search = ARENA_NEW(arena, ShapeSearch);
    *search = (ShapeSearch){.arena = arena, .shapes = shapes};
    search->orders[0] = tn_pack_order(arena, part, LONGEST_FIRST);
    search->orders[1] = tn_pack_order(arena, part, BULKIEST_FIRST);
    search->orders[2] = tn_pack_order(arena, part, LARGEST_FIRST);
    search->offsets = ARENA_ARRAY(arena, int64_t, part->count);
    search->lowest = ARENA_ARRAY(arena, int64_t, part->count);
    search->deferred = ARENA_ARRAY(arena, int64_t, part->count);
    search->priority = ARENA_ARRAY(arena, int64_t, part->count);
    search->blame = ARENA_ARRAY(arena, int64_t, part->count);
    search->sums = ARENA_ARRAY(arena, int64_t, shapes->sections);
    search->keys = ARENA_ARRAY(arena, SortKey, shapes->bands.count);
    return search;
}

static int64_t find_lowest(ShapeSearch *search, uint32_t piece)
{
    const size_t *start = search->shapes->start;
    search->steps += STEPS_PER_KEY * (int64_t)(1 + start[piece + 1] - start[piece]);
    return tn_shapes_lowest(search->shapes, piece, search->offsets);
}

static void restart(ShapeSearch *search)
{
    uint32_t count = search->shapes->part->count;
    const uint32_t *order = search->orders[search->attempts % COUNT_OF(search->orders)];
    search->undos.count = search->choices.count = 0;
    memcpy(search->offsets, search->shapes->fixed, count * sizeof *search->offsets);
    for (uint32_t rank = 0; rank < count; rank++) {
        uint32_t piece = order[rank];
        search->blame[piece] = search->blame[piece] * 15 / 16;
        search->priority[piece] =
            search->blame[piece] + random_below(&search->random, count / 4 + 2) - rank;
        search->deferred[piece] = 0;
        search->lowest[piece] = search->offsets[piece] == UNPLACED ? find_lowest(search, piece)
                                                                   : search->offsets[piece];
    }
}

static void change(ShapeSearch *search, int64_t *where, int64_t value)
{
    VEC_PUSH(search->arena, search->undos, (Undo){where, *where});
    *where = value;
}

static void place(ShapeSearch *search, uint32_t piece)
{
    const Shapes *shapes = search->shapes;
    int64_t offset = search->lowest[piece];
    VEC_PUSH(search->arena, search->choices, (Choice){piece, search->undos.count});
    change(search, &search->offsets[piece], offset);
    for (size_t i = shapes->start[piece]; i < shapes->start[piece + 1]; i++) {
        const Band *own = &shapes->bands.at[shapes->contacts[i].own];
        const Band *other = &shapes->bands.at[shapes->contacts[i].other];
        int64_t *lowest = &search->lowest[other->piece];
        if (*lowest + other->low < offset + own->high &&
            offset + own->low < *lowest + other->high) {
            change(search, lowest, find_lowest(search, other->piece));
            change(search, &search->deferred[other->piece], 0);
        }
    }
}

static void defer_last_choice(ShapeSearch *search)
{
    Choice choice = VEC_POP(search->choices);
    while (search->undos.count > choice.undos) {
        Undo last = VEC_POP(search->undos);
        *last.where = last.was;
    }
    change(search, &search->deferred[choice.piece], 1);
}

/* The number of pieces if none can be placed. */
static uint32_t next_piece(const ShapeSearch *search)
{
    uint32_t count = search->shapes->part->count, best = count;
    const int64_t *lowest = search->lowest, *priority = search->priority;
    for (uint32_t i = 0; i < count; i++)
        if (search->offsets[i] == UNPLACED && !search->deferred[i] &&
            (best == count || lowest[i] < lowest[best] ||
             (lowest[i] == lowest[best] && priority[i] > priority[best])))
            best = i;
    return best;
}

/* Where a piece starts at the least, if none is placed below `level` from now on. */
static int64_t least_offset(const ShapeSearch *search, uint32_t piece, int64_t level)
{
    int64_t lowest = search->lowest[piece];
    if (!search->deferred[piece])
        return lowest;
    return search->shapes->has_raised ? lowest + 1 : max_i64(lowest + 1, level);
}

/* A deferred piece that lies wholly below the level will never lose its place to another. */
static bool pieces_fit(const ShapeSearch *search, int64_t level)
{
    const Part *part = search->shapes->part;
    for (uint32_t i = 0; i < part->count; i++) {
        int64_t size = part->pieces[i].size;
        if (least_offset(search, i, level) > search->capacity - size ||
            (search->deferred[i] && !search->shapes->has_raised &&
             search->lowest[i] + size <= level))
            return false;
    }
    return true;
}

/* In each section, the bands that cannot start below some offset must fit above it. */
static bool sections_fit(ShapeSearch *search, int64_t level)
{
    const Shapes *shapes = search->shapes;
    uint32_t count = 0;
    for (uint32_t i = 0; i < shapes->bands.count; i++) {
        const Band *band = &shapes->bands.at[i];
        int64_t low = least_offset(search, band->piece, level) + band->low;
        if (search->offsets[band->piece] == UNPLACED || low >= level)
            search->keys[count++] = (SortKey){-low, 0, i};
    }
    tn_pack_sort(search->keys, count);
    memset(search->sums, 0, shapes->sections * sizeof *search->sums);
    search->steps += STEPS_PER_KEY * (int64_t)count;
    for (uint32_t i = 0; i < count; i++) {
        const Band *band = &shapes->bands.at[search->keys[i].index];
        int64_t room = search->capacity + search->keys[i].major;
        search->steps += band->end - band->first;
        for (uint32_t section = band->first; section < band->end; section++) {
            if ((search->sums[section] += band->high - band->low) > room) {
                search->blame[band->piece]++;
                return false;
            }
        }
    }
    return true;
}

static bool is_complete(const ShapeSearch *search)
{
    for (uint32_t i = 0; i < search->shapes->part->count; i++)
        if (search->offsets[i] == UNPLACED)
            return false;
    return pieces_fit(search, 0);
}

/* Each move visits every band, so an attempt is quadratic; the effort bounds it. */
static SearchResult explore(ShapeSearch *search, int64_t patience, int64_t effort)
{
    const Shapes *shapes = search->shapes;
    while (patience > 0 && search->steps < effort) {
        search->steps += STEPS_PER_KEY + 3 * ((int64_t)shapes->part->count + shapes->bands.count);
        uint32_t piece = next_piece(search);
        if (piece == shapes->part->count) {
            if (is_complete(search))
                return SEARCH_FITS;
        } else if (pieces_fit(search, search->lowest[piece]) &&
                   sections_fit(search, search->lowest[piece])) {
            place(search, piece);
            continue;
        }
        if (search->choices.count == 0)
            return shapes->has_raised ? SEARCH_EXHAUSTED : SEARCH_CANNOT_FIT;
        defer_last_choice(search);
        patience--;
    }
    return SEARCH_GAVE_UP;
}

SearchResult tn_shape_search_attempt(ShapeSearch *search, int64_t capacity, int64_t *effort)
{
    search->capacity = capacity;
    search->steps = 0;
    restart(search);
    SearchResult result = explore(search, PATIENCE * tn_luby(++search->attempts), *effort);
    if (result == SEARCH_FITS)
        tn_pack_offer(search->shapes->part, search->offsets);
    *effort -= search->steps;
    return result;
}
