// RUN: test-api-hooks
/* The host's passes and hooks. hooked-opt.c runs what deallocation makes of hooks. */
#include "host.h"

static const char DIALECT[] = "tenure-ops 1\n"
                              "dialect my\n"
                              "op touch {\n"
                              "  operand buffer: memref\n"
                              "  attr mode: string\n"
                              "}\n"
                              "op send {\n"
                              "  operand buffer: memref\n"
                              "  reads buffer\n"
                              "  writes anything\n"
                              "}\n"
                              "op fetch {\n"
                              "  result buffer: memref\n"
                              "  result is_new = i1\n"
                              "  writes anything\n"
                              "}\n"
                              "op swap {\n"
                              "  operand sent other: memref\n"
                              "  frees sent on heap\n"
                              "  reads other stage 1\n"
                              "}\n"
                              "op peek {\n"
                              "  operand asks = i1\n"
                              "  result buffer: memref\n"
                              "  result is_new = i1\n"
                              "  reads anything\n"
                              "}\n"
                              "op try {\n"
                              "  operand buffer: memref\n"
                              "  result failed = i1\n"
                              "  reads buffer\n"
                              "}\n"
                              "op end {\n"
                              "  is terminator\n"
                              "}\n";

static const char DEALLOCATION[] = "builtin.module(buffer-deallocation-pipeline)";

static tn_context *with_dialect(void **state, Log *log)
{
    tn_context *context = logged_context(state, log);
    OK(tn_definitions_parse(context, "my.ops", DIALECT, strlen(DIALECT)));
    return context;
}

static tn_status note_symbol(void *log, tn_module *module, tn_op root, const char *options)
{
    (void)module;
    const char *name = tn_attr_inspect(tn_op_attr(root, "sym_name")).text;
    append(log, name, strlen(name));
    append(log, options, strlen(options));
    return TN_OK;
}

static void a_pass_runs_on_what_its_anchors_select(void **state)
{
    Log seen = {0};
    tn_context *context = ((Fixture *)*state)->context;
    tn_module *module = parse(context,
                              "module @m { func.func @a() { return } module @n { func.func @b() { "
                              "return } } func.func @c() { return } }",
                              TN_OK);
    OK(tn_context_add_pass(context, "cse", note_symbol, &seen));
    OK(run_passes(context, module, "builtin.module(cse{x=1},func.func(cse{ }),tenure-pipeline)"));
    assert_string_equal(seen.text, "mx=1a c ");
}

static tn_status erase_returns(void *context, tn_module *module, tn_op root, const char *options)
{
    OK(run_passes(context, module, "builtin.module(canonicalize)"));
    OK(tn_op_diagnose(root, TN_REMARK, "100%s sure"));
    return *options ? TN_IO_ERROR : tn_edit_erase(find_op(module, "func.return", 0));
}

static void a_pass_may_fail_or_leave_invalid_ir(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    tn_module *module = parse(context, "\nfunc.func @f() { return }", TN_OK);
    REFUSED(log, tn_context_add_pass(context, "two words", erase_returns, context), "one word");
    OK(tn_context_add_pass(context, "mine", erase_returns, context));
    assert_int_equal(run_passes(context, module, "builtin.module(func.func(mine{stop}))"),
                     TN_IO_ERROR);
    assert_holds(log.text, "other in.mlir:2:1 100%s sure");
    OK(tn_module_verify(module));
    REFUSED(log, run_passes(context, module, "builtin.module(mine,cse)"),
            "the pass 'mine' failed, or left invalid IR");
}

static const char *mode_of(void *user, tn_op op)
{
    (void)user;
    const char *mode = tn_attr_inspect(tn_op_attr(op, "mode")).text;
    return *mode ? mode : NULL;
}

