/* round.h: one round of --canonicalize on one unit, and the steps that make it up. Each step takes
 * near-linear time and follows its own kind of change to the end. */
#ifndef TENURE_PASS_CANONICALIZE_ROUND_H
#define TENURE_PASS_CANONICALIZE_ROUND_H

#include "analysis/ops.h"
#include "ir/hook.h"
#include "ir/reshape.h"
#include "memory/model.h"
#include "pass/build.h"
#include "pass/canonicalize/ties.h"

typedef struct {
    Unit *unit;
    Arena *arena; /* Each step gives back what it has taken from this. */
    Program *program;
    bool edits_blocks; /* may erase and merge blocks, and their arguments */
    int64_t budget;    /* How many more folds are allowed; negative for no limit. */
    bool changed;
    bool has_unreachable; /* Some block that cannot be reached had to stay. */

    /* limits.c. These cover the ids that the round began with. */
    bool *holds_stack; /* by op: it ends the life of stack memory */
    bool *is_pinned;   /* by value: affine's rules may depend on how it is defined */
    uint32_t value_limit;
    bool restores_stack;

    /* blocks.c. This is made anew in each step that needs it, and no such step adds a block. */
    uint32_t *block_nodes;

    /* These last as long as tn_simplify_ops. */
    IndexMap origins; /* fold.c: from a retyped buffer to the buffer itself */
    IndexMap constants;
    OpId *last_constants; /* by region */
} Round;

/* The steps, in order. */
void tn_find_limits(Round *round);
void tn_unnest_branches(Round *round);
void tn_simplify_ops(Round *round);
void tn_resolve_merges(Round *round);
void tn_remove_dead_code(Round *round);
void tn_simplify_blocks(Round *round);

/* limits.c: replaces a merge's uses, unless that could break affine's rules. */
void tn_replace_merge(Round *round, ValueId merge, ValueId value);

/* limits.c: whether the ops of a region may stand in place of the op. */
bool tn_can_inline(const Round *round, OpId op, uint32_t region);

/* constants.c: `constant_region` is the region at whose start they are kept. With none, they stay
 * apart. */
void tn_share_constant(Round *round, RegionId constant_region, OpId op);
ValueId tn_make_constant(Round *round, RegionId constant_region, OpId cause, const Attr *attr);

/* fold.c: simplifies one op, which it may erase. */
void tn_fold_op(Round *round, RegionId constant_region, OpId op);

/* regions.c: the place of a region or successor, or UNDECIDED. */
uint32_t tn_picked(const Unit *u, OpId op);

/* regions.c: the region that control enters, or TO_EXIT. UNDECIDED too if the op does more than
 * run its regions. */
#define TO_EXIT (UNDECIDED - 1)
uint32_t tn_first_region(const Unit *u, OpId op);

/* regions.c: whether the op is over once this terminator of the region is first reached. */
bool tn_leaves_op(const Unit *u, OpId op, uint32_t region, OpId yield);

/* regions.c: if control is known to pass once through one block of the op, puts that block's ops
 * before the op and returns the block; tn_finish_inlining must follow. If no region runs, erases
 * the op. */
BlockId tn_start_inlining(Round *round, RegionId constant_region, OpId op);
void tn_finish_inlining(Round *round, OpId op, BlockId block);

/* regions.c: replaces a conditional that only chooses between values. */
void tn_reduce_to_selects(Round *round, OpId op);

/* merges.c: replaces the op's results, or its regions' arguments, that plainly have one source. */
void tn_resolve_op_merges(Round *round, OpId op, bool results);

/* blocks.c: a region's blocks, as nodes of a graph. */
typedef struct {
    BlockIds blocks;
    const uint32_t *nodes; /* by block; it holds until the region's next graph is made */
    Dominators tree;
} BlockGraph;

BlockGraph tn_block_graph(Round *round, RegionId region);
void tn_remove_unreachable(Round *round, RegionId region);

/* blocks.c: makes a plain jump of a branch that can go only one way. */
void tn_fold_branch(Round *round, OpId op);

static inline uint32_t node_of_block(const BlockGraph *graph, BlockId block)
{
    return graph->nodes[block.index];
}

static inline uint32_t successor_count(const Unit *u, BlockId block)
{
    OpId last = block_at(u, block)->last;
    return EXISTS(last) ? op_successor_count(u, last) : 0;
}

static inline void replace_value(Round *round, ValueId from, ValueId to)
{
    if (SAME(from, to) || !value_is_used(round->unit, from))
        return;
    tn_value_replace_uses(round->unit, from, to);
    round->changed = true;
}

static inline void erase_op(Round *round, OpId op)
{
    tn_op_erase(round->unit, op);
    round->changed = true;
}

/* Counts one fold. False once there may be no more. */
static inline bool spend(Round *round)
{
    if (round->budget <= 0)
        return round->budget < 0;
    round->budget--;
    return true;
}

static inline bool has_no_effects(const OpDef *def)
{
    return def->traits & TRAIT_EFFECTS_KNOWN && !def->effects.count && !ref_exists(def->callee) &&
           !def_may_synchronize(def);
}

static inline ValueIds operands_in(Arena *arena, const Unit *u, OpId op, Span span)
{
    ValueIds values = {0};
    for (uint32_t i = 0; i < span.count; i++)
        VEC_PUSH(arena, values, op_operand(u, op, span.first + i));
    return values;
}

/* Every region that passes may change, each after the one around it. */
RegionIds tn_open_regions(Arena *arena, const Unit *u);

#endif
