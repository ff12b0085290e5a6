/* walk.c: visits each op after those that define its operands, and simplifies as it goes. So a
 * constant decides a branch, which leaves a merge one source, which makes the next constant, all in
 * one walk. Only what goes round a loop waits for the next round. */
#include "pass/canonicalize/round.h"

typedef enum {
    VISIT_OP,
    LEAVE_OP,
    FINISH_INLINING,
    ENTER_REGION,
    LEAVE_REGION,
    ENTER_BLOCK,
    LEAVE_BLOCK,
} Action;

typedef struct {
    Action action;
    RegionId constant_region;
    OpId op;
    BlockId block;
    RegionId region;
} Task;

#define SEVERAL ((ValueId){UINT32_MAX})

typedef struct {
    Round *round;
    Unit *unit;
    VEC(Task) tasks;   /* the last is next */
    bool *is_reached;  /* by block */
    ValueId *arriving; /* by block argument: the one value passed so far, or none, or SEVERAL */
} Walk;

static void plan(Walk *w, Task task)
{
    VEC_PUSH(w->round->arena, w->tasks, task);
}

/* Plans the ops from `last` back to just after `stop`. */
static void plan_ops(Walk *w, RegionId constant_region, OpId last, OpId stop)
{
    for (OpId op = last; !SAME(op, stop); op = op_at(w->unit, op)->previous)
        plan(w, (Task){VISIT_OP, constant_region, .op = op});
}

/* An unknown op may be isolated, and a scope such as a kernel's should keep its own constants. */
static bool keeps_constants(const OpDef *def)
{
    return !(def->traits & TRAIT_DEFINED) ||
           def->traits & (TRAIT_ISOLATED | TRAIT_AFFINE_SCOPE | TRAIT_SYMBOL_TABLE) ||
           !(def->traits & TRAIT_RECURSIVE);
}

/* An unknown op may also give each of several blocks a role, and allow nothing else in the first.
 */
static RegionId constant_region_within(const Unit *u, const OpDef *def, RegionId region,
                                       RegionId outer)
{
    if (!(def->traits & TRAIT_DEFINED) && region_has_many_blocks(u, region))
        return (RegionId){0};
    return keeps_constants(def) ? region : outer;
}

static void plan_regions(Walk *w, const Unit *u, OpId op, RegionId constant_region)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = op_region_count(u, op); i--;) {
        RegionId region = op_region(u, op, i);
        if (!is_fixed(def, i))
            plan(w,
                 (Task){ENTER_REGION, constant_region_within(w->unit, def, region, constant_region),
                        .region = region});
    }
}

/* False if the op is to stay. */
static bool try_inlining(Walk *w, RegionId constant_region, OpId op)
{
    OpId before = op_at(w->unit, op)->previous;
    BlockId block = tn_start_inlining(w->round, constant_region, op);
    if (!EXISTS(block))
        return op_is_erased(w->unit, op);
    plan(w, (Task){FINISH_INLINING, constant_region, .op = op, .block = block});
    plan_ops(w, constant_region, op_at(w->unit, op)->previous, before);
    return true;
}

static void visit_op(Walk *w, RegionId constant_region, OpId op)
{
    const Unit *u = w->unit;
    if (op_has_trait(u, op, TRAIT_CONSTANT)) {
        tn_share_constant(w->round, constant_region, op);
    } else if (op_successor_count(u, op)) {
        tn_fold_branch(w->round, op);
    } else if (!op_region_count(u, op)) {
        tn_fold_op(w->round, constant_region, op);
    } else if (op_body(u, op) == u && !try_inlining(w, constant_region, op)) {
        tn_resolve_op_merges(w->round, op, false);
        plan(w, (Task){LEAVE_OP, constant_region, .op = op});
        plan_regions(w, u, op, constant_region);
    }
}

static void leave_op(Walk *w, RegionId constant_region, OpId op)
{
    OpId before = op_at(w->unit, op)->previous, after = op_at(w->unit, op)->next;
    tn_resolve_op_merges(w->round, op, true);
    tn_reduce_to_selects(w->round, op);
    if (op_is_erased(w->unit, op) && EXISTS(after))
        plan_ops(w, constant_region, op_at(w->unit, after)->previous, before);
}

