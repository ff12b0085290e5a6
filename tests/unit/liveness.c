// RUN: test-liveness
/* A live range ends exactly once on each path. */
#include "sample.h"

#include <stdio.h>

#include "analysis/live_batch.h"
#include "analysis/liveness.h"
#include "base/order.h"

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

enum { BLOCKS = 80, TEXT_BYTES = 8192 };

/* Most branches stay near, so that there are stretches. A few return, go far or loop for ever. */
static const char *random_function(Fixture *f)
{
    char *text = ARENA_ARRAY(&f->arena, char, TEXT_BYTES), *end = text + TEXT_BYTES, *at = text;
    at += snprintf(at, (size_t)(end - at), "func.func @f(%%c: i1) {\ncf.br ^b0\n");
    for (uint32_t i = 0; i < BLOCKS; i++) {
        uint32_t kind = random_below(f, 80), next = i + 1;
        uint32_t other = kind < 2 ? random_below(f, BLOCKS) : i + random_below(f, 6);
        other = other < 2 || other > BLOCKS ? next : other - 2;
        at += snprintf(at, (size_t)(end - at), "^b%u:\n%%v%u = arith.addi %%c, %%c : i1\n", i, i);
        if (kind == 2)
            at += snprintf(at, (size_t)(end - at), "cf.cond_br %%c, ^b%u, ^out\n", next);
        else if (kind == 3)
            at += snprintf(at, (size_t)(end - at), "cf.cond_br %%c, ^spin, ^b%u\n", next);
        else if (kind < 20)
            at += snprintf(at, (size_t)(end - at), "cf.cond_br %%c, ^b%u, ^b%u\n", other, next);
        else if (kind < 30)
            at += snprintf(at, (size_t)(end - at), "cf.cond_br %%c, ^b%u, ^b%u\n", next, other);
        else
            at += snprintf(at, (size_t)(end - at), "cf.br ^b%u\n", next);
    }
    (void)snprintf(at, (size_t)(end - at), "^b%d:\nreturn\n^out:\nreturn\n^spin:\ncf.br ^spin\n}",
                   BLOCKS);
    return text;
}

static void assert_same_range(const Liveness *full, const Liveness *outline)
{
    assert_int_equal(outline->ends.count, full->ends.count);
    VEC_EACH(const uint32_t, end, full->ends)
        assert_true(holds(outline->ends, *end));
    for (uint32_t time = 1; time < full->flow->moments.count; time++)
        assert_int_equal(tn_is_live_after(outline, time), tn_is_live_after(full, time));
}

static void an_outline_is_the_same_range_in_fewer_steps(void **state)
{
    Fixture *f = *state;
    uint32_t full_steps = 0, outline_steps = 0;
    for (uint32_t round = 0; round < 40; round++) {
        const Flow *flow = sample_of(f, random_function(f)).flow;
        Liveness full = tn_liveness(&f->arena, flow), outline = tn_liveness(&f->arena, flow);
        for (uint32_t defined = 1; defined < flow->moments.count; defined += 7) {
            uint32_t uses[3], count = 0, landmark = 1 + random_below(f, flow->moments.count - 1);
            for (uint32_t i = 0; i < COUNT_OF(uses); i++) {
                uses[count] = defined + random_below(f, flow->moments.count - defined);
                count += tn_flow_is_visible(flow, defined, uses[count]);
            }
            tn_live_range(&full, defined, (IndexList){uses, count});
            tn_live_outline(&outline, defined, (IndexList){uses, count}, landmark);
            assert_same_range(&full, &outline);
            uint32_t node = node_of_time(flow, landmark);
            assert_int_equal(holds(outline.live_in, node), holds(full.live_in, node));
            full_steps += full.live_in.count;
            outline_steps += outline.live_in.count;
        }
    }
    assert_true(3 * outline_steps < 2 * full_steps);
}

static RangeToFind random_range(Fixture *f, const Flow *flow)
{
    enum { MOST_USES = 3 };
    uint32_t defined = 1 + random_below(f, flow->moments.count - 1), count = 0;
    uint32_t *uses = ARENA_ARRAY(&f->arena, uint32_t, MOST_USES);
    for (uint32_t i = 0; i < MOST_USES; i++) {
        uses[count] = defined + random_below(f, flow->moments.count - defined);
        count += tn_flow_is_visible(flow, defined, uses[count]);
    }
    return (RangeToFind){defined, {uses, count}};
}

static uint32_t count_back_edges(const Liveness *live)
{
    uint32_t count = 0;
    VEC_EACH(const uint32_t, node, live->live_in)
        LIST_EACH(before, node_predecessors(live->flow, *node))
            count += node_at(live->flow, before)->end >= node_at(live->flow, *node)->start;
    return count;
}

static void assert_batch_has(const LiveBatch *batch, uint32_t place, const Liveness *live)
{
    uint32_t ends = 0, back_edges = 0, last = 0;
    VEC_EACH(const RangeEnd, end, batch->ends) {
        if (!(end->ranges >> place & 1))
            continue;
        assert_true(holds(live->ends, end->time));
        last = max_u32(last, end->time);
        ends++;
    }
    VEC_EACH(const BackEdge, edge, batch->back_edges) {
        if (!(edge->ranges >> place & 1))
            continue;
        assert_true(holds(live->live_in, node_of_time(live->flow, edge->times.to)));
        last = max_u32(last, edge->times.from);
        back_edges++;
    }
    assert_int_equal(ends, live->ends.count);
    assert_int_equal(back_edges, count_back_edges(live));
    assert_int_equal(batch->lasts[place], last);
}

static void a_batch_has_the_same_ranges(void **state)
{
    Fixture *f = *state;
    for (uint32_t round = 0; round < 40; round++) {
        const Flow *flow = sample_of(f, random_function(f)).flow;
        Liveness live = tn_liveness(&f->arena, flow);
        LiveBatch batch = tn_live_batch(&f->arena, flow);
        for (uint32_t count = LIVE_BATCH_SIZE; count; count /= 4) {
            RangeToFind ranges[LIVE_BATCH_SIZE];
            for (uint32_t i = 0; i < count; i++)
                ranges[i] = random_range(f, flow);
            tn_live_batch_find(&batch, ranges, count);
            for (uint32_t i = 0; i < count; i++) {
                tn_live_range(&live, ranges[i].defined, ranges[i].uses);
                assert_batch_has(&batch, i, &live);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_unused_value_dies_where_it_is_defined),
        TEST(a_value_dies_on_the_edge_that_avoids_its_use),
        TEST(a_value_used_in_a_loop_lives_to_its_exit),
        TEST(a_value_defined_in_a_loop_dies_in_each_trip),
        TEST(a_range_owes_nothing_to_the_one_before),
        TEST(an_outline_is_the_same_range_in_fewer_steps),
        TEST(a_batch_has_the_same_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
