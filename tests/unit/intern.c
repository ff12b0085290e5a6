// RUN: test-intern
#include "fixture.h"

static void spellings_of_one_value_are_one_node(void **state)
{
    static const char *const PAIRS[][2] = {
        {"memref<4xf32>", "memref<4 x f32, 0>"},
        {"memref<4xf32>", "memref<4xf32, affine_map<(i) -> (i)>>"},
        {"memref<*xf32>", "memref<*xf32, 0 : i32>"},
        {"strided<[1]>", "strided<[1], offset: 0>"},
        {"affine_map<(i)[n] -> (i + n)>", "affine_map<(d0)[s0] -> ((d0 + s0))>"},
        {"(i32) -> i64", "(i32) -> (i64)"},
        {"16", "0x10 : i64"},
        {"255 : i8", "-1 : i8"},
        {"true", "1 : i1"},
        {"1.0", "1.000000e+00 : f64"},
        {"0.25 : f32", "25.0e-2 : f32"},
        {"\"A\\n\"", "\"\\41\\0A\""},
        {"@name", "@\"name\""},
        {"{a = 1, b}", "{\"b\" = unit, a = 1}"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
        if (parsed(*state, PAIRS[i][0]) != parsed(*state, PAIRS[i][1]))
            fail_msg("%s and %s are two nodes", PAIRS[i][0], PAIRS[i][1]);
}

static void different_values_are_different_nodes(void **state)
{
    static const char *const PAIRS[][2] = {
        {"i32", "si32"},
        {"f16", "bf16"},
        {"vector<4xf32>", "vector<[4]xf32>"},
        {"tensor<4xf32>", "memref<4xf32>"},
        {"memref<4xf32>", "memref<4xf32, 1>"},
        {"memref<4xf32>", "memref<4xf32, strided<[1]>>"},
        {"(i32) -> ()", "() -> i32"},
        {"1 : i32", "1 : i64"},
        {"0.0", "-0.0"},
        {"1.0", "10.0"},
        {"18446744073709551616 : i128", "0 : i128"},
        {"\"a\"", "@a"},
        {"[1, 2]", "[2, 1]"},
        {"affine_map<(i) -> (0)>", "affine_map<()[n] -> (0)>"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
        if (parsed(*state, PAIRS[i][0]) == parsed(*state, PAIRS[i][1]))
            fail_msg("%s and %s are one node", PAIRS[i][0], PAIRS[i][1]);
}

static void built_nodes_are_the_parsed_ones(void **state)
{
    Fixture *f = *state;
    const Type *i8 = tn_integer_type(f->ctx, 8);
    const int64_t sizes[] = {DYNAMIC, 3};
    assert_ptr_equal(tn_memref_type(f->ctx, i8, sizes, 2, NULL, NULL), parsed(f, "memref<?x3xi8>"));
    assert_ptr_equal(tn_shaped_type(f->ctx, TYPE_VECTOR, i8, sizes + 1, 1),
                     parsed(f, "vector<3xi8>"));
    assert_ptr_equal(tn_integer_attr(f->ctx, i8, 7), parsed(f, "7 : i8"));
    assert_ptr_equal(tn_integers_attr(f->ctx, i8, sizes + 1, 1), parsed(f, "array<i8: 3>"));
    assert_ptr_equal(tn_symbol_attr(f->ctx, text_of("f")), parsed(f, "@f"));
}

static void a_node_owns_its_text(void **state)
{
    Fixture *f = *state;
    char text[] = "old";
    const Attr *node = tn_string_attr(f->ctx, text_of(text));
    text[0] = 'x';
    assert_true(text_is(node->text, "old"));
}

static void nodes_stay_put_as_the_table_grows(void **state)
{
    Fixture *f = *state;
    Attrs nodes = {0};
    for (int64_t i = 0; i < 20000; i++)
        VEC_PUSH(&f->arena, nodes, tn_integer_attr(f->ctx, f->ctx->i64_type, i));
    for (uint32_t i = 0; i < nodes.count; i++) {
        assert_ptr_equal(tn_integer_attr(f->ctx, f->ctx->i64_type, i), nodes.at[i]);
        assert_int_equal(nodes.at[i]->number, i);
    }
}

static void a_dictionary_is_searched_by_name(void **state)
{
    const Attr *dict = parsed(*state, "{c = 3, a = 1, ab = 2}");
    assert_int_equal(tn_dict_get(dict, text_of("a"))->number, 1);
    assert_int_equal(tn_dict_get(dict, text_of("ab"))->number, 2);
    assert_int_equal(tn_dict_get(dict, text_of("c"))->number, 3);
    assert_null(tn_dict_get(dict, text_of("b")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(spellings_of_one_value_are_one_node), TEST(different_values_are_different_nodes),
        TEST(built_nodes_are_the_parsed_ones),     TEST(a_node_owns_its_text),
        TEST(nodes_stay_put_as_the_table_grows),   TEST(a_dictionary_is_searched_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
