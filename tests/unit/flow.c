// RUN: test-flow
/* The flow graph flattens regions, yet keeps apart what runs before and what is visible. */
#include "sample.h"

static const char PROGRAM[] =
    "func.func @f(%c: i1, %n: index) {\n"
    "  %before = arith.addi %n, %n : index\n"
    "  scf.execute_region {\n"
    "    %hidden = arith.addi %n, %n : index\n"
    "    scf.yield\n"
    "  }\n"
    "  %sum = scf.for %i = %n to %n step %n iter_args(%carried = %before) -> index {\n"
    "    %next = arith.addi %carried, %i : index\n"
    "    scf.yield %next : index\n"
    "  }\n"
    "  cf.cond_br %c, ^exit(%sum : index), ^exit(%n : index)\n"
    "^never:\n"
    "  %dead = arith.addi %n, %n : index\n"
    "  cf.br ^exit(%dead : index)\n"
    "^exit(%last: index):\n"
    "  return\n"
    "}";

static bool runs_before(const Sample *s, const char *first, const char *second)
{
    return dominates(&s->flow->tree, node_named(s, first), node_named(s, second));
}

static bool is_visible(const Sample *s, const char *defined, const char *used)
{
    return tn_flow_is_visible(s->flow, time_named(s, defined), time_named(s, used));
}

static void a_value_in_a_region_runs_before_what_cannot_see_it(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    assert_true(runs_before(&s, "hidden", "last"));
    assert_false(is_visible(&s, "hidden", "last"));
    assert_false(is_visible(&s, "hidden", "next"));
    assert_true(is_visible(&s, "before", "hidden"));
    assert_true(is_visible(&s, "before", "last"));
    assert_false(is_visible(&s, "next", "carried"));
}

static void a_loop_may_run_no_trip(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    assert_true(runs_before(&s, "before", "sum"));
    assert_false(runs_before(&s, "next", "sum"));
}

static void one_junction_feeds_a_loops_body_and_its_results(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    uint32_t body = node_named(&s, "carried"), junction = node_at(s.flow, body)->meet;
    assert_int_equal(node_at(s.flow, junction)->kind, NODE_JUNCTION);
    assert_int_equal(node_at(s.flow, node_named(&s, "sum"))->meet, junction);
    IndexList before = node_predecessors(s.flow, junction);
    assert_int_equal(before.count, 2);
    for (uint32_t i = 0; i < before.count; i++) {
        ValueId expected = value_named(&s, before.at[i] == body ? "next" : "before");
        assert_true(SAME(node_passed(s.flow, before.at[i], 0), expected));
    }
}

static void each_edge_to_one_block_has_its_own_node(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    IndexList edges = node_successors(s.flow, node_named(&s, "sum"));
    assert_int_equal(edges.count, 2);
    for (uint32_t i = 0; i < edges.count; i++) {
        const Node *edge = node_at(s.flow, edges.at[i]);
        assert_int_equal(edge->kind, NODE_EDGE);
        assert_int_equal(node_successors(s.flow, edges.at[i]).at[0], node_named(&s, "last"));
        assert_true(
            SAME(node_passed(s.flow, edges.at[i], 0), value_named(&s, edge->place ? "n" : "sum")));
    }
}

static void what_cannot_run_has_no_time(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    assert_int_equal(time_named(&s, "dead"), 0);
    assert_true(time_named(&s, "last") > time_named(&s, "sum"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_value_in_a_region_runs_before_what_cannot_see_it),
        TEST(a_loop_may_run_no_trip),
        TEST(one_junction_feeds_a_loops_body_and_its_results),
        TEST(each_edge_to_one_block_has_its_own_node),
        TEST(what_cannot_run_has_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
