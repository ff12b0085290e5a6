/* guide.c: works first on the section that is likeliest to fail, so that a hopeless start ends
 * soon, and there tries the piece that is likeliest to succeed. All sums are in integers, so every
 * machine makes the same choices. */
#include "pack/guide.h"

/* What counts for a piece. Being first in the order and not last is worth RANK_WORTH. */
enum {
    RANK_WORTH = 1 << 16,
    CHANCE_WORTH = RANK_WORTH / 2,
    BLAME_WORTH = RANK_WORTH / 6,     /* being stuck at every failure of an attempt */
    CORNER_WORTH = RANK_WORTH * 3 / 5 /* reaching a side; three times this if level with it too */
};

/* A failure counts for this much at first, and less with each attempt. */
enum { FAILURE_WEIGHT = 256 };

/* A section is half as urgent if a twentieth of the capacity is spare in it. */
enum { SLACK_STEPS = 320, HALVING_SLACK = SLACK_STEPS / 20 };

typedef struct {
    int64_t preference; /* in this attempt */
    int64_t stuck;      /* at how many of this attempt's failures */
    int64_t blame;      /* from earlier attempts */
} PieceRecord;

typedef struct {
    int64_t weight;        /* of its failures */
    uint32_t valley_end;   /* 0 if it is in no valley */
    int32_t option_change; /* its options, less those of the section before */
} SectionRecord;

struct Guide {
    Pile *pile;
    const uint32_t *longest, *bulkiest;
    PieceRecord *pieces;
    SectionRecord *sections;
    VEC(Valley) valleys;
    int64_t failures; /* in this attempt */
    uint64_t random;
};

Guide *tn_guide(Pile *pile)
{
    Arena *arena = pile->arena;
    Guide *guide = ARENA_NEW(arena, Guide);
    guide->pile = pile;
    guide->longest = tn_pack_order(arena, pile->part, LONGEST_FIRST);
    guide->bulkiest = tn_pack_order(arena, pile->part, BULKIEST_FIRST);
    guide->pieces = ARENA_ARRAY(arena, PieceRecord, pile->part->count);
    guide->sections = ARENA_ARRAY(arena, SectionRecord, pile->part->sections + 1);
    return guide;
}

void tn_guide_restart(Guide *guide)
{
    const Part *part = guide->pile->part;
    const uint32_t *order = random_below(&guide->random, 4) == 3 ? guide->bulkiest : guide->longest;
    for (uint32_t rank = 0; rank < part->count; rank++) {
        PieceRecord *piece = &guide->pieces[order[rank]];
        piece->blame = piece->blame * 9 / 10 + piece->stuck * BLAME_WORTH / (guide->failures + 1);
        piece->stuck = 0;
        piece->preference = piece->blame + random_below(&guide->random, CHANCE_WORTH) -
                            (int64_t)rank * RANK_WORTH / part->count;
    }
    for (uint32_t section = 0; section < part->sections; section++)
        guide->sections[section].weight = guide->sections[section].weight * 7 / 10;
    guide->failures = 0;
}

static bool covers(const Loose *loose, uint32_t section)
{
    return loose->span.first <= section && section < loose->span.end;
}

/* A piece that is held up over an overflowing section should have been placed sooner. */
void tn_guide_learn(Guide *guide)
{
    Pile *pile = guide->pile;
    guide->failures++;
    guide->sections[pile->overflow].weight += FAILURE_WEIGHT;
    int64_t near_floor = pile->floors[pile->overflow] + pile->least;
    for (const Loose *loose = pile->loose; loose != pile->loose + pile->loose_count; loose++)
        if (covers(loose, pile->overflow) && loose->lowest > near_floor)
            guide->pieces[loose->piece].stuck++;
    pile->steps += pile->loose_count;
}