static tn_module *touching(tn_context *context, const char *mode)
{
    char text[512];
    snprintf(text, sizeof text,
             "func.func @f(%%m: memref<i8>) -> (i8, i8) {\n"
             "  %%a = memref.load %%m[] : memref<i8>\n"
             "  \"my.touch\"(%%m) {mode = \"%s\"} : (memref<i8>) -> ()\n"
             "  %%b = memref.load %%m[] : memref<i8>\n"
             "  return %%a, %%b : i8, i8\n"
             "}",
             mode);
    return parse(context, text, TN_OK);
}

static void effects_can_differ_from_op_to_op_and_follow_edits(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    tn_module *unknown = touching(context, ""), *writing = touching(context, "writes buffer");
    OK(tn_context_hook_effects(context, "my.touch", mode_of, NULL));
    OK(run_passes(context, unknown, "builtin.module(cse)"));
    OK(run_passes(context, writing, "builtin.module(cse)"));
    assert_prints(unknown, 0, "return %a, %b");
    assert_prints(writing, 0, "return %a, %b");
    OK(tn_edit_set_attr(find_op(writing, "my.touch", 0), "mode",
                        attr_from(context, "\"reads buffer\"")));
    OK(run_passes(context, writing, "builtin.module(cse)"));
    assert_prints(writing, 0, "return %a, %a");
}

static const char *try_to_edit(void *user, tn_op op)
{
    (void)user;
    return tn_edit_erase(op) == TN_INVALID ? "refused" : NULL;
}

static void wrong_hooks_and_answers_are_refused(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    REFUSED(log, tn_context_hook_effects(context, "memref.load", mode_of, NULL), "no loaded file");
    REFUSED(log, tn_context_hook_effects(context, "my.touch", NULL, NULL), "NULL");
    OK(tn_context_hook_effects(context, "my.touch", mode_of, NULL));
    REFUSED(log, tn_module_verify(touching(context, "reads nothing")),
            "other in.mlir:3:3 that is the hook's answer");
    REFUSED(log, tn_module_verify(touching(context, "operand more")), "cannot stand in");
    REFUSED(log, tn_module_verify(touching(context, "is isolated")), "<effects of my.touch>");
    REFUSED(log, tn_module_verify(touching(context, "}\\nop more {")), "nothing can follow");
    OK(tn_context_hook_effects(context, "my.touch", try_to_edit, NULL));
    REFUSED(log, tn_module_verify(touching(context, "")), "may only walk");
}

static const char SENDING[] = "func.func @f(%c: i1, %in: memref<i8>) {\n"
                              "  %dead = memref.alloc() : memref<i8>\n"
                              "  %a = memref.alloc() : memref<i8>\n"
                              "  %kept = memref.alloc() : memref<i8>\n"
                              "  %m = arith.select %c, %a, %in : memref<i8>\n"
                              "  \"my.send\"(%m) : (memref<i8>) -> ()\n"
                              "  memref.copy %in, %kept : memref<i8> to memref<i8>\n"
                              "  return\n"
                              "}";

static tn_status look_at_holders(void *calls, tn_op op, tn_ownership *state)
{
    const tn_holder *holders = NULL;
    tn_value sent = tn_op_operand(op, 0);
    assert_int_equal(tn_ownership_holders(state, &holders), 2);
    assert_true(holders[0].is_live && holders[0].owns == TN_ALWAYS &&
                holders[0].is_freed == TN_NEVER);
    assert_true(TN_SAME(holders[1].value, sent) && !holders[1].is_live);
    assert_true(holders[1].owns > TN_ALWAYS && holders[1].is_freed > TN_ALWAYS);
    assert_int_equal(tn_condition_same_buffer(state, sent, holders[0].value), TN_NEVER);
    assert_int_equal(tn_condition_same_buffer(state, sent, sent), TN_ALWAYS);
    tn_ownership_copy_unless(state, 0, tn_ownership_take(state, 0));
    assert_int_equal(tn_ownership_take(state, 0), TN_NEVER);
    ++*(int *)calls;
    return TN_OK;
}

