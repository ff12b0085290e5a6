/* ties.c: finds ties from `flow`, `yields` and `successor` statements. */
#include "pass/canonicalize/ties.h"

/* Whether the block ends in a way that passes values to the op only by `yields`. */
static bool ends_plainly(const Unit *u, BlockId block)
{
    OpId last = block_at(u, block)->last;
    if (!EXISTS(last))
        return false;
    const OpDef *def = op_def(u, last);
    if (ref_exists(def->yields))
        return def->shrinkable.yields;
    return op_successor_count(u, last) || ref_exists(def->returns) ||
           (def->traits & TRAIT_TERMINATOR && !op_operand_count(u, last));
}

bool tn_op_is_transparent(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!def->entry || ref_exists(def->timing.token) ||
        def->traits &
            (TRAIT_ISOLATED | TRAIT_AFFINE_SCOPE | TRAIT_SYMBOL_TABLE | TRAIT_TERMINATOR) ||
        !def->shrinkable.flow)
        return false;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        const RegionDef *region = tn_op_region_def(def, i);
        if (!region->next ||
            region->flags & (REGION_PARALLEL | REGION_LATER | REGION_GRAPH | REGION_FIXED) ||
            (!EXISTS(op_entry_block(u, op, i)) && region->next != FLOW_TO_EXIT))
            return false;
        FOR_EACH_BLOCK(block, u, op_region(u, op, i))
            if (!ends_plainly(u, block))
                return false;
    }
    return true;
}

/* All the targets that share a sender with these. An empty region passes its values to the exit. */
static FlowTargets tied_targets(const OpDef *def, FlowTargets empty, FlowTargets targets)
{
    for (FlowTargets before = 0; before != targets;) {
        before = targets;
        targets |= def->entry & targets ? def->entry : 0;
        targets |= empty && (empty | FLOW_TO_EXIT) & targets ? empty | FLOW_TO_EXIT : 0;
        VEC_EACH(const RegionDef, region, def->regions)
            targets |= region->next & targets ? region->next : 0;
    }
    return targets;
}

/* False if the senders disagree in width. */
static bool add_sender(Arena *arena, Tie *tie, OpId op, Span span)
{
    if (tie->senders.count && tie->width != span.count)
        return false;
    tie->width = span.count;
    VEC_PUSH(arena, tie->senders, (Sender){op, span.first});
    return true;
}

static bool find_senders(Arena *arena, const Unit *u, FlowTargets targets, Tie *tie)
{
    OpId op = tie->op;
    const OpDef *def = op_def(u, op);
    if (def->entry & targets)
        add_sender(arena, tie, op, tn_op_group(u, op, def->entry_operands));
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        if (!(tn_op_region_def(def, i)->next & targets))
            continue;
        FOR_EACH_BLOCK(block, u, op_region(u, op, i)) {
            OpId last = block_at(u, block)->last;
            Ref yields = op_def(u, last)->yields;
            if (ref_exists(yields) && !add_sender(arena, tie, last, tn_op_group(u, last, yields)))
                return false;
        }
    }
    return tie->width > 0;
}

static bool find_receivers(Arena *arena, const Unit *u, FlowTargets targets, Tie *tie)
{
    for (uint32_t i = 0; i < op_region_count(u, tie->op); i++) {
        BlockId entry = op_entry_block(u, tie->op, i);
        if (!EXISTS(entry) || !(flow_target(op_def(u, tie->op), i) & targets))
            continue;
        if (block_argument_count(u, entry) < tie->width)
            return false;
        VEC_PUSH(arena, tie->receivers,
                 (Receiver){entry, block_argument_count(u, entry) - tie->width});
    }
    if (targets & FLOW_TO_EXIT)
        VEC_PUSH(arena, tie->receivers, (Receiver){0});
    return !(targets & FLOW_TO_EXIT) || op_result_count(u, tie->op) == tie->width;
}

void tn_op_ties(Arena *arena, const Unit *u, OpId op, Ties *ties)
{
    if (!tn_op_is_transparent(u, op))
        return;
    const OpDef *def = op_def(u, op);
    FlowTargets empty = 0, done = 0;
    for (uint32_t i = 0; i < op_region_count(u, op); i++)
        empty |= EXISTS(op_entry_block(u, op, i)) ? 0 : flow_target(def, i);
    for (uint32_t bit = 0; bit <= def->regions.count; bit++) {
        if (done >> bit & 1)
            continue;
        FlowTargets targets = tied_targets(def, empty, 1U << bit);
        done |= targets;
        Tie tie = {.op = op};
        if (find_senders(arena, u, targets, &tie) && find_receivers(arena, u, targets, &tie))
            VEC_PUSH(arena, *ties, tie);
    }
}

Span *tn_branch_lists(Arena *arena, const Unit *u, OpId op)
{
    Span *spans = arena_alloc_raw(arena, op_successor_count(u, op) * sizeof *spans);
    return op_def(u, op)->shrinkable.successors && tn_op_successor_operands(u, op, spans) ? spans
                                                                                          : NULL;
}

/* Each target gets a tie, whose width stays 0 if any branch to it is unknown. */
static void add_branch(Arena *arena, const Unit *u, OpId op, uint32_t *tie_numbers, Ties *ties)
{
    const Span *spans = tn_branch_lists(arena, u, op);
    for (uint32_t i = 0; i < op_successor_count(u, op); i++) {
        BlockId target = op_successor(u, op, i);
        if (!block_argument_count(u, target))
            continue;
        if (!tie_numbers[target.index]) {
            Tie tie = {.width = block_argument_count(u, target)};
            VEC_PUSH(arena, tie.receivers, (Receiver){target, 0});
            VEC_PUSH(arena, *ties, tie);
            tie_numbers[target.index] = ties->count;
        }
        Tie *tie = &ties->at[tie_numbers[target.index] - 1];
        if (spans)
            VEC_PUSH(arena, tie->senders, (Sender){op, spans[i].first});
        else
            tie->width = 0;
    }
}

Ties tn_unit_ties(Arena *arena, const Unit *u)
{
    Ties ties = {0};
    uint32_t *tie_numbers = ARENA_ARRAY(arena, uint32_t, u->blocks.limit);
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (op_successor_count(u, op))
            add_branch(arena, u, op, tie_numbers, &ties);
        else if (op_def(u, op)->entry)
            tn_op_ties(arena, u, op, &ties);
    }
    return ties;
}
