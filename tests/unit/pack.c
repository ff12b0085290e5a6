// RUN: test-pack
/* The packer, through tenure.h, on seeded random problems. */
#include "fixture.h"

enum { MOST_BUFFERS = 400, MOST_TINY = 7, AMPLE_EFFORT = 1000 * 1000 * 1000 };

typedef struct {
    tn_buffer buffers[MOST_BUFFERS];
    uint32_t count;
} Problem;

static bool live_together(const tn_buffer *a, const tn_buffer *b)
{
    return a->lower < a->upper && b->lower < b->upper && a->lower < b->upper &&
           b->lower < a->upper && a->size > 0 && b->size > 0;
}

static int64_t bytes_alive(const Problem *p, int64_t time)
{
    int64_t bytes = 0;
    for (const tn_buffer *b = p->buffers; b != p->buffers + p->count; b++)
        bytes += b->lower <= time && time < b->upper ? b->size : 0;
    return bytes;
}

static void check_packing(const Problem *p, tn_packing packing)
{
    int64_t height = 0;
    for (const tn_buffer *a = p->buffers; a != p->buffers + p->count; a++) {
        assert_true(a->offset >= 0 && a->offset % a->alignment == 0);
        assert_true(bytes_alive(p, a->lower) <= packing.load);
        height = a->offset + a->size > height ? a->offset + a->size : height;
        for (const tn_buffer *b = p->buffers; b != a; b++)
            if (live_together(a, b))
                assert_true(a->offset + a->size <= b->offset || b->offset + b->size <= a->offset);
    }
    assert_int_equal(packing.height, height);
    assert_int_equal(packing.load, bytes_alive(p, packing.busiest));
    assert_in_range(packing.bound, packing.load, packing.height);
}

static tn_packing packed(Fixture *f, Problem *p, int64_t capacity, int64_t effort)
{
    tn_pack_goal goal = {.capacity = capacity, .effort = effort};
    tn_packing packing;
    assert_int_equal(tn_pack_buffers(f->context, p->buffers, p->count, &goal, &packing), TN_OK);
    check_packing(p, packing);
    return packing;
}

/* Alignments are all 1, all one larger number, or mixed. Some buffers are empty, or never alive. */
static void make_random(Fixture *f, Problem *p, uint32_t count, uint32_t times, uint32_t longest)
{
    uint32_t kind = random_below(f, 3), shared = kind == 0 ? 1 : 1 + random_below(f, 4);
    p->count = count;
    for (uint32_t i = 0; i < count; i++) {
        int64_t lower = (int64_t)random_below(f, times) - 2;
        int64_t length = random_below(f, 20) ? 1 + random_below(f, longest) : 0;
        int64_t alignment = kind == 2 ? shared * (1 + random_below(f, 4)) : shared;
        p->buffers[i] = (tn_buffer){lower, lower + length, random_below(f, 12), alignment, -1};
    }
}

/* Tries every order, and drops each buffer onto the earlier ones. Some order is a best packing's.
 */
static int64_t least_height(Problem *p, uint32_t placed, int64_t height, int64_t best)
{
    if (placed == p->count || height >= best)
        return height < best ? height : best;
    for (uint32_t i = placed; i < p->count; i++) {
        tn_buffer next = p->buffers[i];
        p->buffers[i] = p->buffers[placed];
        next.offset = 0;
        for (const tn_buffer *b = p->buffers; b != p->buffers + placed; b++)
            while (live_together(&next, b) && next.offset < b->offset + b->size)
                next.offset += next.alignment;
        p->buffers[placed] = next;
        int64_t top = next.offset + next.size;
        best = least_height(p, placed + 1, top > height ? top : height, best);
        p->buffers[placed] = p->buffers[i];
        p->buffers[i] = next;
    }
    return best;
}

static void tiny_problems_get_the_least_height(void **state)
{
    Fixture *f = *state;
    Problem p;
    int improved = 0;
    for (int round = 0; round < 3000; round++) {
        make_random(f, &p, random_below(f, MOST_TINY + 1), 2 + random_below(f, 6), 4);
        int64_t least = least_height(&p, 0, 0, INT64_MAX);
        tn_packing packing = packed(f, &p, 0, AMPLE_EFFORT);
        assert_int_equal(packing.height, least);
        assert_int_equal(packing.bound, least);
        assert_int_equal(packed(f, &p, least, AMPLE_EFFORT).height, least);
        if (least > 1)
            assert_int_equal(packed(f, &p, least - 1, AMPLE_EFFORT).bound, least);
        improved += packed(f, &p, 0, 0).height > least;
    }
    assert_true(improved > 100);
}