static void a_hook_sees_who_holds_what(void **state)
{
    Log log = {0};
    int calls = 0;
    tn_context *context = with_dialect(state, &log);
    tn_module *module = parse(context, SENDING, TN_OK);
    OK(tn_context_hook_deallocation(context, "my.send", look_at_holders, &calls));
    OK(run_passes(context, module, DEALLOCATION));
    assert_int_equal(calls, 1);
    assert_prints(module, 0, "scf.if %frozen -> (memref<i8>) {\n    scf.yield %m");
    assert_prints(module, 0, "-> ()\n  memref.copy %in, %kept");
}

static tn_status take_over(void *user, tn_op op, tn_ownership *state)
{
    (void)user, (void)op;
    tn_ownership_copy_unless(state, 0, tn_ownership_take(state, 0));
    return TN_OK;
}

static void placement_leaves_on_the_heap_what_a_hook_may_take(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    tn_module *module = parse(context, SENDING, TN_OK);
    OK(tn_context_hook_deallocation(context, "my.send", take_over, NULL));
    OK(run_passes(context, module,
                  "builtin.module(buffer-deallocation-pipeline,promote-buffers-to-stack)"));
    assert_prints(module, 0, "%a = memref.alloc()");
    assert_prints(module, 0, "%kept = memref.alloca()");
}

static tn_status adopt_if_new(void *user, tn_op op, tn_ownership *state)
{
    (void)user;
    tn_ownership_adopt(state, 0, tn_condition_of(state, tn_op_result(op, 1)));
    return TN_OK;
}

static void an_adopted_result_is_freed_and_returned_under_its_flag(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    tn_module *module = parse(context,
                              "func.func private @get(%n: i1) -> memref<i8> {\n"
                              "  %unused, %first = \"my.fetch\"() : () -> (memref<i8>, i1)\n"
                              "  %m, %new = \"my.fetch\"() : () -> (memref<i8>, i1)\n"
                              "  cf.cond_br %n, ^again, ^done\n"
                              "^again:\n"
                              "  %r = func.call @get(%n) : (i1) -> memref<i8>\n"
                              "  return %r : memref<i8>\n"
                              "^done:\n"
                              "  return %m : memref<i8>\n"
                              "}\n"
                              "func.func @public() -> memref<i8> {\n"
                              "  %m, %fresh = \"my.fetch\"() : () -> (memref<i8>, i1)\n"
                              "  return %m : memref<i8>\n"
                              "}",
                              TN_OK);
    OK(tn_context_hook_deallocation(context, "my.fetch", adopt_if_new, NULL));
    OK(run_passes(context, module, DEALLOCATION));
    assert_prints(module, 0, "scf.if %first {\n    memref.dealloc %unused");
    assert_prints(module, 0, "scf.if %new {\n    memref.dealloc %m");
    assert_prints(module, 0, "return %m, %new : memref<i8>, i1");
    assert_prints(module, 0, "scf.if %fresh -> (memref<i8>) {\n    scf.yield %m");
}

static tn_module *after_passes(tn_context *context, const char *passes, const char *text)
{
    tn_module *module = parse(context, text, TN_OK);
    OK(run_passes(context, module, passes));
    return module;
}

static void a_buffer_that_the_op_also_reads_is_not_taken(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    OK(tn_context_hook_deallocation(context, "my.swap", take_over, NULL));
    tn_module *module = after_passes(
        context, "builtin.module(buffer-deallocation-pipeline,verify-memory{unproved=fail})",
        "!m = memref<i8>\n"
        "func.func @twice() {\n"
        "  %a = memref.alloc() : !m\n"
        "  \"my.swap\"(%a, %a) : (!m, !m) -> ()\n"
        "  return\n"
        "}\n"
        "func.func @sometimes(%c: i1, %in: !m) {\n"
        "  %b = memref.alloc() : !m\n"
        "  %m = arith.select %c, %b, %in : !m\n"
        "  \"my.swap\"(%b, %m) : (!m, !m) -> ()\n"
        "  return\n"
        "}");
    assert_prints(module, 0, "memref.dealloc %a");
    assert_prints(module, 0, "scf.if %frozen {\n    memref.dealloc %b");
}

