// RUN: test-arena
#include "fixture.h"

static bool is_filled(const char *bytes, size_t size, char value)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != value)
            return false;
    return true;
}

static void allocations_are_aligned_zeroed_and_apart(void **state)
{
    Fixture *f = *state;
    enum { COUNT = 500 };
    char *blocks[COUNT];
    size_t sizes[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        sizes[i] = random_below(f, i % 10 ? 100 : 2 * ARENA_LARGE);
        blocks[i] = arena_alloc(&f->arena, sizes[i]);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % ARENA_ALIGN, 0);
        assert_true(is_filled(blocks[i], sizes[i], 0));
        memset(blocks[i], (char)i, sizes[i]);
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_true(is_filled(blocks[i], sizes[i], (char)i));
}

static void a_release_keeps_only_what_is_older(void **state)
{
    Fixture *f = *state;
    char *small = memset(arena_alloc(&f->arena, 16), 'a', 16);
    char *large = memset(arena_alloc(&f->arena, ARENA_LARGE), 'b', ARENA_LARGE);
    ArenaMark mark = arena_mark(&f->arena);
    char *first = memset(arena_alloc(&f->arena, 16), 'c', 16);
    for (int i = 0; i < 100; i++)
        memset(arena_alloc(&f->arena, 999), 'd', 999);
    arena_alloc(&f->arena, ARENA_LARGE);
    size_t blocks = f->meter.live_blocks;

    tn_arena_release(&f->arena, mark);
    assert_int_equal(f->meter.live_blocks, blocks - 1);
    assert_ptr_equal(arena_alloc(&f->arena, 16), first);
    assert_true(is_filled(first, 16, 0));
    assert_true(is_filled(small, 16, 'a'));
    assert_true(is_filled(large, ARENA_LARGE, 'b'));
}

static void a_reset_arena_reuses_its_chunks(void **state)
{
    Fixture *f = *state;
    size_t requests[2];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 1000; i++)
            arena_alloc(&f->arena, 64);
        arena_reset(&f->arena);
        requests[round] = f->meter.requests;
    }
    assert_int_equal(requests[1], requests[0]);
}

/* Large allocations are linked to each other, and any of them may move. */
static void growing_keeps_the_bytes(void **state)
{
    Fixture *f = *state;
    char *blocks[3] = {0};
    for (size_t size = 0, larger = 5; larger < 64 * ARENA_LARGE; size = larger, larger *= 3) {
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            blocks[i] = tn_arena_grow(&f->arena, blocks[i], size, larger);
            assert_true(is_filled(blocks[i], size, (char)('a' + i)));
            memset(blocks[i], (char)('a' + i), larger);
        }
    }
}

static tn_status allocate(tn_context *context, void *size)
{
    arena_alloc(tn_scratch_open(&context->ctx), *(size_t *)size);
    return TN_OK;
}

static void running_out_of_memory_unwinds(void **state)
{
    Fixture *f = *state;
    assert_int_equal(tn_guarded(f->context, allocate, &(size_t){SIZE_MAX}), TN_OUT_OF_MEMORY);
    f->meter.failing_request = f->meter.requests + 1;
    assert_int_equal(tn_guarded(f->context, allocate, &(size_t){ARENA_LARGE}), TN_OUT_OF_MEMORY);
    assert_int_equal(tn_guarded(f->context, allocate, &(size_t){ARENA_LARGE}), TN_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(allocations_are_aligned_zeroed_and_apart),
        TEST(a_release_keeps_only_what_is_older),
        TEST(a_reset_arena_reuses_its_chunks),
        TEST(growing_keeps_the_bytes),
        TEST(running_out_of_memory_unwinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
