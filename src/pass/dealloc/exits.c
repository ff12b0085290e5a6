/* exits.c: finds the exits of a function, and numbers those that end alike in a row. */
#include "pass/dealloc/exits.h"

#include "analysis/effects.h"
#include "analysis/sese.h"

/* One such op can stand for others of its definition, since it is nothing but its operands. */
static bool is_plain_terminator(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return def->traits & TRAIT_TERMINATOR && !def->attrs.count && !op_extra(u, op)->discardable &&
           !op_result_count(u, op) && !op_region_count(u, op) && !def->deallocator;
}

static bool jumps_to_join(const Flow *flow, uint32_t tail)
{
    const Node *node = node_at(flow, tail);
    IndexList next = node_successors(flow, tail);
    if (next.count != 1 || !node->has_sender || node_at(flow, next.at[0])->kind != NODE_BLOCK ||
        node_predecessors(flow, next.at[0]).count == 1)
        return false;
    return node->kind == NODE_EDGE ||
           (is_plain_terminator(flow->unit, node->last) &&
            def_does_nothing(op_def(flow->unit, node->last)) &&
            op_operand_count(flow->unit, node->last) == node->passed.count);
}

static bool leaves_region(const Flow *flow, uint32_t tail)
{
    OpId last = node_at(flow, tail)->last;
    if (!EXISTS(last) || !is_plain_terminator(flow->unit, last) ||
        op_successor_count(flow->unit, last))
        return false;
    const OpDef *def = op_def(flow->unit, last);
    return ref_exists(def->returns) || (ref_exists(def->yields) && node_at(flow, tail)->has_sender);
}

typedef struct {
    Arena *scratch;
    const Flow *flow;
    SeseRegions sese;
    uint32_t *tails; /* by edge */
    bool *is_taken;  /* by tail */
    IndexMap defs, rows;
    Arcs members; /* from each row to its edges */
} Search;

/* Tails with one key end alike. It is 0 for a tail that can share nothing. */
static uint64_t key_of(Search *s, uint32_t tail)
{
    const Flow *flow = s->flow;
    if (jumps_to_join(flow, tail))
        return pair_key(0, node_successors(flow, tail).at[0]);
    if (!leaves_region(flow, tail))
        return 0;
    const Node *node = node_at(flow, tail);
    uint32_t *def =
        tn_index_map_slot(s->scratch, &s->defs, pointer_key(op_def(flow->unit, node->last)));
    *def = *def ? *def : s->defs.count;
    return pair_key(*def, node->scope->region.index);
}

/* The way out of a loop in an exit's code has the same tail as that exit. A tail can go on to only
 * one cleanup block, so the first edge gets it. */
static void note_if_exit(Search *s, uint32_t edge)
{
    const Flow *flow = s->flow;
    const Dominators *tree = &flow->tree;
    if (node_at(flow, edge)->kind != NODE_EDGE || tn_flow_is_straight(flow, edge))
        return;
    uint32_t tail = tree->order[tn_sese_end(&s->sese, tree->rank[edge], tree->reached_count - 1)];
    uint64_t key = key_of(s, tail);
    if (!key || s->is_taken[tail] || node_at(flow, tail)->scope != node_at(flow, edge)->scope)
        return;
    s->tails[edge] = tail;
    s->is_taken[tail] = true;
    uint32_t *row = tn_index_map_slot(s->scratch, &s->rows, key);
    *row = *row ? *row : s->rows.count;
    VEC_PUSH(s->scratch, s->members, (Arc){*row - 1, edge});
}

static Exits number_exits(Arena *arena, const Search *s)
{
    Exits exits = {.numbers = ARENA_ARRAY(arena, uint32_t, s->flow->nodes.count)};
    Lists by_row = tn_lists_forward(s->scratch, s->rows.count, s->members);
    for (uint32_t row = 0; row < s->rows.count; row++) {
        LIST_EACH(edge, list_of(&by_row, row)) {
            VEC_PUSH(arena, exits.all, (Exit){edge, s->tails[edge]});
            exits.numbers[edge] = exits.all.count;
        }
        VEC_PUSH(arena, exits.all, (Exit){0});
    }
    return exits;
}

/* Exits go in the order of their branches, which is that in which a live range passes them. */
Exits tn_find_exits(Arena *arena, const Flow *flow)
{
    Arena *scratch = tn_scratch_open(flow->unit->ctx);
    Search s = {scratch, flow, tn_sese_regions(scratch, &flow->graph, &flow->tree),
                ARENA_ARRAY(scratch, uint32_t, flow->nodes.count),
                .is_taken = ARENA_ARRAY(scratch, bool, flow->nodes.count)};
    for (uint32_t rank = 0; rank < flow->tree.reached_count; rank++) {
        IndexList next = node_successors(flow, flow->tree.order[rank]);
        for (uint32_t i = 0; next.count > 1 && i < next.count; i++)
            note_if_exit(&s, next.at[i]);
    }
    Exits exits = number_exits(arena, &s);
    tn_scratch_close(flow->unit->ctx, scratch);
    return exits;
}
