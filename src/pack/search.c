/* search.c: a depth-first search among the packings that are pushed fully down, as in MiniMalloc
 * (Moffitt, 2023). Each choice takes a piece that lies within a valley, and either places it there
 * or defers it. A valley with no piece left to try is filled up to its brim.
 *
 * A failure names the sections that prove it, and choices that lie elsewhere are not retried. An
 * early mistake is still costly to undo, so most attempts are short. */
#include "pack/search.h"

#include "pack/guide.h"

/* The shortest attempts end after this many failures. */
enum { PATIENCE = 100 };

/* What any move costs, besides the pieces and sections that it visits. */
enum { STEPS_PER_MOVE = 100 };

/* The changes to be taken back grow with the pairs, so this bounds the memory. */
enum { MOST_SEARCHED_PAIRS = 1 << 21 };

typedef struct {
    bool is_choice;   /* it placed a piece; any other move was forced */
    uint32_t at;      /* the loose piece */
    uint32_t changes; /* how many the pile had before */
    Span span;        /* what it changes */
    Span reasons;     /* the sections that forced it */
} Move;

struct Search {
    Part *part;
    Pile pile;
    Guide *guide;
    VEC(Move) moves;
    uint64_t attempts;
};

/* Each move visits every loose piece, so even an attempt that never fails is quadratic. */
bool tn_search_is_affordable(const Part *part, int64_t effort)
{
    return part->pairs <= MOST_SEARCHED_PAIRS && effort / part->count >= 2 * (int64_t)part->count;
}

Search *tn_search(Arena *arena, Part *part)
{
    Search *search = ARENA_NEW(arena, Search);
    search->part = part;
    search->pile = tn_pile(arena, part);
    search->guide = tn_guide(&search->pile);
    return search;
}

/* Makes the next move, and returns false if it fails. */
static bool advance(Search *search)
{
    Pile *pile = &search->pile;
    Advice advice = tn_guide_advise(search->guide);
    if (advice.at == NO_PIECE) {
        Valley valley = advice.valley;
        VEC_PUSH(pile->arena, search->moves,
                 (Move){false, NO_PIECE, pile->changes.count, valley.span, valley.with_sides});
        return tn_pile_fill(pile, valley.span, valley.brim);
    }
    Span span = pile->loose[advice.at].span;
    VEC_PUSH(pile->arena, search->moves, (Move){true, advice.at, pile->changes.count, span, span});
    return tn_pile_place(pile, advice.at);
}

/* Takes moves back, up to the last choice that had a part in the failure. That one stays on the
 * list, for its piece to be deferred. False if there is no such choice. */
static bool retreat(Search *search)
{
    Pile *pile = &search->pile;
    Span culprits = pile->culprits;
    for (; search->moves.count > 0; search->moves.count--) {
        Move *move = &VEC_LAST(search->moves);
        tn_pile_undo(pile, move->changes);
        if (move->is_choice)
            tn_pile_lift(pile, move->at);
        if (!spans_meet(move->span, culprits))
            continue;
        culprits = span_hull(culprits, move->reasons);
        if (move->is_choice) {
            move->is_choice = false;
            move->reasons = culprits;
            return true;
        }
    }
    return false;
}

int64_t tn_luby(uint64_t n)
{
    for (;;) {
        uint64_t half = (uint64_t)1 << (63 - __builtin_clzll(n));
        if (n == 2 * half - 1)
            return (int64_t)half;
        n -= half - 1;
    }
}

/* Only failures since it last got further than before use up its patience. */
static SearchResult explore(Search *search, int64_t patience, int64_t effort)
{
    Pile *pile = &search->pile;
    uint32_t fewest_loose = pile->loose_count;
    bool fits = true;
    for (int64_t failures = 0; failures < patience && pile->steps < effort;) {
        pile->steps += STEPS_PER_MOVE;
        if (!fits) {
            failures++;
            tn_guide_learn(search->guide);
            if (!retreat(search))
                return SEARCH_CANNOT_FIT;
            fits = tn_pile_defer(pile, VEC_LAST(search->moves).at);
            continue;
        }
        if (pile->loose_count == 0)
            return SEARCH_FITS;
        if (pile->loose_count < fewest_loose) {
            fewest_loose = pile->loose_count;
            failures = 0;
        }
        fits = advance(search);
    }
    return SEARCH_GAVE_UP;
}

SearchResult tn_search_attempt(Search *search, int64_t capacity, int64_t *effort)
{
    search->pile.steps = 0;
    search->moves.count = 0;
    tn_pile_clear(&search->pile, capacity);
    tn_guide_restart(search->guide);
    SearchResult result = explore(search, PATIENCE * tn_luby(++search->attempts), *effort);
    if (result == SEARCH_FITS)
        tn_pack_offer(search->part, search->pile.offsets);
    *effort -= search->pile.steps;
    return result;
}
