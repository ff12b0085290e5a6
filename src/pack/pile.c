/* pile.c: the moves of the search, and the bound that ends it early: in each section, the pieces
 * that cannot start below a level must fit between that level and the capacity.
 * A move costs O(pieces + sections), which it adds to `steps`. */
#include "pack/pile.h"

Pile tn_pile(Arena *arena, const Part *part)
{
    return (Pile){.arena = arena,
                  .part = part,
                  .loose = ARENA_ARRAY(arena, Loose, part->count),
                  .offsets = ARENA_ARRAY(arena, int64_t, part->count),
                  .floors = ARENA_ARRAY(arena, int64_t, part->sections),
                  .rest = ARENA_ARRAY(arena, int64_t, part->sections),
                  .crossing = ARENA_ARRAY(arena, int64_t, part->sections + 1),
                  .sums = ARENA_ARRAY(arena, int64_t, part->sections + 1),
                  .between = ARENA_ARRAY(arena, const Loose *, part->count)};
}

static void count_piece(Pile *pile, const Loose *loose, int64_t sign)
{
    Span span = loose->span;
    int64_t size = sign * loose->size;
    for (uint32_t section = span.first; section < span.end; section++)
        pile->rest[section] += size;
    for (uint32_t section = span.first + 1; section < span.end; section++)
        pile->crossing[section] += sign;
    pile->steps += span.end - span.first;
}

void tn_pile_clear(Pile *pile, int64_t capacity)
{
    const Part *part = pile->part;
    pile->capacity = capacity;
    pile->least = INT64_MAX;
    pile->loose_count = part->count;
    pile->changes.count = 0;
    for (uint32_t section = 0; section < part->sections; section++)
        pile->floors[section] = pile->rest[section] = pile->crossing[section] = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        const Piece *piece = &part->pieces[i];
        int64_t size = aligned_up(piece->size, part->grain);
        pile->loose[i] = (Loose){.span = {piece->first, piece->end}, .size = size, .piece = i};
        pile->padding = max_i64(pile->padding, size - piece->size);
        pile->least = min_i64(pile->least, size);
        count_piece(pile, &pile->loose[i], 1);
    }
}

static void change(Pile *pile, int64_t *where, int64_t value)
{
    VEC_PUSH(pile->arena, pile->changes, (Change){where, *where});
    *where = value;
}

void tn_pile_undo(Pile *pile, uint32_t count)
{
    pile->steps += pile->changes.count - count;
    while (pile->changes.count > count) {
        Change last = VEC_POP(pile->changes);
        *last.where = last.was;
    }
}

/* The pieces of `section` that cannot start below `level` are too large together. What holds each
 * one up is the nearest floor that high on either side, or else its own deferral. */
static bool overflow(Pile *pile, uint32_t section, int64_t level)
{
    uint32_t left = section + 1, right = section;
    while (left > 0 && pile->floors[left - 1] < level)
        left--;
    while (right < pile->part->sections && pile->floors[right] < level)
        right++;
    Span culprits = {section, section + 1};
    for (const Loose *loose = pile->loose; loose != pile->loose + pile->loose_count; loose++) {
        if (loose->lowest < level || !spans_meet(loose->span, (Span){section, section + 1}))
            continue;
        bool on_left = loose->span.first<left, on_right = loose->span.end> right;
        if (on_left && (!on_right || section + 1 - left < right - section))
            culprits.first = left - 1;
        else if (on_right)
            culprits.end = right + 1;
    }
    pile->steps += pile->loose_count;
    pile->overflow = section;
    pile->culprits = culprits;
    return false;
}

/* Sums, for each section of `span`, the pieces that cannot start below `high`. Lists those between
 * the two levels, highest first, and returns how many they are. */
static uint32_t gather(Pile *pile, Span span, int64_t low, int64_t high)
{
    int64_t *sums = pile->sums;
    memset(sums + span.first, 0, (span.end - span.first + 1) * sizeof *sums);
    uint32_t count = 0;
    for (const Loose *loose = pile->loose; loose != pile->loose + pile->loose_count; loose++) {
        if (loose->lowest <= low || !spans_meet(loose->span, span))
            continue;
        if (loose->lowest >= high) {
            sums[max_i64(loose->span.first, span.first)] += loose->size;
            sums[min_i64(loose->span.end, span.end)] -= loose->size;
            continue;
        }
        uint32_t at = count++;
        for (; at > 0 && pile->between[at - 1]->lowest < loose->lowest; at--)
            pile->between[at] = pile->between[at - 1];
        pile->between[at] = loose;
        pile->steps += (count - at) / 2;
    }
    for (uint32_t section = span.first + 1; section < span.end; section++)
        sums[section] += sums[section - 1];
    pile->steps += pile->loose_count + span.end - span.first;
    return count;
}