static void packings_are_valid_and_repeat(void **state)
{
    Fixture *f = *state;
    Problem p;
    for (int round = 0; round < 60; round++) {
        make_random(f, &p, random_below(f, MOST_BUFFERS), 1 + random_below(f, 300),
                    1 + random_below(f, 100));
        Problem again = p;
        int64_t greedy = packed(f, &p, 0, 0).height;
        assert_true(packed(f, &p, 0, 1000000).height <= greedy);
        packed(f, &again, 0, 1000000);
        assert_memory_equal(p.buffers, again.buffers, p.count * sizeof(tn_buffer));
    }
}

/* Cuts a square into rectangles, which so have a packing with no gap. */
static void make_puzzle(Fixture *f, Problem *p, uint32_t count, int64_t side)
{
    p->buffers[0] = (tn_buffer){0, side, side, 1, 0};
    for (p->count = 1; p->count < count;) {
        tn_buffer *old = &p->buffers[random_below(f, p->count)], cut = *old;
        bool in_time = random_below(f, 2);
        uint32_t extent = (uint32_t)(in_time ? old->upper - old->lower : old->size);
        if (extent < side / 8)
            continue;
        int64_t at = 1 + random_below(f, extent - 1);
        if (in_time) {
            old->upper = cut.lower = old->lower + at;
        } else {
            old->size = at;
            cut.size -= at;
        }
        p->buffers[p->count++] = cut;
    }
}

/* A search that skipped a choice that mattered would claim that some of these cannot fit. */
static void a_cut_square_is_put_together_again(void **state)
{
    Fixture *f = *state;
    Problem p;
    int improved = 0;
    for (int round = 0; round < 200; round++) {
        int64_t side = round % 2 ? 32 : 1000;
        make_puzzle(f, &p, 20 + random_below(f, 40), side);
        improved += packed(f, &p, 0, 0).height > side;
        assert_int_equal(packed(f, &p, side, AMPLE_EFFORT).height, side);
    }
    assert_true(improved > 50);
}

static void sums_near_the_limit_do_not_overflow(void **state)
{
    Fixture *f = *state;
    Problem p;
    for (int round = 0; round < 300; round++) {
        make_random(f, &p, MOST_TINY, 5, 4);
        int64_t least = least_height(&p, 0, 0, INT64_MAX), sum = 0;
        for (uint32_t i = 0; i < MOST_TINY; i++)
            sum += p.buffers[i].size + p.buffers[i].alignment;
        int64_t scale = TN_PACK_MAX_BYTES / sum;
        for (uint32_t i = 0; i < p.count; i++) {
            p.buffers[i].size *= scale;
            p.buffers[i].alignment *= scale;
            p.buffers[i].lower *= INT64_MAX / 8;
            p.buffers[i].upper *= INT64_MAX / 8;
        }
        assert_int_equal(packed(f, &p, 0, AMPLE_EFFORT).height, least * scale);
        packed(f, &p, INT64_MAX, INT64_MAX);
    }
}

static void wrong_requests_are_refused(void **state)
{
    Fixture *f = *state;
    tn_buffer wrong[] = {{1, 0, 1, 1, 0},
                         {0, 1, -1, 1, 0},
                         {0, 1, 1, 0, 0},
                         {0, 1, TN_PACK_MAX_BYTES, 1, 0},
                         {0, 1, INT64_MAX, INT64_MAX, 0}};
    tn_pack_goal goal = {0};
    tn_packing packing;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(tn_pack_buffers(f->context, &wrong[i], 1, &goal, &packing), TN_INVALID);
    assert_int_equal(tn_pack_buffers(f->context, NULL, TN_PACK_MAX_BUFFERS + 1, &goal, &packing),
                     TN_INVALID);
    assert_int_equal(tn_pack_buffers(f->context, NULL, 0, &goal, &packing), TN_OK);
    goal.effort = -1;
    assert_int_equal(tn_pack_buffers(f->context, NULL, 0, &goal, &packing), TN_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tiny_problems_get_the_least_height), TEST(packings_are_valid_and_repeat),
        TEST(a_cut_square_is_put_together_again), TEST(sums_near_the_limit_do_not_overflow),
        TEST(wrong_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
