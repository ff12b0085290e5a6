// RUN: test-graph
/* Each algorithm is compared with its definition, worked out by brute force on random graphs. */
#include "fixture.h"

#include "base/graph.h"

enum { ROUNDS = 2000, MAX_NODES = 24 };

typedef uint32_t NodeSet;

typedef struct {
    uint32_t count;
    Arcs arcs;
    Graph graph;
} Sample;

static bool has(NodeSet set, uint32_t node)
{
    return set >> node & 1;
}

/* Loops, repeated arcs and nodes that nothing reaches all occur. */
static Sample random_sample(Fixture *f)
{
    arena_reset(&f->arena);
    Sample s = {.count = 1 + random_below(f, MAX_NODES)};
    for (uint32_t left = random_below(f, 3 * s.count); left; left--) {
        uint32_t from = random_below(f, s.count), to = random_below(f, s.count);
        VEC_PUSH(&f->arena, s.arcs, (Arc){from, to});
    }
    s.graph = tn_graph(&f->arena, s.count, s.arcs);
    return s;
}

static NodeSet reached_from(const Sample *s, uint32_t start, uint32_t avoided)
{
    NodeSet reached = start == avoided ? 0 : 1U << start;
    for (NodeSet before = 0; before != reached;) {
        before = reached;
        VEC_EACH(Arc, arc, s->arcs)
            if (has(reached, arc->from) && arc->to != avoided)
                reached |= 1U << arc->to;
    }
    return reached;
}

static NodeSet dominated_by(const Sample *s, uint32_t node)
{
    return reached_from(s, 0, NO_NODE) & ~reached_from(s, 0, node);
}

static NodeSet set_of(IndexList list)
{
    NodeSet set = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        assert_false(has(set, list.at[i]));
        set |= 1U << list.at[i];
    }
    return set;
}

static void lists_keep_the_order_of_the_arcs(void **state)
{
    for (int round = 0; round < ROUNDS; round++) {
        Sample s = random_sample(*state);
        uint32_t out[MAX_NODES] = {0}, in[MAX_NODES] = {0};
        VEC_EACH(Arc, arc, s.arcs) {
            assert_int_equal(list_of(&s.graph.successors, arc->from).at[out[arc->from]++], arc->to);
            assert_int_equal(list_of(&s.graph.predecessors, arc->to).at[in[arc->to]++], arc->from);
        }
        for (uint32_t node = 0; node < s.count; node++) {
            assert_int_equal(list_of(&s.graph.successors, node).count, out[node]);
            assert_int_equal(list_of(&s.graph.predecessors, node).count, in[node]);
        }
    }
}

static void check_dominator(const Sample *s, const Dominators *tree, uint32_t above)
{
    NodeSet dominated = dominated_by(s, above);
    assert_int_equal(tree->order[tree->rank[above]], above);
    for (uint32_t i = 0; i < tree->reached_count; i++) {
        uint32_t below = tree->order[i];
        assert_int_equal(dominates(tree, above, below), has(dominated, below));
        if (below == above || !has(dominated, below))
            continue;
        assert_true(tree->rank[above] < tree->rank[below]);
        assert_true(has(dominated, tree->parent[below]));
        assert_true(has(dominated_by(s, tree->parent[below]), below));
        assert_int_not_equal(tree->parent[below], below);
    }
}

static void a_dominator_lies_on_every_path(void **state)
{
    Fixture *f = *state;
    for (int round = 0; round < ROUNDS; round++) {
        Sample s = random_sample(f);
        Dominators tree = tn_dominators(&f->arena, &s.graph);
        NodeSet reached = reached_from(&s, 0, NO_NODE);
        assert_int_equal(set_of((IndexList){tree.order, tree.reached_count}), reached);
        for (uint32_t node = 0; node < s.count; node++) {
            assert_int_equal(is_reached(&tree, node), has(reached, node));
            if (has(reached, node))
                check_dominator(&s, &tree, node);
        }
    }
}

static NodeSet component_of(const Sample *s, uint32_t node)
{
    NodeSet reached = reached_from(s, node, NO_NODE), component = 0;
    for (uint32_t other = 0; other < s->count; other++)
        if (has(reached, other) && has(reached_from(s, other, NO_NODE), node))
            component |= 1U << other;
    return component;
}

static void a_component_follows_all_that_it_reaches(void **state)
{
    Fixture *f = *state;
    for (int round = 0; round < ROUNDS; round++) {
        Sample s = random_sample(f);
        Lists components = tn_components(&f->arena, &s.graph);
        NodeSet listed = 0;
        for (uint32_t i = 0; i < components.node_count; i++) {
            IndexList members = list_of(&components, i);
            assert_int_equal(set_of(members), component_of(&s, members.at[0]));
            assert_int_equal(set_of(members) & listed, 0);
            listed |= set_of(members);
            assert_int_equal(reached_from(&s, members.at[0], NO_NODE) & ~listed, 0);
        }
        assert_int_equal(listed, (1U << s.count) - 1);
    }
}

static void united_sets_are_the_connected_parts(void **state)
{
    Fixture *f = *state;
    for (int round = 0; round < ROUNDS; round++) {
        Sample s = random_sample(f);
        uint32_t parents[MAX_NODES];
        for (uint32_t node = 0; node < MAX_NODES; node++)
            parents[node] = node;
        for (uint32_t i = 0, count = s.arcs.count; i < count; i++) {
            Arc arc = s.arcs.at[i];
            tn_set_unite(parents, arc.from, arc.to);
            VEC_PUSH(&f->arena, s.arcs, (Arc){arc.to, arc.from});
        }
        NodeSet connected = reached_from(&s, 0, NO_NODE);
        for (uint32_t node = 0; node < s.count; node++)
            assert_int_equal(tn_set_find(parents, node) == tn_set_find(parents, 0),
                             has(connected, node));
    }
}

static void a_deep_graph_needs_no_stack(void **state)
{
    Fixture *f = *state;
    enum { LENGTH = 500000 };
    Arcs ring = {0};
    for (uint32_t node = 0; node < LENGTH; node++)
        VEC_PUSH(&f->arena, ring, (Arc){node, node + 1 < LENGTH ? node + 1 : 1});
    Graph graph = tn_graph(&f->arena, LENGTH, ring);
    assert_int_equal(tn_dominators(&f->arena, &graph).parent[LENGTH - 1], LENGTH - 2);
    assert_int_equal(tn_components(&f->arena, &graph).node_count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lists_keep_the_order_of_the_arcs),
        TEST(a_dominator_lies_on_every_path),
        TEST(a_component_follows_all_that_it_reaches),
        TEST(united_sets_are_the_connected_parts),
        TEST(a_deep_graph_needs_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
