// RUN: test-frontiers
/* Frontiers are compared with their definition on random graphs. */
#include "fixture.h"

#include "analysis/frontiers.h"

enum { ROUNDS = 1000, MAX_NODES = 32, DEPTH = 1000 };

typedef uint32_t NodeSet;

static NodeSet strictly_below(const Dominators *tree, uint32_t above)
{
    NodeSet set = 0;
    for (uint32_t i = 0; i < tree->reached_count; i++)
        if (tree->order[i] != above && dominates(tree, above, tree->order[i]))
            set |= 1U << tree->order[i];
    return set;
}

static NodeSet defined_frontier(const Dominators *tree, Arcs arcs, uint32_t node)
{
    NodeSet set = 0;
    VEC_EACH(Arc, arc, arcs)
        if (is_reached(tree, arc->from) && dominates(tree, node, arc->from))
            set |= 1U << arc->to;
    return set & ~strictly_below(tree, node);
}

static void check_search(Fixture *f, Frontiers *all, Arcs arcs)
{
    const Dominators *tree = all->tree;
    uint32_t home = random_below(f, 2) ? 0 : tree->order[random_below(f, tree->reached_count)];
    NodeSet wanted = 0, found = 0, needed = strictly_below(tree, home);
    tn_frontiers_restart(all, home);
    for (int added = 0; added < 3; added++) {
        uint32_t node = tree->order[random_below(f, tree->reached_count)];
        wanted |= defined_frontier(tree, arcs, node);
        tn_frontiers_add(all, node);
        for (uint32_t join = tn_frontiers_next(all); join != NO_NODE; join = tn_frontiers_next(all))
            found |= 1U << join;
        assert_int_equal(found & ~wanted, 0);
        assert_int_equal(found & needed, wanted & needed);
    }
}

/* Most arcs go to the next node, which makes the dominator tree deep. */
static void a_search_finds_where_dominance_ends(void **state)
{
    Fixture *f = *state;
    for (int round = 0; round < ROUNDS; round++) {
        arena_reset(&f->arena);
        uint32_t count = 1 + random_below(f, MAX_NODES);
        Arcs arcs = {0};
        for (uint32_t node = 1; node < count; node++)
            if (random_below(f, 8))
                VEC_PUSH(&f->arena, arcs, (Arc){node - 1, node});
        for (uint32_t left = random_below(f, 2 * count); left; left--) {
            uint32_t from = random_below(f, count), to = random_below(f, count);
            VEC_PUSH(&f->arena, arcs, (Arc){from, to});
        }
        Graph graph = tn_graph(&f->arena, count, arcs);
        Dominators tree = tn_dominators(&f->arena, &graph);
        Frontiers all = tn_frontiers(&f->arena, &graph, &tree);
        for (uint32_t search = 0; search < count; search++)
            check_search(f, &all, arcs);
    }
}

static uint32_t count_joins(Frontiers *all, uint32_t home, uint32_t first, uint32_t last)
{
    uint32_t count = 0;
    tn_frontiers_restart(all, home);
    for (uint32_t node = first; node <= last; node++)
        tn_frontiers_add(all, node);
    while (tn_frontiers_next(all) != NO_NODE)
        count++;
    return count;
}

/* Nodes 1 to DEPTH are the headers, and their latches follow. Plain lists would hold DEPTH². */
static void a_deep_nest_is_not_quadratic(void **state)
{
    Fixture *f = *state;
    Arcs arcs = {0};
    for (uint32_t node = 1; node <= 2 * DEPTH; node++) {
        VEC_PUSH(&f->arena, arcs, (Arc){node - 1, node});
        if (node > DEPTH)
            VEC_PUSH(&f->arena, arcs, (Arc){node, 2 * DEPTH + 1 - node});
    }
    Graph graph = tn_graph(&f->arena, 2 * DEPTH + 1, arcs);
    Dominators tree = tn_dominators(&f->arena, &graph);
    Frontiers all = tn_frontiers(&f->arena, &graph, &tree);
    assert_in_range(all.cells.count, DEPTH, 20 * DEPTH);
    assert_in_range(count_joins(&all, 0, 1, 2 * DEPTH), DEPTH, 20 * DEPTH);
    assert_int_equal(count_joins(&all, DEPTH - 3, DEPTH, DEPTH), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_search_finds_where_dominance_ends),
        TEST(a_deep_nest_is_not_quadratic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
