// RUN: test-pack-constraints
/* Gaps and fixed offsets, on seeded random problems, against a test of each moment and byte. */
#include "fixture.h"

enum { MOST_BUFFERS = 60, MOST_GAPS = 3, AMPLE_EFFORT = 1000 * 1000 * 1000, CROWD = 3200 };

typedef struct {
    tn_buffer buffers[MOST_BUFFERS];
    tn_buffer_constraints constraints[MOST_BUFFERS];
    tn_gap gaps[MOST_BUFFERS][MOST_GAPS];
    uint32_t count, times;
    bool has_raised_window;
} Problem;

/* A bit for each of its own bytes that a buffer needs at a time. */
static uint64_t needed(const Problem *p, size_t i, int64_t time)
{
    for (size_t k = 0; k < p->constraints[i].gap_count; k++) {
        tn_gap gap = p->gaps[i][k];
        if (gap.lower <= time && time < gap.upper)
            return (1ULL << gap.window_upper) - (1ULL << gap.window_lower);
    }
    const tn_buffer *b = &p->buffers[i];
    return b->lower <= time && time < b->upper ? (1ULL << b->size) - 1 : 0;
}

static bool overlap_at(const Problem *p, size_t i, size_t j, int64_t time)
{
    int64_t distance = p->buffers[i].offset - p->buffers[j].offset;
    if (distance < 0)
        return overlap_at(p, j, i, time);
    return distance < 32 && (needed(p, i, time) << distance & needed(p, j, time));
}

static bool overlap(const Problem *p, size_t i, size_t j)
{
    for (int64_t time = p->buffers[i].lower; time < p->buffers[i].upper; time++)
        if (overlap_at(p, i, j, time))
            return true;
    return false;
}

static void make_gaps(Fixture *f, Problem *p, uint32_t i, uint32_t windows)
{
    const tn_buffer *b = &p->buffers[i];
    size_t *count = &p->constraints[i].gap_count;
    for (int64_t time = b->lower; *count < MOST_GAPS && random_below(f, 2);) {
        tn_gap gap = {.lower = time + random_below(f, (uint32_t)(b->upper - time) + 1)};
        time = gap.upper = gap.lower + random_below(f, (uint32_t)(b->upper - gap.lower) + 1);
        gap.window_upper = windows > 0 ? random_below(f, (uint32_t)b->size + 1) : 0;
        gap.window_lower = windows > 1 ? random_below(f, (uint32_t)gap.window_upper + 1) : 0;
        p->has_raised_window |= gap.window_lower > 0;
        p->gaps[i][(*count)++] = gap;
    }
}

static void make_random(Fixture *f, Problem *p, uint32_t count, uint32_t times)
{
    *p = (Problem){.count = count, .times = 2 * times};
    uint32_t windows = random_below(f, 3), alignments = 1 + random_below(f, 3);
    uint32_t fixed = random_below(f, 3);
    for (uint32_t i = 0; i < count; i++) {
        int64_t lower = random_below(f, times), alignment = 1 + random_below(f, alignments);
        p->buffers[i] =
            (tn_buffer){lower, lower + random_below(f, 2 * times / 3 + 3), random_below(f, 6),
                        alignment, alignment * random_below(f, count)};
        p->constraints[i] = (tn_buffer_constraints){random_below(f, 8) < fixed, p->gaps[i], 0};
        make_gaps(f, p, i, windows);
    }
}

static bool fixed_overlap(const Problem *p)
{
    for (uint32_t i = 0; i < p->count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (p->constraints[i].is_fixed && p->constraints[j].is_fixed && overlap(p, i, j))
                return true;
    return false;
}

static void check_packing(const Problem *p, const Problem *given, tn_packing packing)
{
    int64_t height = 0, load = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        const tn_buffer *b = &p->buffers[i];
        assert_true(b->offset >= 0 && b->offset % b->alignment == 0);
        assert_true(!p->constraints[i].is_fixed || b->offset == given->buffers[i].offset);
        height = b->offset + b->size > height ? b->offset + b->size : height;
        for (uint32_t j = 0; j < i; j++)
            assert_false(overlap(p, i, j));
    }
    for (int64_t time = 0; time < p->times; time++) {
        int64_t bytes = 0;
        for (uint32_t i = 0; i < p->count; i++)
            bytes += __builtin_popcountll(needed(p, i, time));
        load = bytes > load ? bytes : load;
    }
    assert_int_equal(packing.height, height);
    assert_int_equal(packing.load, load);
    assert_in_range(packing.bound, load, height);
}

