// RUN: test-api-documents
/* The writers of JSON, C headers, SARIF and the report give a whole document, or else say why not.
 */
#include <jansson.h>

#include "host.h"

static const char PROGRAM[] = "func.func @f() {\n"
                              "  %a = memref.alloc() : memref<4xf32> loc(#at)\n"
                              "  memref.dealloc %a : memref<4xf32>\n"
                              "  memref.dealloc %a : memref<4xf32> loc(#at)\n"
                              "  return\n"
                              "}\n"
                              "#at = loc(callsite(\"a.py\":1:2 to 3:4 at \"b.py\":5:6))\n";

enum { EFFECTS, HEADER, SARIF, REPORT_JSON, REPORT_PAGE, REPORT_TABLE, DOCUMENT_COUNT };

static tn_status write_document(const tn_module *module, int which, tn_writer writer, void *user)
{
    if (which == EFFECTS)
        return tn_module_write_effects(module, writer, user);
    if (which == HEADER)
        return tn_module_write_header(module, writer, user);
    if (which == SARIF)
        return tn_module_write_sarif(module, writer, user, &(tn_check_totals){0});
    tn_report_options options = {(tn_report_format)(which - REPORT_JSON), .compare = module};
    return tn_module_write_report(module, &options, writer, user);
}

static bool count_bytes(void *count, const char *bytes, size_t size)
{
    (void)bytes;
    *(size_t *)count += size;
    return true;
}

static bool refuse_bytes(void *calls, const char *bytes, size_t size)
{
    (void)bytes, (void)size;
    ++*(int *)calls;
    return false;
}

static void each_document_says_what_its_command_does(void **state)
{
    static const char *const PARTS[DOCUMENT_COUNT] = {
        [EFFECTS] = "{\"verb\": \"frees\", \"family\": null, \"target\": \"%a\"",
        [HEADER] = "void f(void);",
        [SARIF] = "\"ruleId\": \"double-free\"",
        [REPORT_JSON] = "\"compare\":{\"file\":\"in.mlir\",\"function\":\"@f\"",
        [REPORT_PAGE] = "<html",
        [REPORT_TABLE] = "in.mlir: @f"};
    tn_module *module = parse(((Fixture *)*state)->context, PROGRAM, TN_OK);
    for (int which = 0; which < DOCUMENT_COUNT; which++) {
        Log text = {0}; /* The page is too long for it, and so ends early. */
        assert_int_equal(write_document(module, which, append, &text),
                         which == REPORT_PAGE ? TN_IO_ERROR : TN_OK);
        assert_holds(text.text, PARTS[which]);
    }
}

static void a_writer_that_fails_is_not_called_again(void **state)
{
    tn_module *module = parse(((Fixture *)*state)->context, PROGRAM, TN_OK);
    for (int which = 0; which < DOCUMENT_COUNT; which++) {
        int calls = 0;
        assert_int_equal(write_document(module, which, refuse_bytes, &calls), TN_IO_ERROR);
        assert_int_equal(calls, 1);
    }
}

static void a_report_on_a_missing_function_is_refused(void **state)
{
    Log log = {0}, text = {0};
    tn_module *module = parse(logged_context(state, &log), PROGRAM, TN_OK);
    REFUSED(log,
            tn_module_write_report(module, &(tn_report_options){.function = "g"}, append, &text),
            "no function named 'g' allocates memory in 'in.mlir'");
    assert_int_equal(text.size, 0);
}

static void record_origin(void *log, const tn_diagnostic *diagnostic, tn_origin origin)
{
    record(log, diagnostic);
    for (size_t i = 0; i < origin.frame_count; i++)
        assert_true(append(log, origin.frames[i].file, strlen(origin.frames[i].file)));
}

static void a_context_has_one_handler_of_either_kind(void **state)
{
    Log plain = {0}, located = {0};
    tn_context *context = logged_context(state, &plain);
    tn_op op = find_op(parse(context, PROGRAM, TN_OK), "memref.alloc", 0);
    tn_context_set_origin_handler(context, record_origin, &located);
    OK(tn_op_diagnose(op, TN_WARNING, "first"));
    assert_holds(located.text, "\na.pyb.py");
    assert_int_equal(plain.size, 0);
    size_t size = located.size;
    tn_context_set_handler(context, record, &plain);
    OK(tn_op_diagnose(op, TN_WARNING, "second"));
    assert_holds(plain.text, "second");
    assert_int_equal(located.size, size);
}

/* Jansson's allocator takes no state. */
static Meter json_meter;

static void *take_for_json(size_t size)
{
    return metered_resize(&json_meter, NULL, size);
}

static void free_for_json(void *memory)
{
    metered_resize(&json_meter, memory, 0);
}

static void running_out_of_memory_is_reported_and_leaks_nothing(void **state)
{
    tn_module *module = parse(((Fixture *)*state)->context, PROGRAM, TN_OK);
    json_set_alloc_funcs(take_for_json, free_for_json);
    for (int which = 0; which < DOCUMENT_COUNT; which++) {
        size_t size = 0;
        json_meter = (Meter){0};
        OK(write_document(module, which, count_bytes, &size));
        for (size_t failing = json_meter.requests; failing; failing--) {
            json_meter = (Meter){.failing_request = failing};
            assert_int_equal(write_document(module, which, count_bytes, &size), TN_OUT_OF_MEMORY);
            assert_int_equal(json_meter.live_blocks, 0);
        }
    }
    json_meter = (Meter){0};
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_document_says_what_its_command_does),
        TEST(a_writer_that_fails_is_not_called_again),
        TEST(a_report_on_a_missing_function_is_refused),
        TEST(a_context_has_one_handler_of_either_kind),
        TEST(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
