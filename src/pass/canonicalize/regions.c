/* regions.c: takes away a region op whose path is known.
 *
 *     %r = scf.if %true { A; yield %a } else { B; yield %b }    =>    A, and %a for %r
 *
 * Outer ops go first, so that an op moves once however deep it lies. */
#include "analysis/loops.h"
#include "dialect/fold.h"
#include "dialect/llvm_types.h"
#include "pass/canonicalize/round.h"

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
           tn_op_is_transparent(u, op) && !op_def(u, op)->uncarried.is_given;
}

uint32_t tn_first_region(const Unit *u, OpId op)
{
    if (!is_only_flow(u, op))
        return UNDECIDED;
    const OpDef *def = op_def(u, op);
    uint32_t picked = tn_picked(u, op);
    int64_t trip_count = tn_trip_count(u, op);
    if (trip_count == 0 && def->entry & FLOW_TO_EXIT)
        return TO_EXIT;
    /* A loop that runs once, or that starts with its test, which may end it at once. */
    if ((trip_count == 1 && op_region_count(u, op) == 1) ||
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

bool tn_leaves_op(const Unit *u, OpId op, uint32_t region, OpId yield)
{
    FlowTargets next = tn_op_region_def(op_def(u, op), region)->next;
    const OpDef *def = op_def(u, yield);
    if (!ref_exists(def->yields) || !has_no_effects(def) || !(next & FLOW_TO_EXIT))
        return false;
    return next == FLOW_TO_EXIT || tn_picked(u, yield) == 1 ||
           (op_region_count(u, op) == 1 && tn_trip_count(u, op) == 1);
}

/* Replaces the op by what the sender passes. It stays if a result cannot be replaced: in a graph
 * region, one may be passed to itself. */
static void replace_op(Round *round, OpId op, OpId sender, Ref group)
{
    const Unit *u = round->unit;
    Span passed = tn_op_group(u, sender, group);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        tn_replace_merge(round, op_result(u, op, i), op_operand(u, sender, passed.first + i));
    if (!op_is_used(u, op))
        erase_op(round, op);
}

/* The first value of a loop's counter, or none. */
static ValueId first_count(Round *round, RegionId constant_region, OpId op, const Type *type)
{
    const Unit *u = round->unit;
    VEC_EACH(const Call, call, op_def(u, op)->folding.folds) {
        Folded start = call->hook->start ? call->hook->start(u, op, call) : NOT_FOLDED;
        if (start.constant)
            start.value = tn_make_constant(round, constant_region, op, start.constant);
        if (EXISTS(start.value) && value_type(u, start.value) == type)
            return start.value;
    }
    return (ValueId){0};
}

/* Gives the block's arguments their values on entry. False, with none given, if one is unknown. */
static bool pass_arguments(Round *round, RegionId constant_region, OpId op, BlockId block)
{
    const Unit *u = round->unit;
    Span passed = tn_op_group(u, op, op_def(u, op)->entry_operands);
    uint32_t own = block_argument_count(u, block) - passed.count;
    for (uint32_t i = 0; i < own; i++) {
        ValueId counter = block_argument(u, block, i);
        if (!value_is_used(u, counter))
            continue;
        ValueId start = own == 1 ? first_count(round, constant_region, op, value_type(u, counter))
                                 : (ValueId){0};
        if (!EXISTS(start))
            return false;
        replace_value(round, counter, start);
    }
    for (uint32_t i = 0; i < passed.count; i++)
        replace_value(round, block_argument(u, block, own + i),
                      op_operand(u, op, passed.first + i));
    return true;
}

BlockId tn_start_inlining(Round *round, RegionId constant_region, OpId op)
{
    Unit *u = round->unit;
    uint32_t region = tn_first_region(u, op);
    bool is_idle =
        has_no_effects(op_def(u, op)) && !op_result_count(u, op) && !tn_trip_count(u, op);
    if ((region == TO_EXIT || is_idle) && spend(round)) {
        replace_op(round, op, op, op_def(u, op)->entry_operands);
        return (BlockId){0};
    }
    if (region >= TO_EXIT || region_has_many_blocks(u, op_region(u, op, region)))
        return (BlockId){0};
    BlockId block = op_entry_block(u, op, region);
    OpId yield = block_at(u, block)->last;
    if (!tn_leaves_op(u, op, region, yield) || !tn_can_inline(round, op, region) || !spend(round) ||
        !pass_arguments(round, constant_region, op, block))
        return (BlockId){0};
    while (!SAME(block_at(u, block)->first, yield))
        tn_op_move(u, block_at(u, block)->first, cursor_before(u, op));
    return block;
}

void tn_finish_inlining(Round *round, OpId op, BlockId block)
{
    OpId yield = block_at(round->unit, block)->last;
    replace_op(round, op, yield, op_def(round->unit, yield)->yields);
}

/* The region's terminator, if it holds nothing else and leaves the op. */
static OpId lone_yield(const Unit *u, OpId op, uint32_t region)
{
    BlockId block = op_entry_block(u, op, region);
    if (!EXISTS(block) || block_argument_count(u, block))
        return (OpId){0};
    OpId first = block_at(u, block)->first;
    return tn_leaves_op(u, op, region, first) ? first : (OpId){0};
}

static ValueId yielded(const Unit *u, OpId yield, uint32_t place)
{
    return op_operand(u, yield, tn_op_group(u, yield, op_def(u, yield)->yields).first + place);
}

/* A dialect that converts its types through region ops need not know of arith.select. */
static bool can_select_results(const Unit *u, OpId op)
{
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        const Type *type = op_result_type(u, op, i);
        bool is_builtin =
            type->kind != TYPE_WRAPPER && type->kind != TYPE_DIALECT && type->kind != TYPE_OPAQUE;
        if (!is_builtin && !llvm_kind(type) && value_is_used(u, op_result(u, op, i)))
            return false;
    }
    return true;
}

void tn_reduce_to_selects(Round *round, OpId op)
{
    Unit *u = round->unit;
    ValueId condition = tn_op_group_value(u, op, op_def(u, op)->entry_condition);
    if (!EXISTS(condition) || op_region_count(u, op) != 2 ||
        op_def(u, op)->entry != (TO_FIRST_REGION | TO_FIRST_REGION << 1) || !is_only_flow(u, op))
        return;
    OpId first = lone_yield(u, op, 0), second = lone_yield(u, op, 1);
    if (!EXISTS(first) || !EXISTS(second) || !can_select_results(u, op) ||
        !tn_can_inline(round, op, 0) || !spend(round))
        return;
    Builder b = {u, cursor_before(u, op), op};
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            tn_value_take_over(
                u, op_result(u, op, i),
                tn_build_select(&b, condition, yielded(u, first, i), yielded(u, second, i)));
    erase_op(round, op);
}
