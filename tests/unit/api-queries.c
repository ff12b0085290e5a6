// RUN: test-api-queries
/* Effects, aliasing, dominance and liveness through tenure.h. */
#include "host.h"

static const char PROGRAM[] =
    "!m = memref<8xi8>\n"
    "memref.global constant @table : !m = dense<0>\n"
    "func.func @f(%c: i1, %n: index, %in: !m) {\n"
    "  %a = memref.alloc() : !m\n"
    "  %b = memref.alloc() : !m\n"
    "  %table = memref.get_global @table : !m\n"
    "  %low = memref.subview %a[0] [4] [1] : !m to memref<4xi8, strided<[1]>>\n"
    "  %high = memref.subview %a[4] [4] [1] : !m to memref<4xi8, strided<[1], offset: 4>>\n"
    "  %either = arith.select %c, %b, %in : !m\n"
    "  scf.for %i = %n to %n step %n {\n"
    "    %x = memref.load %b[%i] : !m\n"
    "    func.call @g(%either) : (!m) -> ()\n"
    "  }\n"
    "  %y = memref.load %low[%n] : memref<4xi8, strided<[1]>>\n"
    "  return\n"
    "}\n"
    "func.func @g(%m: !m) {\n"
    "  %local = memref.alloca() : !m\n"
    "  memref.copy %local, %m : !m to !m\n"
    "  return\n"
    "}\n";

typedef struct {
    tn_module *module;
    tn_analysis *analysis;
} Subject;

static Subject analysed(tn_context *context, const char *text)
{
    Subject s = {parse(context, text, TN_OK), NULL};
    OK(tn_analysis_create(s.module, &s.analysis));
    return s;
}

static tn_value result_of(Subject s, const char *name, int place)
{
    return tn_op_result(find_op(s.module, name, place), 0);
}

static bool may_alias(Subject s, tn_value a, tn_value b)
{
    bool answer = false, mirrored = false;
    OK(tn_query_may_alias(s.analysis, a, b, &answer));
    OK(tn_query_may_alias(s.analysis, b, a, &mirrored));
    assert_true(answer == mirrored);
    return answer;
}

static void aliasing_follows_origins_and_offsets(void **state)
{
    Subject s = analysed(((Fixture *)*state)->context, PROGRAM);
    tn_value a = result_of(s, "memref.alloc", 0), b = result_of(s, "memref.alloc", 1);
    tn_value low = result_of(s, "memref.subview", 0), either = result_of(s, "arith.select", 0);
    tn_value in = tn_block_argument(tn_value_block(a), 2);
    assert_true(may_alias(s, a, a) && may_alias(s, a, low) && may_alias(s, either, b));
    assert_true(may_alias(s, either, in) && may_alias(s, in, result_of(s, "memref.get_global", 0)));
    assert_false(may_alias(s, a, b) || may_alias(s, b, in) || may_alias(s, either, a));
    assert_false(may_alias(s, low, result_of(s, "memref.subview", 1)));
}

static bool comes_first(Subject s, tn_op earlier, tn_op op)
{
    bool answer = false;
    OK(tn_query_dominates(s.analysis, earlier, op, &answer));
    return answer;
}

static void dominance_needs_order_and_scope(void **state)
{
    Subject s = analysed(((Fixture *)*state)->context, PROGRAM);
    tn_op alloc = find_op(s.module, "memref.alloc", 0), loop = find_op(s.module, "scf.for", 0);
    tn_op inner = find_op(s.module, "memref.load", 0), last = find_op(s.module, "memref.load", 1);
    assert_true(comes_first(s, alloc, inner) && comes_first(s, loop, last) &&
                comes_first(s, alloc, tn_op_next(alloc)));
    assert_false(comes_first(s, alloc, alloc) || comes_first(s, last, alloc));
    assert_false(comes_first(s, inner, last) || comes_first(s, loop, inner));
}

