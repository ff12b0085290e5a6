/* regions.c: takes away a region op whose path is known.
 *
 *     %r = scf.if %true { A; yield %a } else { B; yield %b }    =>    A, and %a for %r
 *
 * Outer ops go first, so that an op moves once however deep it lies. */
#include "analysis/loops.h"
#include "dialect/fold.h"
#include "pass/canonicalize/round.h"

#define TO_EXIT (UNDECIDED - 1)
enum { TO_FIRST_REGION = FLOW_TO_EXIT << 1 };

uint32_t tn_picked(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Call *picks = &def->folding.picks;
    Integer condition;
    if (picks->hook && picks->hook->pick)
        return picks->hook->pick(u, op, picks);
    /* The condition chooses between the first two places. */
    if (def->entry & ~(FlowTargets)(FLOW_TO_EXIT | TO_FIRST_REGION | TO_FIRST_REGION << 1) ||
        (op_region_count(u, op) > 1 && def->entry & FLOW_TO_EXIT))
        return UNDECIDED;
    return tn_value_integer(u, tn_op_group_value(u, op, def->entry_condition), &condition)
               ? !condition.bits
               : UNDECIDED;
}

static bool is_only_flow(const Unit *u, OpId op)
{
    return has_no_effects(op_def(u, op)) && op_has_trait(u, op, TRAIT_RECURSIVE) &&
           tn_op_is_transparent(u, op);
}

/* The region that control enters, or TO_EXIT, or UNDECIDED. */
static uint32_t first_region(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    uint32_t picked = tn_picked(u, op);
    int64_t trips = tn_trip_count(u, op);
    if (trips == 0 && def->entry & FLOW_TO_EXIT)
        return TO_EXIT;
    /* A loop that runs once, or that starts with its test, which may end it at once. */
    if ((trips == 1 && op_region_count(u, op) == 1) ||
        (def->entry == TO_FIRST_REGION && def->regions.at[0].next != FLOW_TO_EXIT))
        picked = 0;
    if (picked == UNDECIDED)
        return UNDECIDED;
    if (picked >= op_region_count(u, op))
        return def->entry & FLOW_TO_EXIT ? TO_EXIT : UNDECIDED;
    if (!(def->entry & flow_target(def, picked)))
        return UNDECIDED;
    return EXISTS(op_entry_block(u, op, picked)) ? picked : TO_EXIT;
}

static bool leaves_op(const Unit *u, OpId op, uint32_t region, OpId yield)
{
    FlowTargets next = tn_op_region_def(op_def(u, op), region)->next;
    const OpDef *def = op_def(u, yield);
    if (!ref_exists(def->yields) || !has_no_effects(def) || !(next & FLOW_TO_EXIT))
        return false;
    return next == FLOW_TO_EXIT || tn_picked(u, yield) == 1 ||
           (op_region_count(u, op) == 1 && tn_trip_count(u, op) == 1);
}

static void pass_results(Round *round, OpId op, OpId sender, Ref group)
{
    const Unit *u = round->unit;
    Span passed = tn_op_group(u, sender, group);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        tn_replace_merge(round, op_result(u, op, i), op_operand(u, sender, passed.first + i));
}

static void skip_op(Round *round, OpId op)
{
    const Unit *u = round->unit;
    pass_results(round, op, op, op_def(u, op)->entry_operands);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            return;
    erase_op(round, op);
}

/* The first value of a loop's counter, or none. */
static ValueId first_count(Round *round, RegionId home, OpId op, const Type *type)
{
    const Unit *u = round->unit;
    VEC_EACH(const Call, call, op_def(u, op)->folding.folds) {
        Folded start = call->hook->start ? call->hook->start(u, op, call) : NOT_FOLDED;
        if (start.constant)
            start.value = tn_make_constant(round, home, op, start.constant);
        if (EXISTS(start.value) && value_type(u, start.value) == type)
            return start.value;
    }
    return (ValueId){0};
}

/* Gives the block's arguments their values on entry. False, with none given, if one is unknown. */
static bool pass_arguments(Round *round, RegionId home, OpId op, BlockId block)
{
    const Unit *u = round->unit;
    Span passed = tn_op_group(u, op, op_def(u, op)->entry_operands);
    uint32_t own = block_argument_count(u, block) - passed.count;
    for (uint32_t i = 0; i < own; i++) {
        ValueId counter = block_argument(u, block, i);
        if (!value_is_used(u, counter))
            continue;
        ValueId start =
            own == 1 ? first_count(round, home, op, value_type(u, counter)) : (ValueId){0};
        if (!EXISTS(start))
            return false;
        replace_value(round, counter, start);
    }
    for (uint32_t i = 0; i < passed.count; i++)
        replace_value(round, block_argument(u, block, own + i),
                      op_operand(u, op, passed.first + i));
    return true;
}

BlockId tn_start_inlining(Round *round, RegionId home, OpId op)
{
    Unit *u = round->unit;
    uint32_t region = is_only_flow(u, op) ? first_region(u, op) : UNDECIDED;
    bool is_idle =
        has_no_effects(op_def(u, op)) && !op_result_count(u, op) && !tn_trip_count(u, op);
    if ((region == TO_EXIT || is_idle) && spend(round)) {
        skip_op(round, op);
        return (BlockId){0};
    }
    if (region >= TO_EXIT || region_has_many_blocks(u, op_region(u, op, region)))
        return (BlockId){0};
    BlockId block = op_entry_block(u, op, region);
    OpId yield = block_at(u, block)->last;
    if (!leaves_op(u, op, region, yield) || !tn_can_inline(round, op, region) || !spend(round) ||
        !pass_arguments(round, home, op, block))
        return (BlockId){0};
    while (!SAME(block_at(u, block)->first, yield))
        tn_op_move(u, block_at(u, block)->first, cursor_before(u, op));
    return block;
}

