// RUN: test-liveness
/* A live range ends exactly once on each path. */
#include "sample.h"

#include "analysis/liveness.h"

static const char PROGRAM[] = "func.func @f(%c: i1, %n: index) {\n"
                              "  %first = arith.addi %n, %n : index\n"
                              "  %second = arith.addi %n, %n : index\n"
                              "  cf.cond_br %c, ^loop, ^other\n"
                              "^loop:\n"
                              "  %head = arith.addi %n, %n : index\n"
                              "  %tail = arith.addi %n, %n : index\n"
                              "  cf.cond_br %c, ^loop, ^exit\n"
                              "^other:\n"
                              "  %aside = arith.addi %n, %n : index\n"
                              "  cf.br ^exit\n"
                              "^exit:\n"
                              "  %last = arith.addi %n, %n : index\n"
                              "  return\n"
                              "}";

/* The range of one value, supposing that its only use is where another is defined. */
static Liveness range(Fixture *f, const Sample *s, const char *defined, const char *used)
{
    Liveness live = tn_liveness(&f->arena, s->flow);
    uint32_t use = used ? time_named(s, used) : 0;
    tn_live_range(&live, time_named(s, defined), (IndexList){&use, used != NULL});
    return live;
}

static bool holds(Indices list, uint32_t wanted)
{
    VEC_EACH(uint32_t, item, list)
        if (*item == wanted)
            return true;
    return false;
}

static uint32_t edge_time(const Sample *s, const char *from, uint32_t place)
{
    return node_at(s->flow, node_successors(s->flow, node_named(s, from)).at[place])->start;
}

static void an_unused_value_dies_where_it_is_defined(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    Liveness live = range(*state, &s, "first", NULL);
    assert_int_equal(live.ends.count, 1);
    assert_true(holds(live.ends, time_named(&s, "first")));
    assert_int_equal(live.live_in.count, 0);
}

static void a_value_dies_on_the_edge_that_avoids_its_use(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    Liveness live = range(*state, &s, "first", "aside");
    assert_int_equal(live.ends.count, 2);
    assert_true(holds(live.ends, time_named(&s, "aside")));
    assert_true(holds(live.ends, edge_time(&s, "first", 0)));
    assert_true(holds(live.live_in, node_named(&s, "aside")));
    assert_false(holds(live.live_in, node_named(&s, "head")));
}

static void a_value_used_in_a_loop_lives_to_its_exit(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    Liveness live = range(*state, &s, "first", "head");
    assert_int_equal(live.ends.count, 2);
    assert_true(holds(live.ends, edge_time(&s, "head", 1)));
    assert_true(holds(live.ends, edge_time(&s, "first", 1)));
}

static void a_value_defined_in_a_loop_dies_in_each_trip(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    Liveness live = range(*state, &s, "head", "tail");
    assert_int_equal(live.ends.count, 1);
    assert_true(holds(live.ends, time_named(&s, "tail")));
    assert_int_equal(live.live_in.count, 0);
}

static void a_range_owes_nothing_to_the_one_before(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    Liveness live = range(*state, &s, "first", "last");
    assert_true(holds(live.live_in, node_named(&s, "head")));
    tn_live_range(&live, time_named(&s, "second"), (IndexList){0});
    assert_int_equal(live.live_in.count, 0);
    assert_int_equal(live.ends.count, 1);
    assert_true(holds(live.ends, time_named(&s, "second")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_unused_value_dies_where_it_is_defined),
        TEST(a_value_dies_on_the_edge_that_avoids_its_use),
        TEST(a_value_used_in_a_loop_lives_to_its_exit),
        TEST(a_value_defined_in_a_loop_dies_in_each_trip),
        TEST(a_range_owes_nothing_to_the_one_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
