// RUN: test-api
/* The promises of tenure.h. */
#include <stdlib.h>

#include "host.h"

static const char FUNCTION[] = "func.func @same(%x: i32) -> i32 {\n"
                               "  return %x : i32\n"
                               "}\n";

static void flags_choose_the_printed_form(void **state)
{
    tn_module *module = parse(((Fixture *)*state)->context, FUNCTION, TN_OK);
    assert_prints(module, 0, "return %x : i32\n");
    assert_prints(module, TN_PRINT_GENERIC, "\"func.return\"(%x) : (i32) -> ()\n");
    assert_prints(module, TN_PRINT_LOCATIONS, "return %x : i32 loc(\"in.mlir\":2:3)\n");
}

static void the_text_is_copied_and_needs_no_terminator(void **state)
{
    char text[] = "func.func private @kept()!";
    tn_module *module = NULL;
    assert_int_equal(
        tn_module_parse(((Fixture *)*state)->context, "in.mlir", text, strlen(text) - 1, &module),
        TN_OK);
    memset(text, 'x', sizeof text);
    assert_prints(module, 0, "@kept()");
}

static void a_stream_is_read_from_where_it_stands(void **state)
{
    FILE *stream = tmpfile();
    fprintf(stream, "skip%s", FUNCTION);
    fseek(stream, 4, SEEK_SET);
    tn_module *module = NULL;
    assert_int_equal(tn_module_read(((Fixture *)*state)->context, "in", stream, &module), TN_OK);
    fclose(stream);
    assert_prints(module, 0, "@same");
}

static bool refuse(void *calls, const char *bytes, size_t size)
{
    (void)bytes;
    (void)size;
    ++*(int *)calls;
    return false;
}

static void a_writer_can_stop_the_printer(void **state)
{
    tn_module *module = parse(((Fixture *)*state)->context, FUNCTION, TN_OK);
    int calls = 0;
    assert_int_equal(tn_module_print(module, 0, refuse, &calls), TN_IO_ERROR);
    assert_int_equal(calls, 1);
}

static void an_error_reaches_the_handler_once(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    Log log = {0};
    tn_context_set_handler(context, record, &log);
    parse(context, "func.func @f() {\n  return %y : i32\n}", TN_INVALID);
    parse(context, FUNCTION, TN_OK);
    assert_string_equal(log.text, "error in.mlir:2:10 '%y' is not defined, or not visible here"
                                  " [  return %y : i32]\n");
}

static void a_setting_belongs_to_one_context(void **state)
{
    static const char UNKNOWN[] = "\"my.op\"() : () -> ()";
    tn_context *strict = ((Fixture *)*state)->context, *lax = tn_context_create(NULL);
    tn_context_set(lax, TN_ALLOW_UNREGISTERED_DIALECTS, true);
    parse(lax, UNKNOWN, TN_OK);
    parse(strict, UNKNOWN, TN_INVALID);
    tn_context_set(lax, TN_ALLOW_UNREGISTERED_DIALECTS, false);
    parse(lax, UNKNOWN, TN_INVALID);
    tn_context_destroy(lax);
}

static void modules_are_destroyed_in_any_order(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_module *modules[4];
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        modules[i] = parse(context, FUNCTION, TN_OK);
    tn_module_destroy(modules[1]);
    tn_module_destroy(modules[3]);
    tn_module_destroy(modules[0]);
    tn_module_destroy(NULL);
    assert_prints(modules[2], 0, "@same");
}

static void a_pipeline_takes_only_listed_passes_and_options(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    Log log = {0};
    tn_context_set_handler(context, record, &log);
    tn_pipeline *pipeline = NULL;
    assert_int_equal(tn_pipeline_create(context, &pipeline), TN_OK);
    assert_int_equal(tn_pipeline_add(pipeline, "polish", NULL), TN_INVALID);
    assert_holds(log.text, "error nowhere:0:0 there is no pass named 'polish'");
    for (size_t i = 0; tn_pass_name(i); i++) {
        assert_non_null(tn_pass_summary(i));
        assert_int_equal(tn_pipeline_add(pipeline, tn_pass_name(i), "shine=1"), TN_INVALID);
        assert_int_equal(tn_pipeline_add(pipeline, tn_pass_name(i), NULL), TN_OK);
    }
    assert_int_equal(tn_pipeline_run(pipeline, parse(context, FUNCTION, TN_OK)), TN_OK);
    tn_pipeline_destroy(pipeline);
}

static void *resize_unless_full(void *is_full, void *old, size_t size)
{
    if (size)
        return *(const bool *)is_full ? NULL : realloc(old, size);
    free(old);
    return NULL;
}

static void a_pass_with_stages_is_added_whole_or_not_at_all(void **state)
{
    (void)state;
    bool is_full = false;
    tn_context *context = tn_context_create(&(tn_allocator){resize_unless_full, &is_full});
    tn_pipeline *pipeline = NULL;
    OK(tn_pipeline_create(context, &pipeline));
    OK(tn_pipeline_add(pipeline, "tenure-pipeline", NULL));
    is_full = true;
    size_t size = tn_pipeline_size(pipeline);
    while (tn_pipeline_add(pipeline, "tenure-pipeline", NULL) == TN_OK)
        size = tn_pipeline_size(pipeline);
    assert_int_equal(tn_pipeline_size(pipeline), size);
    tn_context_destroy(context);
}

static void a_pipeline_refuses_a_module_of_another_context(void **state)
{
    tn_context *other = tn_context_create(NULL);
    tn_pipeline *pipeline = NULL;
    assert_int_equal(tn_pipeline_create(((Fixture *)*state)->context, &pipeline), TN_OK);
    assert_int_equal(tn_pipeline_run(pipeline, parse(other, FUNCTION, TN_OK)), TN_INVALID);
    tn_context_destroy(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(flags_choose_the_printed_form),
        TEST(the_text_is_copied_and_needs_no_terminator),
        TEST(a_stream_is_read_from_where_it_stands),
        TEST(a_writer_can_stop_the_printer),
        TEST(an_error_reaches_the_handler_once),
        TEST(a_setting_belongs_to_one_context),
        TEST(modules_are_destroyed_in_any_order),
        TEST(a_pipeline_takes_only_listed_passes_and_options),
        TEST(a_pass_with_stages_is_added_whole_or_not_at_all),
        TEST(a_pipeline_refuses_a_module_of_another_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