void tn_finish_inlining(Round *round, OpId op, BlockId block)
{
    OpId yield = block_at(round->unit, block)->last;
    pass_results(round, op, yield, op_def(round->unit, yield)->yields);
    erase_op(round, op);
}

/* The region's terminator, if it holds nothing else and leaves the op. */
static OpId lone_yield(const Unit *u, OpId op, uint32_t region)
{
    BlockId block = op_entry_block(u, op, region);
    if (!EXISTS(block) || block_argument_count(u, block))
        return (OpId){0};
    OpId first = block_at(u, block)->first;
    return leaves_op(u, op, region, first) ? first : (OpId){0};
}

static ValueId yielded(const Unit *u, OpId yield, uint32_t place)
{
    return op_operand(u, yield, tn_op_group(u, yield, op_def(u, yield)->yields).first + place);
}

void tn_reduce_to_selects(Round *round, OpId op)
{
    Unit *u = round->unit;
    ValueId condition = tn_op_group_value(u, op, op_def(u, op)->entry_condition);
    if (!EXISTS(condition) || op_region_count(u, op) != 2 ||
        op_def(u, op)->entry != (TO_FIRST_REGION | TO_FIRST_REGION << 1) || !is_only_flow(u, op))
        return;
    OpId first = lone_yield(u, op, 0), second = lone_yield(u, op, 1);
    if (!EXISTS(first) || !EXISTS(second) || !tn_can_inline(round, op, 0) || !spend(round))
        return;
    Builder b = {u, cursor_before(u, op), op};
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            tn_value_take_over(
                u, op_result(u, op, i),
                tn_build_select(&b, condition, yielded(u, first, i), yielded(u, second, i)));
    erase_op(round, op);
}

/* Regions of several blocks */

static bool allows_branches(const Unit *u, RegionId region)
{
    OpRef owner = region_owner(u, region);
    const RegionDef *def =
        tn_op_region_def(op_def(owner.unit, owner.op), region_at(u, region)->place);
    return def && !(def->flags & ~(uint32_t)REGION_OPTIONAL);
}

/* The region of several blocks that can take the op's place, or none. */
static RegionId region_to_unnest(const Round *round, OpId op)
{
    const Unit *u = round->unit;
    uint32_t place = is_only_flow(u, op) ? first_region(u, op) : UNDECIDED;
    if (place >= TO_EXIT || !region_has_many_blocks(u, op_region(u, op, place)) ||
        block_argument_count(u, op_entry_block(u, op, place)) || !tn_can_inline(round, op, place))
        return (RegionId){0};
    FOR_EACH_BLOCK(block, u, op_region(u, op, place)) {
        OpId last = block_at(u, block)->last;
        if (!op_successor_count(u, last) && !leaves_op(u, op, place, last))
            return (RegionId){0};
    }
    return op_region(u, op, place);
}

/* Gives what follows the op a block, whose arguments stand for the op's results. */
static BlockId split_after(Unit *u, OpId op)
{
    BlockId block = op_at(u, op)->block, rest = tn_block_new(u);
    tn_block_insert(u, rest, block_at(u, block)->region, block);
    tn_ops_move(u, op_at(u, op)->next, cursor_at_end(rest));
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        ValueId argument = tn_block_add_argument(u, rest, op_result_type(u, op, i));
        tn_value_take_over(u, op_result(u, op, i), argument);
    }
    return rest;
}

static void unnest(Round *round, OpId op, RegionId region, BlockIds *work)
{
    Unit *u = round->unit;
    BlockId rest = split_after(u, op), after = op_at(u, op)->block;
    tn_build_branch(&(Builder){u, cursor_before(u, op), op}, region_at(u, region)->first,
                    (ValueIds){0});
    for (BlockId block; EXISTS(block = region_at(u, region)->first); after = block) {
        tn_block_move(u, block, after);
        VEC_PUSH(round->arena, *work, block);
        OpId last = block_at(u, block)->last;
        if (op_successor_count(u, last))
            continue;
        Span passed = tn_op_group(u, last, op_def(u, last)->yields);
        tn_build_branch(&(Builder){u, cursor_before(u, last), last}, rest,
                        operands_in(round->arena, u, last, passed));
        erase_op(round, last);
    }
    erase_op(round, op);
}

/* Each block is taken from its end, so that no op is split off twice. */
static void unnest_within(Round *round, RegionId outer)
{
    const Unit *u = round->unit;
    BlockIds work = {0};
    FOR_EACH_BLOCK(block, u, outer)
        VEC_PUSH(round->arena, work, block);
    while (work.count) {
        for (OpId op = block_at(u, VEC_POP(work))->last, previous; EXISTS(op); op = previous) {
            previous = op_at(u, op)->previous;
            RegionId region = region_to_unnest(round, op);
            if (EXISTS(region) && spend(round))
                unnest(round, op, region, &work);
        }
    }
}

void tn_unnest_branches(Round *round)
{
    const Unit *u = round->unit;
    RegionIds regions = tn_open_regions(round->arena, u);
    VEC_EACH(const RegionId, region, regions)
        if (allows_branches(u, *region))
            unnest_within(round, *region);
}