/* Checks the bound after pieces within `span` have been lifted from `low` or above to `high`. */
static bool still_fits(Pile *pile, Span span, int64_t low, int64_t high)
{
    uint32_t count = gather(pile, span, low, high);
    int64_t *sums = pile->sums, ceiling = pile->capacity + pile->padding;
    for (uint32_t section = span.first; section < span.end; section++)
        if (sums[section] > ceiling - high && sums[section] > 0)
            return overflow(pile, section, high);
    for (uint32_t i = 0; i < count; i++) {
        Loose loose = *pile->between[i];
        int64_t first = max_i64(loose.span.first, span.first);
        int64_t end = min_i64(loose.span.end, span.end);
        pile->steps += (end - first) / 2;
        for (int64_t section = first; section < end; section++)
            if ((sums[section] += loose.size) > ceiling - loose.lowest)
                return overflow(pile, (uint32_t)section, loose.lowest);
    }
    return true;
}

/* Two such pieces, one right on the other, can trade places. */
static bool can_swap(const Pile *pile, const Loose *a, const Loose *b)
{
    const Piece *x = &pile->part->pieces[a->piece], *y = &pile->part->pieces[b->piece];
    return x->first == y->first && x->end == y->end && x->alignment == pile->part->grain &&
           y->alignment == pile->part->grain && a->size - x->size == b->size - y->size;
}

/* Raises the floor of `span`, for the piece `placed` or, if that is NULL, for a gap. */
static bool raise_floor(Pile *pile, Span span, int64_t floor, const Loose *placed)
{
    int64_t old_floor = pile->floors[span.first], highest = floor;
    for (uint32_t section = span.first; section < span.end; section++)
        change(pile, &pile->floors[section], floor);
    Span lifted = span;
    for (Loose *loose = pile->loose; loose != pile->loose + pile->loose_count; loose++) {
        if (!spans_meet(loose->span, span))
            continue;
        if (loose->deferred && placed && !can_swap(pile, loose, placed))
            change(pile, &loose->deferred, 0);
        int64_t lowest = loose->deferred ? floor + pile->least : floor;
        if (loose->lowest < lowest) {
            change(pile, &loose->lowest, lowest);
            lifted = span_hull(lifted, loose->span);
            highest = max_i64(highest, lowest);
        }
    }
    pile->steps += pile->loose_count;
    return still_fits(pile, lifted, old_floor, highest);
}

static void swap_with_last(Pile *pile, uint32_t at)
{
    Loose other = pile->loose[pile->loose_count - 1];
    pile->loose[pile->loose_count - 1] = pile->loose[at];
    pile->loose[at] = other;
}

bool tn_pile_place(Pile *pile, uint32_t at)
{
    swap_with_last(pile, at);
    const Loose *placed = &pile->loose[--pile->loose_count];
    const Piece *piece = &pile->part->pieces[placed->piece];
    count_piece(pile, placed, -1);
    int64_t offset = aligned_up(pile->floors[piece->first], piece->alignment);
    pile->offsets[placed->piece] = offset;
    if (offset + piece->size <= pile->capacity)
        return raise_floor(pile, placed->span, offset + placed->size, placed);
    pile->overflow = piece->first;
    pile->culprits = placed->span;
    return false;
}

void tn_pile_lift(Pile *pile, uint32_t at)
{
    count_piece(pile, &pile->loose[pile->loose_count++], 1);
    swap_with_last(pile, at);
}

bool tn_pile_defer(Pile *pile, uint32_t at)
{
    Loose *loose = &pile->loose[at];
    int64_t floor = pile->floors[loose->span.first];
    change(pile, &loose->deferred, 1);
    change(pile, &loose->lowest, floor + pile->least);
    return still_fits(pile, loose->span, floor, loose->lowest);
}

/* A deferred piece that the gap could hold might as well be there, which is known to fail. */
bool tn_pile_fill(Pile *pile, Span valley, int64_t floor)
{
    pile->steps += pile->loose_count;
    for (const Loose *loose = pile->loose; loose != pile->loose + pile->loose_count; loose++) {
        if (!loose->deferred || !spans_meet(loose->span, valley))
            continue;
        int64_t alignment = pile->part->pieces[loose->piece].alignment;
        if (aligned_up(pile->floors[valley.first], alignment) + loose->size <= floor) {
            pile->overflow = loose->span.first;
            pile->culprits = valley;
            return false;
        }
    }
    return raise_floor(pile, valley, floor, NULL);
}
