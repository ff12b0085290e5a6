// RUN: test-api-hosting
/* What a host with an IR of its own needs of tenure.h: defaults, places and dictionaries. */
#include "host.h"

static tn_definition_origin origin_of(tn_context *context, const char *name)
{
    tn_definition_origin origin = TN_FROM_FILE;
    OK(tn_definitions_find(context, name, &origin));
    return origin;
}

static void files_replace_and_extend_defaults(void **state)
{
    static const char DEFAULTS[] = "tenure-ops 1\ndialect my\nop a b c {\n  result value\n}\n";
    static const char OWN[] =
        "tenure-ops 1\ndialect my\nop a {\n  is pure\n}\nextend my.b {\n  is pure\n}\n";
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    OK(tn_definitions_parse_defaults(context, "defaults", DEFAULTS, strlen(DEFAULTS)));
    REFUSED(log, tn_definitions_parse_defaults(context, "again", DEFAULTS, strlen(DEFAULTS)),
            "already defined");
    OK(tn_definitions_parse(context, "own", OWN, strlen(OWN)));
    REFUSED(log, tn_definitions_parse(context, "again", OWN, strlen(OWN)), "already defined");

    assert_int_equal(origin_of(context, "my.a"), TN_FROM_FILE);
    assert_int_equal(origin_of(context, "my.b"), TN_FROM_FILE);
    assert_int_equal(origin_of(context, "my.c"), TN_FROM_DEFAULTS);
    assert_int_equal(origin_of(context, "my.d"), TN_UNDEFINED);
    assert_int_equal(origin_of(context, "scf.for"), TN_BUILT_IN);
    parse(context, "\"my.a\"() : () -> ()", TN_OK);
}

static void a_new_op_has_the_place_of_its_cause(void **state)
{
    static const char TEXT[] = "func.func @f() {\n  return\n}";
    tn_module *module = parse(((Fixture *)*state)->context, TEXT, TN_OK);
    tn_op root = tn_module_root(module), last = tn_walk_next(root, tn_walk_next(root, root));
    assert_int_equal(tn_op_offset(last), strstr(TEXT, "return") - TEXT);

    tn_op added = {0};
    OK(tn_edit_add_op(tn_op_block(last), last, &(tn_op_parts){.name = "gpu.barrier"}, &added));
    assert_int_equal(tn_op_offset(added), tn_op_offset(last));
    assert_int_equal(tn_op_offset((tn_op){0}), 0);
}

static void a_dictionary_gives_its_entries(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    const tn_attr *dict = attr_from(context, "{zed = f32, at}");
    const char *name = NULL;
    size_t size = 0;
    assert_ptr_equal(tn_attr_entry(dict, 1, &name, &size), attr_from(context, "f32"));
    assert_int_equal(size, 3);
    assert_memory_equal(name, "zed", 3);
    assert_null(tn_attr_entry(dict, 2, &name, &size));
    assert_null(tn_attr_entry(attr_from(context, "[1, 2]"), 0, &name, &size));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(files_replace_and_extend_defaults),
        TEST(a_new_op_has_the_place_of_its_cause),
        TEST(a_dictionary_gives_its_entries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
