/* unnest.c: moves the blocks of a region that runs once into the region around its op.
 *
 *     A; %r = scf.execute_region { ...; yield %x }; B    =>    A; br ...; br ^b(%x); ^b(%r): B */
#include "pass/canonicalize/round.h"

static bool allows_branches(const Unit *u, RegionId region)
{
    const RegionDef *def = tn_region_def(u, region);
    return def && !(def->flags & ~(uint32_t)REGION_OPTIONAL);
}

/* The region of several blocks that can take the op's place, or none. */
static RegionId region_to_unnest(const Round *round, OpId op)
{
    const Unit *u = round->unit;
    uint32_t place = tn_first_region(u, op);
    if (place >= TO_EXIT || !region_has_many_blocks(u, op_region(u, op, place)) ||
        block_argument_count(u, op_entry_block(u, op, place)) || !tn_can_inline(round, op, place))
        return (RegionId){0};
    FOR_EACH_BLOCK(block, u, op_region(u, op, place)) {
        OpId last = block_at(u, block)->last;
        if (!op_successor_count(u, last) && !tn_leaves_op(u, op, place, last))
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
    if (!(u->features & FEATURE_HAS_REGIONS))
        return;
    RegionIds regions = tn_open_regions(round->arena, u);
    VEC_EACH(const RegionId, region, regions)
        if (allows_branches(u, *region))
            unnest_within(round, *region);
}
