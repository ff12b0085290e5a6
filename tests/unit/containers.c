// RUN: test-containers
#include "fixture.h"

enum { MANY = 20000 };

static void empty_containers_hold_nothing(void **state)
{
    (void)state;
    Indices vec = {0};
    VEC_EACH(uint32_t, item, vec)
        fail();
    assert_int_equal(tn_index_map_get(&(IndexMap){0}, 1), 0);
    assert_null(tn_text_map_get(&(TextMap){0}, text_of("")));
}

static void vectors_keep_their_order_as_they_grow(void **state)
{
    Fixture *f = *state;
    Indices up = {0}, down = {0};
    for (uint32_t i = 0; i < MANY; i++) {
        VEC_PUSH(&f->arena, up, i);
        VEC_PUSH(&f->arena, down, MANY - 1 - i);
    }
    uint32_t seen = 0;
    VEC_EACH(uint32_t, item, up) {
        assert_int_equal(*item, seen);
        assert_int_equal(VEC_POP(down), seen);
        seen++;
    }
    assert_int_equal(seen, MANY);
    assert_int_equal(down.count, 0);
}

static void a_pushed_item_may_read_its_vector(void **state)
{
    Fixture *f = *state;
    Indices vec = {0};
    VEC_PUSH(&f->arena, vec, 0);
    for (uint32_t i = 0; i < MANY; i++)
        VEC_PUSH(&f->arena, vec, VEC_LAST(vec) + 1);
    assert_int_equal(VEC_LAST(vec), MANY);
}

static void an_index_map_agrees_with_an_array(void **state)
{
    Fixture *f = *state;
    enum { SIDE = 128 };
    uint32_t model[SIDE][SIDE] = {{0}}, distinct = 0;
    IndexMap map = {0};
    for (uint32_t i = 1; i <= MANY; i++) {
        uint32_t high = random_below(f, SIDE), low = random_below(f, SIDE);
        uint32_t *slot = tn_index_map_slot(&f->arena, &map, pair_key(high, low + 1));
        assert_int_equal(*slot, model[high][low]);
        distinct += !*slot;
        *slot = model[high][low] = i;
    }
    assert_int_equal(map.count, distinct);
    for (uint32_t high = 0; high < SIDE; high++)
        for (uint32_t low = 0; low < SIDE; low++)
            assert_int_equal(tn_index_map_get(&map, pair_key(high, low + 1)), model[high][low]);
}

static void a_text_map_finds_keys_by_their_bytes(void **state)
{
    Fixture *f = *state;
    const char *values = arena_alloc(&f->arena, MANY);
    TextMap map = {0};
    for (int i = 0; i < MANY; i += 2)
        *tn_text_map_slot(&f->arena, &map, tn_text_format(&f->arena, "%d", i)) = values + i;
    for (int i = 0; i < MANY; i++)
        assert_ptr_equal(tn_text_map_get(&map, tn_text_format(&f->arena, "%d", i)),
                         i % 2 ? NULL : values + i);
}

static void a_text_key_may_be_empty_or_hold_a_nul(void **state)
{
    Fixture *f = *state;
    static const char ZEROS[3] = {0};
    TextMap map = {0};
    for (size_t size = 0; size < sizeof ZEROS; size++)
        *tn_text_map_slot(&f->arena, &map, (Text){ZEROS, size}) = ZEROS + size;
    for (size_t size = 0; size < sizeof ZEROS; size++)
        assert_ptr_equal(tn_text_map_get(&map, (Text){ZEROS, size}), ZEROS + size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(empty_containers_hold_nothing),        TEST(vectors_keep_their_order_as_they_grow),
        TEST(a_pushed_item_may_read_its_vector),    TEST(an_index_map_agrees_with_an_array),
        TEST(a_text_map_finds_keys_by_their_bytes), TEST(a_text_key_may_be_empty_or_hold_a_nul),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
