/* frontiers.c: keeps each frontier as a leftist heap of arcs, made by melding those of the nodes
 * below. Cells never change, so heaps share them.
 *
 * An arc puts its target in the frontiers of its source and of the dominators above that. It stops
 * at the first that also dominates its *limit*: the target's previous predecessor, in a preorder of
 * the dominator tree, or else the target's immediate dominator. So a frontier has each join once.
 * The latest limit is on top, since that arc is the first to stop. */
#include "analysis/frontiers.h"

typedef struct FrontierCell {
    uint32_t join, limit; /* the limit is a place in the preorder */
    uint32_t left, right;
    uint32_t spine; /* the length of the path down the right, which is the shortest */
    uint32_t round; /* of the last search to have met it */
} Cell;

static uint32_t add_cell(Frontiers *all, Cell cell)
{
    VEC_PUSH(all->arena, all->cells, cell);
    return all->cells.count - 1;
}

/* Recurses down the two spines, which are logarithmic. */
static uint32_t meld(Frontiers *all, uint32_t a, uint32_t b)
{
    if (!a || !b)
        return a ? a : b;
    bool a_is_top = all->cells.at[a].limit >= all->cells.at[b].limit;
    Cell top = all->cells.at[a_is_top ? a : b];
    top.right = meld(all, top.right, a_is_top ? b : a);
    if (all->cells.at[top.left].spine < all->cells.at[top.right].spine) {
        uint32_t shorter = top.left;
        top.left = top.right;
        top.right = shorter;
    }
    top.spine = all->cells.at[top.right].spine + 1;
    return add_cell(all, top);
}

static void add_arcs(Frontiers *all, const Graph *graph, const uint32_t *preorder)
{
    const Dominators *tree = all->tree;
    /* By join: the place of its latest predecessor so far. Node 0 has no dominator above it. */
    uint32_t *limits = ARENA_ARRAY(all->arena, uint32_t, graph->successors.node_count);
    for (uint32_t place = 1; place < tree->reached_count; place++)
        limits[preorder[place]] = tree->enter[tree->parent[preorder[place]]];
    for (uint32_t place = 0; place < tree->reached_count; place++) {
        uint32_t *heap = &all->of_node[preorder[place]];
        LIST_EACH(join, list_of(&graph->successors, preorder[place])) {
            Cell cell = {join, limits[join], .spine = 1};
            if (cell.limit < place)
                *heap = meld(all, *heap, add_cell(all, cell));
            limits[cell.join] = place;
        }
    }
    ARENA_DROP(all->arena, limits, graph->successors.node_count);
}

static void pass_upwards(Frontiers *all, uint32_t node)
{
    uint32_t above = all->tree->parent[node], heap = all->of_node[node];
    while (heap && all->cells.at[heap].limit >= all->tree->enter[above])
        heap = meld(all, all->cells.at[heap].left, all->cells.at[heap].right);
    all->of_node[above] = meld(all, all->of_node[above], heap);
}

Frontiers tn_frontiers(Arena *arena, const Graph *graph, const Dominators *tree)
{
    Frontiers all = {arena, tree,
                     .of_node = ARENA_ARRAY(arena, uint32_t, graph->successors.node_count)};
    add_cell(&all, (Cell){0});
    const uint32_t *preorder = tn_dominator_preorder(arena, tree);
    add_arcs(&all, graph, preorder);
    for (uint32_t place = tree->reached_count; place-- > 1;)
        pass_upwards(&all, preorder[place]);
    return all;
}

void tn_frontiers_restart(Frontiers *all, uint32_t top)
{
    all->round++;
    all->floor = all->tree->enter[top];
    all->pending.count = 0;
}

/* If `top` strictly dominates a join, it dominates the limit of each arc to it. So a limit
 * before `top` rules out the cell, and all the cells below it. */
static void meet(Frontiers *all, uint32_t index)
{
    Cell *cell = &all->cells.at[index];
    if (!index || cell->round == all->round || cell->limit < all->floor)
        return;
    cell->round = all->round;
    VEC_PUSH(all->arena, all->pending, index);
}

void tn_frontiers_add(Frontiers *all, uint32_t node)
{
    meet(all, all->of_node[node]);
}

uint32_t tn_frontiers_next(Frontiers *all)
{
    if (!all->pending.count)
        return NO_NODE;
    const Cell *cell = &all->cells.at[VEC_POP(all->pending)];
    meet(all, cell->left);
    meet(all, cell->right);
    return cell->join;
}