/* False if fixed buffers conflict. */
static bool pack(Fixture *f, Problem *p, tn_pack_goal goal, tn_packing *packing)
{
    Problem given = *p;
    tn_pack_conflict conflict;
    tn_status status = tn_pack_constrained_buffers(f->context, p->buffers, p->constraints, p->count,
                                                   &goal, packing, &conflict);
    assert_int_equal(conflict.is_found, fixed_overlap(&given));
    assert_int_equal(status, conflict.is_found ? TN_INVALID : TN_OK);
    if (!conflict.is_found) {
        check_packing(p, &given, *packing);
        return true;
    }
    assert_true(conflict.first < conflict.second);
    assert_true(p->constraints[conflict.first].is_fixed &&
                p->constraints[conflict.second].is_fixed);
    assert_true(overlap_at(&given, conflict.first, conflict.second, conflict.time));
    return false;
}

/* Tries every offset for each buffer from `i` on. */
static bool can_fit(Problem *p, uint32_t i, int64_t capacity)
{
    if (i == p->count)
        return true;
    tn_buffer *b = &p->buffers[i];
    bool is_fixed = p->constraints[i].is_fixed;
    for (b->offset = is_fixed ? b->offset : 0; b->offset + b->size <= capacity;
         b->offset += b->alignment) {
        uint32_t j = 0;
        while (j < i && !overlap(p, i, j))
            j++;
        if (j == i && can_fit(p, i + 1, capacity))
            return true;
        if (is_fixed)
            break;
    }
    return false;
}

static void tiny_problems_get_the_least_height(void **state)
{
    Fixture *f = *state;
    Problem p;
    int conflicts = 0, improved = 0;
    for (int round = 0; round < 4000; round++) {
        make_random(f, &p, 2 + random_below(f, 4), 2 + random_below(f, 3));
        tn_packing greedy, best;
        if (!pack(f, &p, (tn_pack_goal){0}, &greedy)) {
            conflicts++;
            continue;
        }
        pack(f, &p, (tn_pack_goal){.effort = AMPLE_EFFORT}, &best);
        improved += best.height < greedy.height;
        assert_true(p.has_raised_window || best.bound == best.height);
        assert_false(can_fit(&p, 0, best.bound - 1));
    }
    assert_true(conflicts > 20 && improved > 20);
}

static void larger_packings_are_valid(void **state)
{
    Fixture *f = *state;
    Problem p;
    for (int round = 0; round < 200; round++) {
        make_random(f, &p, 1 + random_below(f, MOST_BUFFERS), 2 + random_below(f, 30));
        tn_packing packing;
        if (pack(f, &p, (tn_pack_goal){0}, &packing))
            pack(f, &p, (tn_pack_goal){round % 2 ? packing.bound : 0, .effort = 500000}, &packing);
    }
}

/* So many are alive together that their pairs are not listed. */
static void a_crowd_avoids_fixed_buffers(void **state)
{
    Fixture *f = *state;
    static tn_buffer buffers[CROWD];
    static tn_buffer_constraints constraints[CROWD];
    for (int64_t i = 0; i < CROWD; i++) {
        buffers[i] = (tn_buffer){0, 1, 1 + random_below(f, 9), 1 + random_below(f, 4), 12 * i};
        constraints[i].is_fixed = random_below(f, 50) == 0;
    }
    assert_int_equal(tn_pack_constrained_buffers(f->context, buffers, constraints, CROWD,
                                                 &(tn_pack_goal){0}, &(tn_packing){0}, NULL),
                     TN_OK);
    for (int64_t i = 0; i < CROWD; i++) {
        const tn_buffer *a = &buffers[i];
        assert_true(constraints[i].is_fixed ? a->offset == 12 * i : a->offset % a->alignment == 0);
        for (const tn_buffer *b = buffers; b != a; b++)
            if (a->offset < b->offset + b->size && b->offset < a->offset + a->size)
                fail();
    }
}

static void wrong_constraints_are_refused(void **state)
{
    Fixture *f = *state;
    static const struct {
        int64_t offset;
        tn_gap gaps[2];
    } wrong[] = {{-2, {{0}}},
                 {1, {{0}}},
                 {TN_PACK_MAX_BYTES, {{0}}},
                 {0, {{0}, {3, 5, 0, 0}}},
                 {0, {{0}, {3, 2, 0, 0}}},
                 {0, {{0, 2, 0, 0}, {1, 3, 0, 0}}},
                 {0, {{0}, {1, 2, 0, 9}}},
                 {0, {{0}, {1, 2, -1, 2}}},
                 {0, {{0}, {1, 2, 3, 2}}}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(
            tn_pack_constrained_buffers(f->context, &(tn_buffer){0, 4, 8, 2, wrong[i].offset},
                                        &(tn_buffer_constraints){true, wrong[i].gaps, 2}, 1,
                                        &(tn_pack_goal){0}, &(tn_packing){0}, NULL),
            TN_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tiny_problems_get_the_least_height),
        TEST(larger_packings_are_valid),
        TEST(a_crowd_avoids_fixed_buffers),
        TEST(wrong_constraints_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