static void a_buffer_that_is_taken_with_no_declared_free_is_not_called_a_leak(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    OK(tn_context_hook_deallocation(context, "my.send", take_over, NULL));
    tn_check_totals totals;
    OK(tn_module_check(after_passes(context, DEALLOCATION, SENDING), NULL, NULL, &totals));
    assert_int_equal(totals.faults, 0);
    assert_true(totals.unproved > 0);
}

static void a_store_outlives_the_free_of_a_copy(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    OK(tn_context_hook_deallocation(context, "my.swap", take_over, NULL));
    tn_module *module = after_passes(context, "builtin.module(affine-scalrep,cse,canonicalize)",
                                     "!m = memref<8xi8>\n"
                                     "func.func @f(%x: i8, %i: index, %j: index, %in: !m) -> i8 {\n"
                                     "  %a = memref.alloc() : !m\n"
                                     "  memref.store %x, %a[%i] : !m\n"
                                     "  \"my.swap\"(%a, %in) : (!m, !m) -> ()\n"
                                     "  %y = memref.load %a[%j] : !m\n"
                                     "  return %y : i8\n"
                                     "}");
    assert_prints(module, 0, "memref.store %x, %a");
}

static void hooked_ops_are_not_merged_after_their_frees_are_placed(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    OK(tn_context_hook_deallocation(context, "my.peek", adopt_if_new, NULL));
    tn_module *module =
        after_passes(context, "builtin.module(buffer-deallocation-pipeline,cse,canonicalize)",
                     "func.func @f(%c: i1) -> (i8, i8) {\n"
                     "  %a, %first = \"my.peek\"(%c) : (i1) -> (memref<i8>, i1)\n"
                     "  %b, %second = \"my.peek\"(%c) : (i1) -> (memref<i8>, i1)\n"
                     "  %x = memref.load %a[] : memref<i8>\n"
                     "  %y = memref.load %b[] : memref<i8>\n"
                     "  return %x, %y : i8, i8\n"
                     "}");
    assert_prints(module, 0, "scf.if %second {\n    memref.dealloc %b");
}

static void a_hooked_op_that_only_reads_is_not_dead(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    OK(tn_context_hook_deallocation(context, "my.try", take_over, NULL));
    tn_module *module =
        after_passes(context, "builtin.module(buffer-deallocation-pipeline,cse,canonicalize)",
                     "func.func @f() {\n"
                     "  %a = memref.alloc() : memref<i8>\n"
                     "  %failed = \"my.try\"(%a) : (memref<i8>) -> i1\n"
                     "  return\n"
                     "}");
    assert_prints(module, 0, "\"my.try\"(%a)");
}

static tn_status pass_own_result(void *user, tn_op op, tn_ownership *state)
{
    (void)user;
    tn_condition is_new = tn_condition_of(state, tn_op_result(op, 1));
    tn_ownership_pass(state, 0, tn_condition_choose(state, is_new, TN_NEVER, TN_ALWAYS));
    return TN_OK;
}

static tn_status take_after_own_result(void *user, tn_op op, tn_ownership *state)
{
    tn_ownership_take(state, 0);
    tn_ownership_free(state, 0, tn_condition_of(state, tn_op_result(op, 0)));
    return take_over(user, op, state);
}

static void an_op_cannot_be_told_what_only_it_knows(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    OK(tn_context_hook_deallocation(context, "my.peek", pass_own_result, NULL));
    tn_module *module = parse(context,
                              "func.func @f(%c: i1) {\n"
                              "  %a, %new = \"my.peek\"(%c) : (i1) -> (memref<i8>, i1)\n"
                              "  return\n"
                              "}",
                              TN_OK);
    REFUSED(log, run_passes(context, module, DEALLOCATION), "the op's own results");
    OK(tn_context_hook_deallocation(context, "my.try", take_after_own_result, NULL));
    module = parse(context,
                   "func.func @f() {\n"
                   "  %a = memref.alloc() : memref<i8>\n"
                   "  %failed = \"my.try\"(%a) : (memref<i8>) -> i1\n"
                   "  return\n"
                   "}",
                   TN_OK);
    REFUSED(log, run_passes(context, module, DEALLOCATION), "the op's own results");
}