static bool is_live(Subject s, tn_value value, tn_op op)
{
    bool answer = false;
    OK(tn_query_live_after(s.analysis, value, op, &answer));
    return answer;
}

static void liveness_counts_views_and_later_trips(void **state)
{
    Subject s = analysed(((Fixture *)*state)->context, PROGRAM);
    tn_value a = result_of(s, "memref.alloc", 0), b = result_of(s, "memref.alloc", 1);
    tn_op loop = find_op(s.module, "scf.for", 0), call = find_op(s.module, "func.call", 0);
    assert_true(is_live(s, a, loop) && is_live(s, b, call) && is_live(s, b, tn_value_op(b)));
    assert_false(is_live(s, b, loop) || is_live(s, b, tn_value_op(a)));
    assert_false(is_live(s, a, find_op(s.module, "memref.load", 1)));
    assert_false(is_live(s, result_of(s, "memref.load", 0), call));
}

static void effects_name_their_values_through_calls(void **state)
{
    Subject s = analysed(((Fixture *)*state)->context, PROGRAM);
    tn_op call = find_op(s.module, "func.call", 0);
    tn_op_listing listing;
    OK(tn_query_effects(s.analysis, call, &listing));
    assert_true(TN_SAME(listing.op, call));
    assert_int_equal(listing.effect_count, 1);
    assert_string_equal(listing.effects[0].verb, "writes");
    assert_true(TN_SAME(listing.effects[0].value, tn_op_operand(call, 0)));
    OK(tn_query_effects(s.analysis, find_op(s.module, "func.func", 0), &listing));
    assert_true(listing.flags & TN_IS_FUNCTION);
    OK(tn_query_effects(s.analysis, tn_module_root(s.module), &listing));
}

static void an_analysis_outlasts_edits_only_in_other_functions(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    Subject s = analysed(context, PROGRAM);
    tn_value a = result_of(s, "memref.alloc", 0), local = result_of(s, "memref.alloca", 0);
    bool answer = true;
    OK(tn_edit_erase(find_op(s.module, "memref.load", 1)));
    REFUSED(log, tn_query_may_alias(s.analysis, a, a, &answer), "out of date");
    assert_false(answer);
    assert_true(may_alias(s, local, local));
    OK(tn_edit_set_attr(find_op(s.module, "func.func", 0), "mine", attr_from(context, "unit")));
    REFUSED(log, tn_query_may_alias(s.analysis, local, local, &answer), "out of date");
    tn_analysis_destroy(s.analysis);
    OK(tn_analysis_create(s.module, &s.analysis));
    OK(run_passes(context, s.module, "builtin.module(symbol-dce)"));
    REFUSED(log, tn_query_may_alias(s.analysis, a, a, &answer), "out of date");
}

static void wrong_questions_are_refused(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    Subject s = analysed(context, PROGRAM), other = analysed(context, PROGRAM);
    tn_value a = result_of(s, "memref.alloc", 0);
    bool answer = false;
    REFUSED(log, tn_query_may_alias(s.analysis, a, result_of(s, "memref.alloca", 0), &answer),
            "one function");
    REFUSED(log, tn_query_may_alias(s.analysis, a, result_of(s, "memref.load", 0), &answer),
            "only buffers");
    REFUSED(log, tn_query_may_alias(other.analysis, a, a, &answer), "another module");
    REFUSED(log, tn_query_live_after(s.analysis, a, (tn_op){0}, &answer), "that exist");
    REFUSED(log, tn_query_effects(s.analysis, (tn_op){0}, &(tn_op_listing){0}), "none");
    tn_module_destroy(other.module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(aliasing_follows_origins_and_offsets),
        TEST(dominance_needs_order_and_scope),
        TEST(liveness_counts_views_and_later_trips),
        TEST(effects_name_their_values_through_calls),
        TEST(an_analysis_outlasts_edits_only_in_other_functions),
        TEST(wrong_questions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
