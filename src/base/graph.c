/* graph.c: adjacency lists, dominators, strongly connected components and union-find.
 *
 * Dominators use Semi-NCA (Georgiadis, 2005). A depth-first search numbers the nodes. A node's
 * semidominator is the lowest-numbered node from which a path reaches it through higher-numbered
 * nodes alone, and its immediate dominator is the nearest ancestor of its parent that is numbered
 * no higher than that. In the diamond a -> b -> d, a -> c -> d, the search reaches d from c, but
 * the path through b makes a its semidominator, and so its dominator. Each node then gets an
 * interval in a preorder of the dominator tree, so that a question of dominance takes two
 * comparisons.
 *
 * Components use Kosaraju's two searches: one along the reversed arcs to order the nodes, and one
 * along the arcs, in which each new start reaches just one more component. */
#include "base/graph.h"

static Lists group_arcs(Arena *arena, uint32_t node_count, Arcs arcs, bool forward)
{
    Lists lists = {node_count, ARENA_ARRAY(arena, uint32_t, (size_t)node_count + 2),
                   arena_alloc_raw(arena, arcs.count * sizeof(uint32_t))};
    VEC_EACH(Arc, arc, arcs)
        lists.starts[(forward ? arc->from : arc->to) + 2]++;
    for (uint32_t node = 0; node < node_count; node++)
        lists.starts[node + 2] += lists.starts[node + 1];
    /* Filling a list moves its cursor to its end, which is where the next list starts. */
    VEC_EACH(Arc, arc, arcs)
        lists.items[lists.starts[(forward ? arc->from : arc->to) + 1]++] =
            forward ? arc->to : arc->from;
    return lists;
}

Lists tn_lists_forward(Arena *arena, uint32_t node_count, Arcs arcs)
{
    return group_arcs(arena, node_count, arcs, true);
}

Lists tn_lists_backward(Arena *arena, uint32_t node_count, Arcs arcs)
{
    return group_arcs(arena, node_count, arcs, false);
}

Lists tn_lists_reversed(Arena *arena, const Lists *lists)
{
    uint32_t count = lists->node_count, arc_count = lists->starts[count];
    Lists reversed = {count, ARENA_ARRAY(arena, uint32_t, (size_t)count + 2),
                      arena_alloc_raw(arena, arc_count * sizeof(uint32_t))};
    for (uint32_t i = 0; i < arc_count; i++)
        reversed.starts[lists->items[i] + 2]++;
    for (uint32_t node = 0; node < count; node++)
        reversed.starts[node + 2] += reversed.starts[node + 1];
    for (uint32_t node = 0; node < count; node++)
        for (uint32_t i = lists->starts[node]; i < lists->starts[node + 1]; i++)
            reversed.items[reversed.starts[lists->items[i] + 1]++] = node;
    return reversed;
}

void tn_lists_drop(Arena *arena, Lists *lists)
{
    ARENA_DROP(arena, lists->items, lists->starts[lists->node_count]);
    ARENA_DROP(arena, lists->starts, (size_t)lists->node_count + 1);
}

Graph tn_graph(Arena *arena, uint32_t node_count, Arcs arcs)
{
    return (Graph){tn_lists_forward(arena, node_count, arcs),
                   tn_lists_backward(arena, node_count, arcs)};
}

static uint32_t *filled(Arena *arena, uint32_t count, uint32_t value)
{
    uint32_t *array = arena_alloc_raw(arena, count * sizeof *array);
    for (uint32_t i = 0; i < count; i++)
        array[i] = value;
    return array;
}

/* A depth-first search, which may be continued from further starts. `nodes` holds the postorder so
 * far at its front, and the current path at its back. */
typedef struct {
    const Lists *arcs;
    uint32_t *taken; /* by node: how many of its arcs, plus one once it has been entered */
    uint32_t *nodes;
    uint32_t entered, left;

    /* Only dominators need these, and otherwise they are NULL. The first two are by node. */
    uint32_t *number, *parent, *preorder;
} Search;

static void enter_node(Search *search, uint32_t node, uint32_t parent)
{
    search->taken[node] = 1;
    if (!search->preorder)
        return;
    search->number[node] = search->entered;
    search->preorder[search->entered++] = node;
    search->parent[node] = parent;
}

/* Takes the last arc first, so that reverse postorder follows the order of the arcs. */
static void search_from(Search *search, uint32_t start)
{
    uint32_t count = search->arcs->node_count, top = count;
    if (search->taken[start])
        return;
    enter_node(search, start, NO_NODE);
    search->nodes[--top] = start;
    while (top < count) {
        uint32_t node = search->nodes[top];
        IndexList next = list_of(search->arcs, node);
        if (search->taken[node] > next.count) {
            search->nodes[search->left++] = node;
            top++;
            continue;
        }
        uint32_t target = next.at[next.count - search->taken[node]++];
        if (!search->taken[target]) {
            enter_node(search, target, node);
            search->nodes[--top] = target;
        }
    }
}

/* The forest of Semi-NCA, over preorder numbers. */
typedef struct {
    uint32_t *ancestor, *least_semi, *path;
} Forest;