static void find_valleys(Guide *guide)
{
    const Pile *pile = guide->pile;
    const int64_t *floors = pile->floors, *crossing = pile->crossing;
    guide->valleys.count = 0;
    for (uint32_t first = 0, end = 1; first < pile->part->sections; first = end++) {
        while (crossing[end] && floors[end] == floors[first])
            end++;
        Valley valley = {{first, end}, {first, end}, INT64_MAX};
        if (crossing[first])
            valley.brim = floors[--valley.with_sides.first];
        if (crossing[end])
            valley.brim = min_i64(valley.brim, floors[valley.with_sides.end++]);
        bool is_valley = valley.brim > floors[first] && pile->rest[first] > 0;
        if (is_valley)
            VEC_PUSH(pile->arena, guide->valleys, valley);
        for (uint32_t section = first; section < end; section++) {
            guide->sections[section].valley_end = is_valley ? end : 0;
            guide->sections[section].option_change = 0;
        }
    }
}

static bool is_option(const Guide *guide, const Loose *loose)
{
    return loose->span.end <= guide->sections[loose->span.first].valley_end && !loose->deferred;
}

/* No option leaves its valley, so each valley's count starts from 0. */
static void count_options(Guide *guide)
{
    const Pile *pile = guide->pile;
    for (const Loose *loose = pile->loose; loose != pile->loose + pile->loose_count; loose++) {
        if (!is_option(guide, loose))
            continue;
        SectionRecord *first = &guide->sections[loose->span.first];
        first->option_change++;
        if (loose->span.end < first->valley_end)
            guide->sections[loose->span.end].option_change--;
    }
}

typedef struct {
    const Valley *valley;
    uint32_t section;
    int64_t urgency; /* 0 if the valley has no option */
} Site;

/* With room to spare, leaving a gap is one more option. */
static Site most_urgent_site(const Guide *guide, const Valley *valley)
{
    Pile *pile = guide->pile;
    int64_t room = pile->capacity + pile->padding - pile->floors[valley->span.first];
    int64_t slack_step = pile->capacity / SLACK_STEPS + 1, options = 0;
    Site best = {.valley = valley};
    for (uint32_t section = valley->span.first; section < valley->span.end; section++) {
        options += guide->sections[section].option_change;
        if (options == 0)
            continue;
        int64_t slack = max_i64(room - pile->rest[section], 0);
        int64_t ease = (options + (slack > 0)) * (HALVING_SLACK + slack / slack_step);
        int64_t urgency = 1 + ((guide->sections[section].weight + FAILURE_WEIGHT) << 16) / ease;
        if (urgency > best.urgency)
            best = (Site){valley, section, urgency};
        pile->steps += 4;
    }
    return best;
}

/* A piece that fills a corner leaves a skyline with fewer steps. */
static int64_t merit(const Guide *guide, const Valley *valley, const Loose *loose)
{
    const int64_t *floors = guide->pile->floors;
    int64_t top = loose->lowest + loose->size, corners = 0;
    if (loose->span.first == valley->span.first)
        corners += floors[valley->with_sides.first] == top ? 3 : 1;
    if (loose->span.end == valley->span.end)
        corners += floors[valley->with_sides.end - 1] == top ? 3 : 1;
    return guide->pieces[loose->piece].preference + corners * CORNER_WORTH;
}

static uint32_t best_piece(const Guide *guide, Site site)
{
    const Pile *pile = guide->pile;
    uint32_t best = NO_PIECE;
    int64_t best_merit = INT64_MIN;
    for (uint32_t at = 0; at < pile->loose_count; at++) {
        const Loose *loose = &pile->loose[at];
        if (!covers(loose, site.section) || !is_option(guide, loose))
            continue;
        int64_t its_merit = merit(guide, site.valley, loose);
        if (its_merit > best_merit) {
            best_merit = its_merit;
            best = at;
        }
    }
    return best;
}

Advice tn_guide_advise(Guide *guide)
{
    Pile *pile = guide->pile;
    pile->steps += 2 * ((int64_t)pile->loose_count + pile->part->sections);
    find_valleys(guide);
    count_options(guide);
    Site best = {.valley = guide->valleys.at};
    VEC_EACH(const Valley, valley, guide->valleys) {
        Site site = most_urgent_site(guide, valley);
        if (site.urgency == 0)
            return (Advice){*valley, NO_PIECE};
        if (site.urgency > best.urgency)
            best = site;
    }
    return (Advice){*best.valley, best_piece(guide, best)};
}