/* With no list, nothing is known of what arrives. */
static void arrive(Walk *w, OpId branch, BlockId target, const Span *list)
{
    const Unit *u = w->unit;
    for (uint32_t i = 0; i < block_argument_count(u, target); i++) {
        ValueId argument = block_argument(u, target, i), *known = &w->arriving[argument.index];
        ValueId value = list ? op_operand(u, branch, list->first + i) : SEVERAL;
        if (!SAME(value, argument))
            *known = !EXISTS(*known) || SAME(*known, value) ? value : SEVERAL;
    }
}

/* An edge that goes back in the order is counted before its branch is simplified. Unless its target
 * dominates it, it may be the only way in. */
static void count_back_edges(Walk *w, const BlockGraph *graph, uint32_t node)
{
    const Unit *u = w->unit;
    OpId branch = block_at(u, graph->blocks.at[node])->last;
    if (!successor_count(u, graph->blocks.at[node]))
        return;
    const Span *lists = tn_branch_lists(w->round->arena, u, branch);
    for (uint32_t i = 0; i < op_successor_count(u, branch); i++) {
        BlockId target = op_successor(u, branch, i);
        uint32_t head = node_of_block(graph, target);
        if (graph->tree.rank[head] > graph->tree.rank[node])
            continue;
        bool is_loop = dominates(&graph->tree, head, node);
        w->is_reached[target.index] |= !is_loop;
        arrive(w, branch, target, is_loop && lists ? &lists[i] : NULL);
    }
}

static void enter_region(Walk *w, RegionId constant_region, RegionId region)
{
    const Unit *u = w->unit;
    BlockId entry = region_at(u, region)->first;
    if (!region_has_many_blocks(u, region)) {
        if (EXISTS(entry))
            plan_ops(w, constant_region, block_at(u, entry)->last, (OpId){0});
        return;
    }
    BlockGraph graph = tn_block_graph(w->round, region);
    w->is_reached[entry.index] = true;
    plan(w, (Task){LEAVE_REGION, .region = region});
    for (uint32_t i = graph.tree.reached_count; i--;) {
        count_back_edges(w, &graph, graph.tree.order[i]);
        plan(w,
             (Task){ENTER_BLOCK, constant_region, .block = graph.blocks.at[graph.tree.order[i]]});
    }
}

static void enter_block(Walk *w, RegionId constant_region, BlockId block)
{
    const Unit *u = w->unit;
    if (!w->is_reached[block.index])
        return;
    VEC_EACH(const ValueId, argument, block_at(u, block)->arguments) {
        ValueId value = w->arriving[argument->index];
        if (w->round->edits_blocks && EXISTS(value) && !SAME(value, SEVERAL))
            tn_replace_merge(w->round, *argument, value);
    }
    plan(w, (Task){LEAVE_BLOCK, .block = block});
    plan_ops(w, constant_region, block_at(u, block)->last, (OpId){0});
}

static void leave_block(Walk *w, BlockId block)
{
    const Unit *u = w->unit;
    OpId branch = block_at(u, block)->last;
    if (!successor_count(u, block))
        return;
    const Span *lists = tn_branch_lists(w->round->arena, u, branch);
    for (uint32_t i = 0; i < op_successor_count(u, branch); i++) {
        w->is_reached[op_successor(u, branch, i).index] = true;
        arrive(w, branch, op_successor(u, branch, i), lists ? &lists[i] : NULL);
    }
}

static void perform(Walk *w, Task task)
{
    switch (task.action) {
    case VISIT_OP:
        visit_op(w, task.constant_region, task.op);
        break;
    case LEAVE_OP:
        leave_op(w, task.constant_region, task.op);
        break;
    case FINISH_INLINING:
        tn_finish_inlining(w->round, task.op, task.block);
        break;
    case ENTER_REGION:
        enter_region(w, task.constant_region, task.region);
        break;
    case LEAVE_REGION:
        tn_remove_unreachable(w->round, task.region);
        break;
    case ENTER_BLOCK:
        enter_block(w, task.constant_region, task.block);
        break;
    case LEAVE_BLOCK:
        leave_block(w, task.block);
        break;
    }
}

void tn_simplify_ops(Round *round)
{
    Unit *u = round->unit;
    Walk w = {round, u, .is_reached = ARENA_ARRAY(round->arena, bool, u->blocks.limit),
              .arriving = ARENA_ARRAY(round->arena, ValueId, u->values.limit)};
    round->last_constants = ARENA_ARRAY(round->arena, OpId, u->regions.limit);
    plan_regions(&w, u->parent, u->owner, (RegionId){0});
    while (w.tasks.count)
        perform(&w, VEC_POP(w.tasks));
}
