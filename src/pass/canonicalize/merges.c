/* merges.c: replaces block arguments and results that can only ever hold one other value.
 *
 *     %r = scf.for ... iter_args(%a = %x) { ...; yield %a }      =>      %x for %a and for %r
 *
 * The walk does this for one op at a time. A later step finds the cycles that span several. */
#include "pass/canonicalize/round.h"

/* One op at a time */

/* Whether the value is what this item of the tie delivered to a region. */
static bool comes_round(const Unit *u, uint32_t item, ValueId value, const IndexMap *firsts)
{
    const Value *node = value_at(u, value);
    return node->is_argument && node->place >= item &&
           tn_index_map_get(firsts, node->owner) == node->place - item + 1;
}

/* The one value from outside the op that an item is given, or none. */
static ValueId only_source(const Unit *u, const Tie *tie, uint32_t item, const IndexMap *firsts)
{
    ValueId source = {0};
    VEC_EACH(const Sender, sender, tie->senders) {
        ValueId value = sent(u, sender, item);
        if (comes_round(u, item, value, firsts))
            continue;
        if (EXISTS(source) && !SAME(source, value))
            return (ValueId){0};
        source = value;
    }
    if (!EXISTS(source))
        return source;
    RegionId region = block_at(u, value_block(u, source))->region;
    return SAME(region_at(u, region)->op, tie->op) ? (ValueId){0} : source;
}

void tn_resolve_op_merges(Round *round, OpId op, bool results)
{
    const Unit *u = round->unit;
    Ties ties = {0};
    tn_op_ties(round->arena, u, op, &ties);
    VEC_EACH(const Tie, tie, ties) {
        IndexMap firsts = {0}; /* from a receiving block to its first tied argument, plus one */
        VEC_EACH(const Receiver, to, tie->receivers)
            if (EXISTS(to->block))
                *tn_index_map_slot(round->arena, &firsts, to->block.index) = to->first + 1;
        for (uint32_t item = 0; item < tie->width; item++) {
            ValueId source = only_source(u, tie, item, &firsts);
            VEC_EACH(const Receiver, to, tie->receivers)
                if (EXISTS(source) && EXISTS(to->block) != results)
                    tn_replace_merge(round, received(u, tie, to, item), source);
        }
    }
}

/* A whole unit, cycles included. Values form a graph in which node 0 leads to each ordinary value,
 * and each item of a tie is a node between what is sent and what is received. A merge that another
 * value dominates there can hold nothing else. */

/* A tree in which a region dominates those inside it. */
static Dominators find_nesting(Arena *arena, const Unit *u)
{
    Arcs arcs = {0};
    for (RegionId region = {1}; region.index < u->regions.limit; region.index++) {
        OpId op = region_at(u, region)->op;
        BlockId outer = EXISTS(op) ? op_at(u, op)->block : (BlockId){0};
        VEC_PUSH(arena, arcs,
                 (Arc){EXISTS(outer) ? block_at(u, outer)->region.index : 0, region.index});
    }
    Graph graph = tn_graph(arena, u->regions.limit, arcs);
    return tn_dominators(arena, &graph);
}

static uint32_t region_of(const Unit *u, ValueId value)
{
    return block_at(u, value_block(u, value))->region.index;
}

static Graph value_graph(Round *round, Ties ties)
{
    const Unit *u = round->unit;
    Arena *arena = round->arena;
    bool *is_merge = ARENA_ARRAY(arena, bool, u->values.limit);
    uint32_t node = u->values.limit;
    Arcs arcs = {0};
    /* What is passed to an unreachable block need not be defined before it. */
    bool follows_branches = round->edits_blocks && !round->has_unreachable;
    VEC_EACH(const Tie, tie, ties) {
        for (uint32_t item = 0; (EXISTS(tie->op) || follows_branches) && item < tie->width;
             item++, node++) {
            VEC_EACH(const Sender, sender, tie->senders)
                VEC_PUSH(arena, arcs, (Arc){sent(u, sender, item).index, node});
            VEC_EACH(const Receiver, to, tie->receivers) {
                is_merge[received(u, tie, to, item).index] = true;
                VEC_PUSH(arena, arcs, (Arc){node, received(u, tie, to, item).index});
            }
        }
    }
    for (uint32_t i = 0, count = arcs.count; i < count; i++)
        if (arcs.at[i].from < u->values.limit && !is_merge[arcs.at[i].from])
            VEC_PUSH(arena, arcs, (Arc){0, arcs.at[i].from});
    return tn_graph(arena, node, arcs);
}

void tn_resolve_merges(Round *round)
{
    const Unit *u = round->unit;
    Ties ties = tn_unit_ties(round->arena, u);
    if (!ties.count)
        return;
    Graph graph = value_graph(round, ties);
    Dominators tree = tn_dominators(round->arena, &graph), nesting = find_nesting(round->arena, u);
    /* By node: the furthest dominator that is in scope there. */
    ValueId *sources = ARENA_ARRAY(round->arena, ValueId, graph.successors.node_count);
    for (uint32_t i = 1; i < tree.reached_count; i++) {
        uint32_t node = tree.order[i];
        ValueId source = sources[node] = sources[tree.parent[node]], value = {node};
        if (node >= u->values.limit)
            continue;
        if (EXISTS(source) && dominates(&nesting, region_of(u, source), region_of(u, value)))
            tn_replace_merge(round, value, source);
        else
            sources[node] = value;
    }
}
