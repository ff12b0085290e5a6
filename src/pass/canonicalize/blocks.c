/* blocks.c: simplifies branches, and erases, bypasses and merges blocks. */
#include "pass/canonicalize/round.h"

/* Each edge that bypasses a block copies that block's list, so the list must be short. */
enum { MOST_ADDED_OPERANDS = 8 };

BlockGraph tn_block_graph(Round *round, RegionId region)
{
    const Unit *u = round->unit;
    Arena *arena = round->arena;
    if (!round->block_nodes)
        round->block_nodes = ARENA_ARRAY(arena, uint32_t, u->blocks.limit);
    BlockGraph graph = {.nodes = round->block_nodes};
    Arcs arcs = {0};
    FOR_EACH_BLOCK(block, u, region) {
        round->block_nodes[block.index] = graph.blocks.count;
        VEC_PUSH(arena, graph.blocks, block);
    }
    for (uint32_t node = 0; node < graph.blocks.count; node++) {
        BlockId block = graph.blocks.at[node];
        for (uint32_t i = 0; i < successor_count(u, block); i++)
            VEC_PUSH(
                arena, arcs,
                (Arc){node, node_of_block(&graph, op_successor(u, block_at(u, block)->last, i))});
    }
    Graph edges = tn_graph(arena, graph.blocks.count, arcs);
    VEC_DROP(arena, arcs);
    graph.tree = tn_dominators(arena, &edges);
    tn_lists_drop(arena, &edges.successors);
    tn_lists_drop(arena, &edges.predecessors);
    return graph;
}

static bool has_label(const Unit *u, BlockId block)
{
    FOR_EACH_OP(op, u, block)
        if (op_def(u, op)->folding.is_label)
            return true;
    return false;
}

/* An unknown op may require a block that ends in another, whether or not it is reached. */
static bool must_stay(const Unit *u, BlockId block)
{
    OpRef owner = region_owner(u, block_at(u, block)->region);
    OpId last = block_at(u, block)->last;
    return has_label(u, block) || (!op_has_trait(owner.unit, owner.op, TRAIT_DEFINED) &&
                                   EXISTS(last) && !op_has_trait(u, last, TRAIT_DEFINED));
}

/* A block that stays may use the values of any other. */
static void remove_unreached(Round *round, const BlockGraph *graph)
{
    for (uint32_t node = 0; node < graph->blocks.count; node++) {
        if (!is_reached(&graph->tree, node) && must_stay(round->unit, graph->blocks.at[node])) {
            round->has_unreachable = true;
            return;
        }
    }
    for (uint32_t node = 0; node < graph->blocks.count; node++) {
        if (!is_reached(&graph->tree, node)) {
            tn_block_erase(round->unit, graph->blocks.at[node]);
            round->changed = true;
        }
    }
}

void tn_remove_unreachable(Round *round, RegionId region)
{
    if (!round->edits_blocks)
        return;
    BlockGraph graph = tn_block_graph(round, region);
    remove_unreached(round, &graph);
}

static bool only_branches(const OpDef *def)
{
    return has_no_effects(def) && !def->results.count && !def->regions.count;
}

static bool is_jump_def(const OpDef *def)
{
    return only_branches(def) && def->successors.count == 1 && def->operands.count == 1 &&
           def->successors.at[0].arity == ARITY_ONE && ref_exists(def->successors.at[0].operands);
}

/* A jump with attributes, such as a loop's hints, is worth keeping. */
static bool is_plain_jump(const Unit *u, OpId op)
{
    return EXISTS(op) && is_jump_def(op_def(u, op)) && !op_shape(u, op)->attrs &&
           !op_extra(u, op)->discardable && !op_extra(u, op)->properties;
}

static bool has_one_way(const Unit *u, OpId op, const Span *lists)
{
    for (uint32_t i = 1; i < op_successor_count(u, op); i++) {
        if (!SAME(op_successor(u, op, i), op_successor(u, op, 0)))
            return false;
        for (uint32_t k = 0; k < lists[i].count; k++)
            if (!SAME(op_operand(u, op, lists[i].first + k), op_operand(u, op, lists[0].first + k)))
                return false;
    }
    return true;
}

void tn_fold_branch(Round *round, OpId op)
{
    Unit *u = round->unit;
    const OpDef *def = op_def(u, op);
    const Span *lists =
        def->folding.picks.hook && only_branches(def) ? tn_branch_lists(round->arena, u, op) : NULL;
    if (!lists)
        return;
    uint32_t way = has_one_way(u, op, lists) ? 0 : tn_picked(u, op);
    if (way >= op_successor_count(u, op))
        return;
    Builder b = {u, cursor_before(u, op), op};
    const OpDef *jump = def->folding.becomes.size
                            ? tn_registry_op(context_registry(u->ctx), def->folding.becomes)
                            : tn_role(&b, "branch");
    if (!jump || jump == def || !is_jump_def(jump) || !spend(round))
        return;
    tn_build_jump(&b, jump, op_successor(u, op, way), operands_in(round->arena, u, op, lists[way]));
    erase_op(round, op);
}

/* Whether the block only jumps on, and nothing further on uses its arguments. */
static bool can_bypass(const Unit *u, BlockId block)
{
    OpId jump = block_at(u, block)->first;
    if (!is_plain_jump(u, jump) || SAME(op_successor(u, jump, 0), block) ||
        op_operand_count(u, jump) > block_argument_count(u, block) + MOST_ADDED_OPERANDS)
        return false;
    VEC_EACH(const ValueId, argument, block_at(u, block)->arguments)
        FOR_EACH_USE(use, u, *argument)
            if (!SAME(use->user, jump))
                return false;
    return true;
}

