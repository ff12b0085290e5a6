// RUN: test-types
#include "fixture.h"

static void strides_follow_from_the_layout(void **state)
{
    static const struct {
        const char *type;
        int64_t offset, strides[3];
    } CASES[] = {
        {"memref<f32>", 0, {0}},
        {"memref<2x3x4xf32>", 0, {12, 4, 1}},
        {"memref<?x3x4xf32>", 0, {12, 4, 1}},
        {"memref<2x?x4xf32>", 0, {DYNAMIC, 4, 1}},
        {"memref<2x3xf32, strided<[?, -2], offset: 5>>", 5, {DYNAMIC, -2}},
        {"memref<2xf32, strided<[1], offset: ?>>", DYNAMIC, {1}},
        {"memref<2x3xf32, affine_map<(i, j) -> (i * 8 + j + 3)>>", 3, {8, 1}},
        {"memref<2x3xf32, affine_map<(i, j) -> (2 * (i - j + 1) + j)>>", 2, {2, -1}},
        {"memref<2x3xf32, affine_map<(i, j)[s, t] -> (i * s + j + t)>>", DYNAMIC, {DYNAMIC, 1}},
        {"memref<2x3xf32, affine_map<(i, j)[s] -> (i * s + j)>>", 0, {DYNAMIC, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        int64_t offset = 0, strides[3] = {0};
        if (!tn_memref_strides(parsed(*state, CASES[i].type), &offset, strides) ||
            offset != CASES[i].offset || memcmp(strides, CASES[i].strides, sizeof strides) != 0)
            fail_msg("%s has the wrong offset or strides", CASES[i].type);
    }
}

static void some_layouts_are_not_strided(void **state)
{
    static const char *const TYPES[] = {
        "memref<8xf32, affine_map<(i) -> (i floordiv 2)>>",
        "memref<8xf32, affine_map<(i) -> (i mod 4 + 1)>>",
        "memref<8x8xf32, affine_map<(i, j) -> (j, i)>>",
    };
    int64_t offset = 0, strides[2];
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        assert_false(tn_memref_strides(parsed(*state, TYPES[i]), &offset, strides));
}

static void a_count_is_dynamic_if_unknown_or_too_large(void **state)
{
    assert_int_equal(tn_element_count(parsed(*state, "tensor<f32>")), 1);
    assert_int_equal(tn_element_count(parsed(*state, "memref<2x3x4xf32>")), 24);
    assert_int_equal(tn_element_count(parsed(*state, "memref<2x?xf32>")), DYNAMIC);
    assert_int_equal(tn_element_count(parsed(*state, "memref<4294967296x4294967296xi8>")), DYNAMIC);
    assert_int_equal(tn_dynamic_size_count(parsed(*state, "memref<?x2x?xf32>")), 2);
    assert_int_equal(tn_dynamic_add(INT64_MAX, 2), DYNAMIC);
    assert_int_equal(tn_dynamic_add(DYNAMIC, 1), DYNAMIC);
}

static void integers_wrap_to_their_type(void **state)
{
    assert_int_equal(tn_wrap_integer(parsed(*state, "i8"), 200), -56);
    assert_int_equal(tn_wrap_integer(parsed(*state, "ui8"), -1), 255);
    assert_int_equal(tn_wrap_integer(parsed(*state, "i1"), -1), 1);
    assert_int_equal(tn_wrap_integer(parsed(*state, "si1"), 1), -1);
    assert_int_equal(tn_wrap_integer(parsed(*state, "i0"), 5), 0);
    assert_int_equal(tn_wrap_integer(parsed(*state, "index"), INT64_MIN), INT64_MIN);
}

static void another_element_keeps_the_shape(void **state)
{
    Fixture *f = *state;
    static const char *const PAIRS[][2] = {
        {"f32", "i1"},
        {"vector<2x[4]xf32>", "vector<2x[4]xi1>"},
        {"tensor<*xf32>", "tensor<*xi1>"},
        {"memref<?xf32, strided<[2]>, 3>", "memref<?xi1, strided<[2]>, 3>"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
        assert_ptr_equal(tn_with_element(f->ctx, parsed(f, PAIRS[i][0]), f->ctx->bool_type),
                         parsed(f, PAIRS[i][1]));
}

static void types_differ_only_where_that_is_certain(void **state)
{
    Fixture *f = *state;
    tn_context_set(f->context, TN_ALLOW_UNREGISTERED_DIALECTS, true);
    assert_true(types_match(parsed(f, "!my.box<1>"), parsed(f, "!my.box<0x1>")));
    assert_false(types_match(parsed(f, "!my.box<1>"), parsed(f, "i32")));
    assert_false(types_match(parsed(f, "memref<4xf32>"), parsed(f, "memref<?xf32>")));
}

static void spaces_differ_only_when_that_is_sure(void **state)
{
    Fixture *f = *state;
    tn_context_set(f->context, TN_ALLOW_UNREGISTERED_DIALECTS, true);
    const Attr *global = parsed(f, "#gpu.address_space<global>"), *unknown = parsed(f, "#my.near");
    assert_true(tn_spaces_may_agree(f->ctx, global, parsed(f, "#gpu<address_space <global>>")));
    assert_false(tn_spaces_may_agree(f->ctx, global, parsed(f, "#gpu.address_space<private>")));
    assert_false(tn_spaces_may_agree(f->ctx, global, NULL));
    assert_true(tn_spaces_may_agree(f->ctx, unknown, NULL));
    assert_false(tn_spaces_may_agree(f->ctx, unknown, parsed(f, "3")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(spaces_differ_only_when_that_is_sure),
        TEST(strides_follow_from_the_layout),
        TEST(some_layouts_are_not_strided),
        TEST(a_count_is_dynamic_if_unknown_or_too_large),
        TEST(integers_wrap_to_their_type),
        TEST(another_element_keeps_the_shape),
        TEST(types_differ_only_where_that_is_certain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
