// RUN: test-out-of-memory
/* Fails each allocation of a whole job in turn. The job must say so, and leak nothing. */
#include "fixture.h"

static const char PROGRAM[] =
    "#shift = affine_map<(i) -> (i + 1)>\n"
    "func.func @f(%c: i1, %n: index, %in: memref<?xf32>) -> memref<?xf32>\n"
    "    attributes {map = #shift, table = dense<[1, 2]> : tensor<2xi8>} {\n"
    "  %one = arith.constant 1 : index\n"
    "  %a = memref.alloc(%n) : memref<?xf32>\n"
    "  cf.cond_br %c, ^join(%a : memref<?xf32>), ^join(%in : memref<?xf32>)\n"
    "^join(%m: memref<?xf32>):\n"
    "  %r = scf.for %i = %one to %n step %one iter_args(%old = %m) -> memref<?xf32> {\n"
    "    %new = memref.alloc(%i) : memref<?xf32>\n"
    "    %next = arith.select %c, %old, %new : memref<?xf32>\n"
    "    scf.yield %next : memref<?xf32>\n"
    "  }\n"
    "  return %r : memref<?xf32> loc(\"model.py\":1:2)\n"
    "}\n";

static bool discard(void *user, const char *bytes, size_t size)
{
    (void)user;
    (void)bytes;
    (void)size;
    return true;
}

static void ignore(void *user, const tn_diagnostic *diagnostic)
{
    (void)user;
    (void)diagnostic;
}

static tn_status run_job(tn_context *context, const char *text)
{
    tn_module *module = NULL;
    tn_pipeline *pipeline = NULL;
    tn_context_set_handler(context, ignore, NULL);
    tn_context_set(context, TN_VERIFY_EACH, true);
    tn_status status = tn_module_parse(context, "in.mlir", text, strlen(text), &module);
    if (status == TN_OK)
        status = tn_pipeline_create(context, &pipeline);
    for (size_t i = 0; status == TN_OK && tn_pass_name(i); i++)
        status = tn_pipeline_add(pipeline, tn_pass_name(i), NULL);
    if (status == TN_OK)
        status = tn_pipeline_run(pipeline, module);
    if (status == TN_OK)
        status = tn_module_print(module, TN_PRINT_LOCATIONS, discard, NULL);
    return status;
}

/* Returns how many allocations the job asked for. */
static size_t run_failing(const char *text, size_t failing_request, tn_status usual)
{
    Meter meter = {.failing_request = failing_request};
    tn_context *context = tn_context_create(&(tn_allocator){metered_resize, &meter});
    tn_status status = context ? run_job(context, text) : TN_OUT_OF_MEMORY;
    assert_int_equal(status, failing_request ? TN_OUT_OF_MEMORY : usual);
    size_t requests = meter.requests;

    /* A context may stay out of memory, but must not give a wrong answer afterwards. */
    if (context && (status = run_job(context, text)) != TN_OUT_OF_MEMORY)
        assert_int_equal(status, usual);
    tn_context_destroy(context);
    assert_int_equal(meter.live_blocks, 0);
    return requests;
}

static void fail_each_allocation(const char *text, tn_status usual)
{
    size_t requests = run_failing(text, 0, usual);
    assert_true(requests > 10);
    for (size_t failing = 1; failing <= requests; failing++)
        run_failing(text, failing, usual);
}

static void while_compiling(void **state)
{
    (void)state;
    fail_each_allocation(PROGRAM, TN_OK);
}

static void while_reporting_an_error(void **state)
{
    (void)state;
    fail_each_allocation("func.func @f(%x: i32) -> f32 { return %x : i32 }", TN_INVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(while_compiling),
        cmocka_unit_test(while_reporting_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