/* What a block's jump passes on when the block is given these. */
static ValueIds passed_through(Arena *arena, const Unit *u, BlockId block, ValueIds given)
{
    OpId jump = block_at(u, block)->last;
    ValueIds values = operands_in(arena, u, jump, (Span){0, op_operand_count(u, jump)});
    VEC_EACH(ValueId, value, values)
        if (SAME(value_block(u, *value), block))
            *value = given.at[value_at(u, *value)->place];
    return values;
}

/* A branch may take only its own dialect's types, so it gains no value from another's jump. */
static bool can_take_over(const Unit *u, OpId branch, BlockId block)
{
    OpId jump = block_at(u, block)->last;
    if (text_equal(def_dialect(op_def(u, branch)), def_dialect(op_def(u, jump))))
        return true;
    for (uint32_t i = 0; i < op_operand_count(u, jump); i++)
        if (!SAME(value_block(u, op_operand(u, jump, i)), block))
            return false;
    return true;
}

static void bypass_targets(Round *round, OpId op, const bool *is_bypassed)
{
    Unit *u = round->unit;
    const Span *spans = only_branches(op_def(u, op)) ? tn_branch_lists(round->arena, u, op) : NULL;
    ValueIds *lists = ARENA_ARRAY(round->arena, ValueIds, op_successor_count(u, op));
    bool changed = false;
    for (uint32_t i = 0; spans && i < op_successor_count(u, op); i++) {
        BlockId target = op_successor(u, op, i);
        lists[i] = operands_in(round->arena, u, op, spans[i]);
        if (!is_bypassed[target.index] || !can_take_over(u, op, target))
            continue;
        lists[i] = passed_through(round->arena, u, target, lists[i]);
        tn_op_set_successor(u, op, i, op_successor(u, block_at(u, target)->last, 0));
        changed = true;
    }
    if (changed)
        tn_op_set_successor_operands(u, op, lists);
    round->changed |= changed;
}

static bool is_unused(const Round *round, OpId op)
{
    const Unit *u = round->unit;
    return !op_is_used(u, op) && !op_region_count(u, op) &&
           tn_op_is_dispensable(round->program, u, op);
}

/* Targets come first, so that an edge needs one step. A block whose ways now agree loses the ops
 * that chose between them, and may be bypassed in turn. */
static void bypass_blocks(Round *round, const BlockGraph *graph, bool *is_bypassed)
{
    const Unit *u = round->unit;
    for (uint32_t i = graph->tree.reached_count; i--;) {
        BlockId block = graph->blocks.at[graph->tree.order[i]];
        if (!successor_count(u, block))
            continue;
        bypass_targets(round, block_at(u, block)->last, is_bypassed);
        tn_fold_branch(round, block_at(u, block)->last);
        for (OpId op;
             EXISTS(op = op_at(u, block_at(u, block)->last)->previous) && is_unused(round, op);)
            erase_op(round, op);
        is_bypassed[block.index] = can_bypass(u, block);
    }
}

/* Takes in each block that follows only this one. */
static void merge_onward(Round *round, BlockId block, const uint32_t *entries)
{
    Unit *u = round->unit;
    for (OpId jump; is_plain_jump(u, jump = block_at(u, block)->last);) {
        BlockId next = op_successor(u, jump, 0);
        if (entries[next.index] != 1 || SAME(next, block) || has_label(u, next))
            return;
        for (uint32_t i = 0; i < block_argument_count(u, next); i++)
            replace_value(round, block_argument(u, next, i), op_operand(u, jump, i));
        erase_op(round, jump);
        tn_ops_move(u, block_at(u, next)->first, cursor_at_end(block));
        tn_block_erase(u, next);
    }
}

static void merge_blocks(Round *round, const BlockGraph *graph, uint32_t *entries)
{
    const Unit *u = round->unit;
    VEC_EACH(const BlockId, block, graph->blocks)
        for (uint32_t i = 0; i < successor_count(u, *block); i++)
            entries[op_successor(u, block_at(u, *block)->last, i).index]++;
    for (uint32_t i = 0; i < graph->tree.reached_count; i++)
        merge_onward(round, graph->blocks.at[graph->tree.order[i]], entries);
}

/* `edits` is the unit's count of them when the graph was made. */
static void renew_graph(Round *round, RegionId region, BlockGraph *graph, uint64_t *edits)
{
    if (*edits != round->unit->edits)
        *graph = tn_block_graph(round, region);
    *edits = round->unit->edits;
}

void tn_simplify_blocks(Round *round)
{
    const Unit *u = round->unit;
    bool *is_bypassed = ARENA_ARRAY(round->arena, bool, u->blocks.limit);
    uint32_t *entries = ARENA_ARRAY(round->arena, uint32_t, u->blocks.limit);
    RegionIds regions = tn_open_regions(round->arena, u);
    VEC_EACH(const RegionId, region, regions) {
        if (!region_has_many_blocks(u, *region))
            continue;
        uint64_t edits = u->edits;
        BlockGraph graph = tn_block_graph(round, *region);
        bypass_blocks(round, &graph, is_bypassed);
        renew_graph(round, *region, &graph, &edits);
        remove_unreached(round, &graph);
        renew_graph(round, *region, &graph, &edits);
        merge_blocks(round, &graph, entries);
    }
}
