// RUN: test-api-attrs
/* Attributes and types through tenure.h. */
#include "host.h"

static void parts_make_what_the_parser_makes(void **state)
{
    static const char *const TEXTS[] = {"i7",
                                        "index",
                                        "bf16",
                                        "vector<2x3xf32>",
                                        "tensor<?x4xi8>",
                                        "memref<f32>",
                                        "memref<?x4xf32, strided<[?, 1], offset: 2>, 3>",
                                        "(i1, f32) -> index",
                                        "() -> ()",
                                        "unit",
                                        "true",
                                        "-3 : i8",
                                        "200 : ui8",
                                        "5 : index",
                                        "\"a\\00b\"",
                                        "\"\"",
                                        "@name",
                                        "@\"\"",
                                        "[]",
                                        "[1 : i32, f32]",
                                        "array<i32: 1, -2>",
                                        "array<i64>",
                                        "array<i1: true, false>"};
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        const tn_attr *attr = attr_from(context, TEXTS[i]), *made = NULL;
        tn_attr_parts parts = tn_attr_inspect(attr);
        OK(tn_attr_make(context, &parts, &made));
        assert_ptr_equal(made, attr);
        Log printed = {0};
        OK(tn_attr_print(context, made, append, &printed));
        assert_string_equal(printed.text, TEXTS[i]);
    }
}

static void inspecting_gives_the_parts(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_attr_parts memref = tn_attr_inspect(attr_from(context, "memref<?x4xf32, 3>"));
    assert_int_equal(memref.kind, TN_MEMREF_TYPE);
    assert_int_equal(memref.number_count, 2);
    assert_true(memref.numbers[0] == TN_DYNAMIC && memref.numbers[1] == 4);
    assert_string_equal(tn_attr_inspect(memref.type).text, "f32");
    assert_null(memref.items[0]);
    assert_int_equal(tn_attr_inspect(memref.items[1]).number, 3);
    assert_string_equal(tn_attr_inspect(attr_from(context, "@f")).text, "f");
}

static void the_rest_are_only_parsed_and_printed(void **state)
{
    static const char *const TEXTS[] = {"si8",
                                        "vector<[4]xf32>",
                                        "tensor<4xf32, \"sparse\">",
                                        "1.5 : f32",
                                        "@a::@b",
                                        "{a = 1 : i8}",
                                        "1 : i128",
                                        "dense<[1, 2]> : tensor<2xi8>",
                                        "affine_map<(d0) -> (d0 + 1)>",
                                        "!llvm.ptr"};
    tn_context *context = ((Fixture *)*state)->context;
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        const tn_attr *attr = attr_from(context, TEXTS[i]);
        assert_int_equal(tn_attr_inspect(attr).kind, TN_OTHER_ATTR);
        Log printed = {0};
        OK(tn_attr_print(context, attr, append, &printed));
        assert_string_equal(printed.text, TEXTS[i]);
    }
}

static void wrong_parts_are_refused(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    const tn_attr *i8 = attr_from(context, "i8"), *unit = attr_from(context, "unit"), *made = unit;
    const tn_attr *layout[] = {attr_from(context, "strided<[1]>"), NULL};
    const tn_attr *space[] = {NULL, unit};
    const int64_t sizes[] = {TN_DYNAMIC, -1, 256};
    const tn_attr_parts wrong[] = {
        {TN_OTHER_ATTR, .number = 0},
        {TN_INTEGER_TYPE, .number = -1},
        {TN_FLOAT_TYPE, .text = "i32", .text_size = 3},
        {TN_VECTOR_TYPE, .type = i8, .numbers = sizes, .number_count = 1},
        {TN_TENSOR_TYPE, .type = i8, .numbers = sizes, .number_count = 2},
        {TN_MEMREF_TYPE, .type = unit},
        {TN_MEMREF_TYPE, .type = i8, .items = layout, .item_count = 1},
        {TN_MEMREF_TYPE, .type = i8, .items = layout, .item_count = 2},
        {TN_MEMREF_TYPE, .type = i8, .items = space, .item_count = 2},
        {TN_FUNCTION_TYPE, .items = &unit, .item_count = 1},
        {TN_FUNCTION_TYPE, 2, .items = &i8, .item_count = 1},
        {TN_INTEGER_ATTR, 256, .type = i8},
        {TN_INTEGER_ATTR, -129, .type = i8},
        {TN_INTEGER_ATTR, .type = NULL},
        {TN_ARRAY_ATTR, .items = layout, .item_count = 2},
        {TN_NUMBERS_ATTR, .type = i8, .numbers = sizes + 1, .number_count = 2},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        REFUSED(log, tn_attr_make(context, &wrong[i], &made), "make no attribute");
        assert_null(made);
    }
    REFUSED(log, tn_attr_parse(context, "i32 i32", &made), "<attribute>:1:");
    REFUSED(log, tn_attr_parse(context, "memref<4xi8, f32>", &made), "a memory space is");
    REFUSED(log, tn_attr_parse(context, "#alias", &made), "#alias");
    REFUSED(log, tn_attr_print(context, NULL, append, &log), "no attribute");
}

static void nesting_is_limited(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    const tn_attr *attr = attr_from(context, "unit"), *inner = attr;
    tn_attr_parts around = {TN_ARRAY_ATTR, .items = &inner, .item_count = 1};
    for (int depth = 0; depth < MAX_NESTING; depth++, inner = attr)
        OK(tn_attr_make(context, &around, &attr));
    REFUSED(log, tn_attr_make(context, &around, &attr), "nesting is limited");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(parts_make_what_the_parser_makes),
        TEST(inspecting_gives_the_parts),
        TEST(the_rest_are_only_parsed_and_printed),
        TEST(wrong_parts_are_refused),
        TEST(nesting_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
