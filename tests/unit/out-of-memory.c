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
    "  %sent = memref.alloc(%n) : memref<?xf32>\n"
    "  \"my.send\"(%sent) : (memref<?xf32>) -> ()\n"
    "  return %r : memref<?xf32> loc(\"model.py\":1:2)\n"
    "}\n";

static const char DIALECT[] = "tenure-ops 1\ndialect my\nop send {\n  operand buffer\n}\n";

static const char *send_effects(void *user, tn_op op)
{
    (void)user, (void)op;
    return "reads buffer\nfrees buffer on heap stage 1\nwrites anything";
}

static tn_status send_over(void *user, tn_op op, tn_ownership *state)
{
    (void)user, (void)op;
    const tn_holder *holders = NULL;
    tn_ownership_holders(state, &holders);
    tn_ownership_copy_unless(state, 0, tn_ownership_take(state, 0));
    return TN_OK;
}

static tn_status ask(tn_module *module, tn_op op)
{
    tn_analysis *analysis = NULL;
    tn_value buffer = tn_op_result(op, 0);
    bool answer = false;
    tn_status status = tn_analysis_create(module, &analysis);
    if (status == TN_OK)
        status = tn_query_effects(analysis, op, &(tn_op_listing){0});
    if (status == TN_OK)
        status = tn_query_may_alias(analysis, buffer, buffer, &answer);
    return status == TN_OK ? tn_query_live_after(analysis, buffer, op, &answer) : status;
}

/* Adds enough ops and attributes that each table must grow. */
static tn_status ask_and_edit(void *context, tn_module *module, tn_op function, const char *options)
{
    (void)options;
    tn_block block = tn_op_first_block(function, 0);
    tn_op alloc = tn_op_next(tn_block_first_op(block)), made = {0};
    const tn_attr *type = NULL, *number = NULL;
    tn_status status = ask(module, alloc);
    if (status == TN_OK)
        status = tn_attr_parse(context, "i16", &type);
    for (int i = 0; status == TN_OK && i < 150; i++) {
        tn_op_parts constant = {"arith.constant", .results = &type, .result_count = 1};
        status = tn_attr_make(context, &(tn_attr_parts){TN_INTEGER_ATTR, i, .type = type}, &number);
        if (status == TN_OK)
            status = tn_edit_add_op(block, alloc, &constant, &made);
        if (status == TN_OK)
            status = tn_edit_set_attr(made, "value", number);
    }
    return status;
}

/* A second job in one context finds the dialect defined, and is refused a second definition. */
static tn_status extend(tn_context *context)
{
    tn_status status = tn_definitions_parse(context, "my.ops", DIALECT, strlen(DIALECT));
    if (status != TN_OUT_OF_MEMORY)
        status = tn_context_hook_effects(context, "my.send", send_effects, NULL);
    if (status == TN_OK)
        status = tn_context_hook_deallocation(context, "my.send", send_over, NULL);
    return status == TN_OK ? tn_context_add_pass(context, "mine", ask_and_edit, context) : status;
}

static bool accept_usage(void *user, const tn_usage *usage)
{
    (void)user, (void)usage;
    return true;
}

static bool accept_op(void *user, const tn_op_listing *op)
{
    (void)user, (void)op;
    return true;
}

static tn_status inspect(tn_context *context, const tn_module *module)
{
    tn_buffer buffers[] = {{0, 2, 8, 1, 0}, {1, 3, 4, 4, 0}, {2, 4, 8, 1, 0}};
    tn_status status = tn_module_check(module, NULL, NULL, &(tn_check_totals){0});
    if (status == TN_OK)
        status = tn_module_usage(module, NULL, accept_usage, NULL);
    if (status == TN_OK)
        status = tn_module_effects(module, accept_op, NULL);
    if (status == TN_OK)
        status = tn_pack_buffers(context, buffers, COUNT_OF(buffers),
                                 &(tn_pack_goal){.effort = 1000}, &(tn_packing){0});
    return status;
}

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
    tn_status status = extend(context);
    if (status == TN_OK)
        status = tn_module_parse(context, "in.mlir", text, strlen(text), &module);
    if (status == TN_OK)
        status = tn_pipeline_create(context, &pipeline);
    if (status == TN_OK)
        status = tn_pipeline_parse(pipeline, "builtin.module(func.func(mine))");
    for (size_t i = 0; status == TN_OK && tn_pass_name(i); i++)
        if (strcmp(tn_pass_name(i), "verify-no-heap") != 0) /* The program needs its heap. */
            status = tn_pipeline_add(pipeline, tn_pass_name(i), NULL);
    if (status == TN_OK)
        status = tn_pipeline_run(pipeline, module);
    if (status == TN_OK)
        status = tn_module_print(module, TN_PRINT_LOCATIONS, discard, NULL);
    return status == TN_OK ? inspect(context, module) : status;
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
