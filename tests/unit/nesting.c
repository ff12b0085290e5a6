// RUN: test-nesting
/* Loops are found alike in regions and in branches, and only those with one way in. */
#include "sample.h"

#include <stdio.h>

#include "analysis/nesting.h"

static Nest nest_of(Fixture *f, const Sample *s, const char *name)
{
    return tn_nesting(&f->arena, s->flow).of_node[node_named(s, name)];
}

static OpId op_named(const Sample *s, const char *name)
{
    return value_defining_op(s->u, value_named(s, name));
}

static void branches_nest_in_regions(void **state)
{
    Sample s = sample_of(*state, "func.func @f(%c: i1, %n: index) {\n"
                                 "  %loop = scf.for %i = %n to %n step %n iter_args(%x = %n)\n"
                                 "      -> index {\n"
                                 "    %outer = arith.addi %n, %n : index\n"
                                 "    scf.execute_region {\n"
                                 "      %before = arith.addi %n, %n : index\n"
                                 "      cf.br ^head\n"
                                 "    ^head:\n"
                                 "      %inner = arith.addi %n, %n : index\n"
                                 "      cf.cond_br %c, ^head, ^exit\n"
                                 "    ^exit:\n"
                                 "      %left = arith.addi %n, %n : index\n"
                                 "      scf.yield\n"
                                 "    }\n"
                                 "    scf.yield %x : index\n"
                                 "  }\n"
                                 "  return\n"
                                 "}");
    Nest outer = nest_of(*state, &s, "outer"), inner = nest_of(*state, &s, "inner");
    assert_int_equal(nest_of(*state, &s, "loop").loop, NO_NODE);
    assert_int_equal(outer.depth, 1);
    assert_int_equal(inner.depth, 2);
    assert_int_equal(inner.loop, node_named(&s, "inner"));
    assert_int_equal(inner.opaque, NO_NODE);
    assert_int_equal(nest_of(*state, &s, "left").loop, outer.loop);
    assert_true(SAME(tn_op_before_meeting(s.flow, outer.loop), op_named(&s, "loop")));
    assert_true(
        SAME(tn_op_before_meeting(s.flow, inner.loop), op_at(s.u, op_named(&s, "before"))->next));
}

static void a_cycle_with_two_ways_in_is_no_loop(void **state)
{
    Fixture *f = *state;
    Sample s = sample_of(f, "func.func @f(%c: i1, %n: index) {\n"
                            "  cf.cond_br %c, ^a, ^b\n"
                            "^a:\n"
                            "  %a = arith.addi %n, %n : index\n"
                            "  cf.br ^b\n"
                            "^b:\n"
                            "  cf.br ^a\n"
                            "}");
    assert_true(tn_nesting(&f->arena, s.flow).is_irreducible);
    assert_int_equal(nest_of(f, &s, "a").loop, NO_NODE);
}

static void an_unreachable_block_is_no_way_in(void **state)
{
    Fixture *f = *state;
    Sample s = sample_of(f, "func.func @f(%n: index) {\n"
                            "  cf.br ^a\n"
                            "^a:\n"
                            "  %a = arith.addi %n, %n : index\n"
                            "  cf.br ^b\n"
                            "^b:\n"
                            "  %b = arith.addi %n, %n : index\n"
                            "  cf.br ^a\n"
                            "^unreachable:\n"
                            "  cf.br ^b\n"
                            "}");
    assert_false(tn_nesting(&f->arena, s.flow).is_irreducible);
    assert_int_equal(nest_of(f, &s, "b").loop, node_named(&s, "a"));
}

static void the_nearest_opaque_op_and_frame_are_kept(void **state)
{
    Sample s = sample_of(*state, "func.func @f(%c: i1, %n: index) {\n"
                                 "  %task = async.execute {\n"
                                 "    %scope = memref.alloca_scope -> index {\n"
                                 "      scf.if %c {\n"
                                 "        %deep = arith.addi %n, %n : index\n"
                                 "      }\n"
                                 "      memref.alloca_scope.return %n : index\n"
                                 "    }\n"
                                 "    async.yield\n"
                                 "  }\n"
                                 "  return\n"
                                 "}");
    Nest deep = nest_of(*state, &s, "deep"), top = nest_of(*state, &s, "task");
    assert_int_equal(deep.opaque, node_named(&s, "task"));
    assert_int_equal(deep.frame, node_named(&s, "scope"));
    assert_int_equal(top.opaque, NO_NODE);
    assert_int_equal(top.frame, NO_NODE);
}

static void the_outermost_loop_after_a_time_is_found_at_any_depth(void **state)
{
    enum { DEPTH = 40, TEXT_BYTES = 4096 };
    Fixture *f = *state;
    char *text = ARENA_ARRAY(&f->arena, char, TEXT_BYTES), *end = text + TEXT_BYTES, *at = text;
    at += snprintf(at, (size_t)(end - at), "func.func @f(%%n: index) {\n");
    for (uint32_t i = 0; i < DEPTH; i++)
        at += snprintf(at, (size_t)(end - at), "scf.for %%i%u = %%n to %%n step %%n {\n", i);
    memset(at, '}', DEPTH);
    (void)snprintf(at + DEPTH, (size_t)(end - at - DEPTH), "\nreturn\n}");
    const Flow *flow = sample_of(f, text).flow;
    Nesting nesting = tn_nesting(&f->arena, flow);
    for (uint32_t inside = 1; inside < flow->moments.count; inside++) {
        for (uint32_t after = 0; after < flow->moments.count; after++) {
            uint32_t found = NO_NODE, header = nest_at(&nesting, flow, inside)->loop;
            for (; header != NO_NODE && node_at(flow, header)->start > after;
                 header = nesting.outer[header])
                found = header;
            assert_int_equal(tn_loop_between(&nesting, flow, after, inside), found);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(branches_nest_in_regions),
        TEST(a_cycle_with_two_ways_in_is_no_loop),
        TEST(an_unreachable_block_is_no_way_in),
        TEST(the_nearest_opaque_op_and_frame_are_kept),
        TEST(the_outermost_loop_after_a_time_is_found_at_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