/* The least semidominator on the path from `node` through the nodes numbered above `limit`. */
static uint32_t evaluate(Forest *forest, uint32_t node, uint32_t limit)
{
    uint32_t length = 0;
    for (uint32_t at = node; forest->ancestor[at] > limit; at = forest->ancestor[at])
        forest->path[length++] = at;
    while (length) {
        uint32_t at = forest->path[--length], above = forest->ancestor[at];
        if (forest->least_semi[above] < forest->least_semi[at])
            forest->least_semi[at] = forest->least_semi[above];
        forest->ancestor[at] = forest->ancestor[above];
    }
    return forest->least_semi[node];
}

static uint32_t *semidominators(Arena *arena, const Graph *graph, const Search *search)
{
    uint32_t count = search->entered, *semi = filled(arena, count, 0);
    Forest forest = {filled(arena, count, 0), filled(arena, count, 0), filled(arena, count, 0)};
    for (uint32_t i = count; i-- > 1;) {
        uint32_t node = search->preorder[i];
        semi[i] = forest.ancestor[i] = search->number[search->parent[node]];
        IndexList before = list_of(&graph->predecessors, node);
        for (uint32_t k = 0; k < before.count; k++) {
            uint32_t from = search->number[before.at[k]];
            if (from == NO_NODE)
                continue;
            uint32_t candidate = from <= i ? from : evaluate(&forest, from, i);
            semi[i] = candidate < semi[i] ? candidate : semi[i];
        }
        forest.least_semi[i] = semi[i];
    }
    return semi;
}

/* A node's dominator comes before it in `order`, so two sweeps size and place the subtrees. */
static void number_tree(Dominators *tree, uint32_t *size)
{
    for (uint32_t i = tree->reached_count; i-- > 1;)
        size[tree->parent[tree->order[i]]] += size[tree->order[i]];
    tree->leave[0] = 1;
    for (uint32_t i = 1; i < tree->reached_count; i++) {
        uint32_t node = tree->order[i], *next_free = &tree->leave[tree->parent[node]];
        tree->enter[node] = *next_free;
        tree->leave[node] = *next_free + 1;
        *next_free += size[node];
    }
}

Dominators tn_dominators(Arena *arena, const Graph *graph)
{
    uint32_t count = graph->successors.node_count;
    Dominators tree = {.order = filled(arena, count, 0),
                       .rank = filled(arena, count, NO_NODE),
                       .parent = filled(arena, count, NO_NODE),
                       .enter = filled(arena, count, 0),
                       .leave = filled(arena, count, 0)};
    ArenaMark mark = arena_mark(arena);
    Search search = {&graph->successors,
                     filled(arena, count, 0),
                     filled(arena, count, 0),
                     .number = filled(arena, count, NO_NODE),
                     .parent = filled(arena, count, NO_NODE),
                     .preorder = filled(arena, count, 0)};
    search_from(&search, 0);
    tree.reached_count = search.entered;
    for (uint32_t i = 0; i < search.left; i++) {
        tree.order[i] = search.nodes[search.left - 1 - i];
        tree.rank[tree.order[i]] = i;
    }
    const uint32_t *semi = semidominators(arena, graph, &search);
    for (uint32_t i = 1; i < search.entered; i++) {
        uint32_t node = search.preorder[i], above = search.parent[node];
        while (search.number[above] > semi[i])
            above = tree.parent[above];
        tree.parent[node] = above;
    }
    number_tree(&tree, filled(arena, count, 1));
    tn_arena_release(arena, mark);
    return tree;
}

Lists tn_components(Arena *arena, const Graph *graph)
{
    uint32_t count = graph->successors.node_count, *taken = filled(arena, count, 0);
    Search backward = {&graph->predecessors, taken, .nodes = filled(arena, count, 0)};
    for (uint32_t node = count; node-- > 0;)
        search_from(&backward, node);

    memset(taken, 0, count * sizeof *taken);
    Search forward = {&graph->successors, taken, .nodes = filled(arena, count, 0)};
    Lists components = {0, filled(arena, count + 1, 0), forward.nodes};
    for (uint32_t i = count; i-- > 0;) {
        search_from(&forward, backward.nodes[i]);
        if (forward.left > components.starts[components.node_count])
            components.starts[++components.node_count] = forward.left;
    }
    ARENA_DROP(arena, taken, count);
    ARENA_DROP(arena, backward.nodes, count);
    return components;
}

uint32_t tn_set_find(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

void tn_set_unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = tn_set_find(parents, a);
    b = tn_set_find(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

const uint32_t *tn_dominator_preorder(Arena *arena, const Dominators *tree)
{
    uint32_t *preorder = ARENA_ARRAY(arena, uint32_t, tree->reached_count);
    for (uint32_t i = 0; i < tree->reached_count; i++)
        preorder[tree->enter[tree->order[i]]] = tree->order[i];
    return preorder;
}

void tn_spread_labels(Arena *arena, const Lists *next, uint32_t *labels)
{
    Indices work = {0};
    for (uint32_t node = 0; node < next->node_count; node++)
        if (labels[node])
            VEC_PUSH(arena, work, node);
    while (work.count) {
        uint32_t from = VEC_POP(work);
        IndexList targets = list_of(next, from);
        for (uint32_t i = 0; i < targets.count; i++) {
            if (labels[targets.at[i]])
                continue;
            labels[targets.at[i]] = labels[from];
            VEC_PUSH(arena, work, targets.at[i]);
        }
    }
}