static void an_analysis_ends_when_hooks_change_what_ops_do(void **state)
{
    Log log = {0};
    tn_context *context = with_dialect(state, &log);
    tn_module *module = touching(context, "writes buffer");
    tn_analysis *analysis = NULL;
    OK(tn_analysis_create(module, &analysis));
    OK(tn_context_hook_effects(context, "my.touch", mode_of, NULL));
    REFUSED(log, tn_query_effects(analysis, find_op(module, "my.touch", 0), &(tn_op_listing){0}),
            "out of date");
}

static tn_status misbehave(void *fault, tn_op op, tn_ownership *state)
{
    switch (*(const int *)fault) {
    case 0:
        return TN_INVALID;
    case 1:
        tn_ownership_take(state, 1);
        break;
    case 2:
        tn_ownership_free(state, 0, 99);
        break;
    case 3:
        tn_ownership_pass(state, 0, TN_NEVER);
        break;
    case 4:
        tn_ownership_adopt(state, 0, TN_ALWAYS);
        break;
    case 5:
        tn_condition_of(state, tn_op_operand(op, 0));
        break;
    case 6:
        tn_ownership_copy_unless(state, 0, TN_NEVER);
        tn_ownership_copy_unless(state, 0, TN_NEVER);
        break;
    default:
        tn_condition_same_buffer(state, tn_op_operand(op, 0), (tn_value){0});
    }
    return TN_OK;
}

static void a_hook_that_goes_wrong_fails_the_pass(void **state)
{
    static const char *const MESSAGES[] = {"in.mlir:6:3 the deallocation hook of 'my.send' failed",
                                           "not a memref",
                                           "was not given",
                                           "operand that is not an i1",
                                           "no declared origin",
                                           "not an i1 in scope",
                                           "twice for a copy",
                                           "not two buffers"};
    Log log = {0};
    int fault = 0;
    tn_context *context = with_dialect(state, &log);
    REFUSED(log, tn_context_hook_deallocation(context, "my.end", misbehave, &fault), "terminator");
    OK(tn_context_hook_deallocation(context, "my.send", misbehave, &fault));
    for (; fault < (int)COUNT_OF(MESSAGES); fault++) {
        tn_module *module = parse(context, SENDING, TN_OK);
        REFUSED(log, run_passes(context, module, DEALLOCATION), MESSAGES[fault]);
        REFUSED(log, tn_module_verify(module), "cannot be used");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pass_runs_on_what_its_anchors_select),
        TEST(a_pass_may_fail_or_leave_invalid_ir),
        TEST(effects_can_differ_from_op_to_op_and_follow_edits),
        TEST(wrong_hooks_and_answers_are_refused),
        TEST(a_hook_sees_who_holds_what),
        TEST(placement_leaves_on_the_heap_what_a_hook_may_take),
        TEST(an_adopted_result_is_freed_and_returned_under_its_flag),
        TEST(a_buffer_that_the_op_also_reads_is_not_taken),
        TEST(a_buffer_that_is_taken_with_no_declared_free_is_not_called_a_leak),
        TEST(a_store_outlives_the_free_of_a_copy),
        TEST(hooked_ops_are_not_merged_after_their_frees_are_placed),
        TEST(a_hooked_op_that_only_reads_is_not_dead),
        TEST(an_op_cannot_be_told_what_only_it_knows),
        TEST(an_analysis_ends_when_hooks_change_what_ops_do),
        TEST(a_hook_that_goes_wrong_fails_the_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
