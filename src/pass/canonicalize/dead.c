/* dead.c: marks what is needed, and sweeps away the rest, dead cycles and whole loops included.
 * A needed op needs its operands, the op around it and the terminators inside it. But an operand
 * that a tie passes on is needed only if something that receives it is. So if %r is unused here,
 * the init, the argument, the sum and the result all go:
 *
 *     %r = scf.for ... iter_args(%s = %zero) { %t = arith.addi %s, %one; ...; yield %t } */
#include "pass/canonicalize/round.h"

/* One item of one tie. */
typedef struct {
    const Tie *tie;
    uint32_t item;
    bool is_needed;
} Slot;

typedef struct {
    Round *round;
    Unit *unit;
    VEC(Slot) slots;        /* the first stands for none */
    uint32_t *value_slots;  /* by value */
    uint32_t *first_passed; /* by op: where its operands are in `passed`, or 0 if it passes none */
    Indices passed;         /* by operand of such an op: its slot */
    bool *is_needed;        /* by op */
    OpId next;              /* The sweep that follows needed ops has yet to reach this one. */
    OpIds needed_ops;       /* These two are behind that sweep, and yet to be followed. */
    Indices needed_slots;
} Marks;

static void add_slot(Marks *m, const Tie *tie, uint32_t item)
{
    const Unit *u = m->unit;
    uint32_t slot = m->slots.count;
    VEC_PUSH(m->round->arena, m->slots, (Slot){tie, item, false});
    VEC_EACH(const Receiver, to, tie->receivers)
        m->value_slots[received(u, tie, to, item).index] = slot;
    VEC_EACH(const Sender, sender, tie->senders) {
        uint32_t *first = &m->first_passed[sender->op.index];
        *first = *first ? *first : m->passed.count;
        while (m->passed.count < *first + op_operand_count(u, sender->op))
            VEC_PUSH(m->round->arena, m->passed, 0);
        m->passed.at[*first + sender->first + item] = slot;
    }
}

/* The slot to which the op passes an operand, or 0. */
static uint32_t slot_of_operand(const Marks *m, OpId op, uint32_t operand)
{
    uint32_t first = m->first_passed[op.index];
    return first ? m->passed.at[first + operand] : 0;
}

static void need_op(Marks *m, OpId op)
{
    if (!EXISTS(op) || m->is_needed[op.index])
        return;
    m->is_needed[op.index] = true;
    if (op.index > m->next.index)
        VEC_PUSH(m->round->arena, m->needed_ops, op);
}

static void need_value(Marks *m, ValueId value)
{
    uint32_t slot = m->value_slots[value.index];
    need_op(m, value_defining_op(m->unit, value));
    if (!slot || m->slots.at[slot].is_needed)
        return;
    m->slots.at[slot].is_needed = true;
    VEC_PUSH(m->round->arena, m->needed_slots, slot);
}

/* Whether the op matters only if the op around it does. */
static bool is_structure(const Unit *u, OpId op)
{
    return op_has_trait(u, op, TRAIT_TERMINATOR) || op_successor_count(u, op);
}

static void need_structure(Marks *m, RegionId region, bool needs_all)
{
    const Unit *u = m->unit;
    FOR_EACH_BLOCK(block, u, region) {
        for (OpId op = block_at(u, block)->last; EXISTS(op) && (needs_all || is_structure(u, op));
             op = op_at(u, op)->previous)
            need_op(m, op);
    }
}

static void follow_op(Marks *m, OpId op)
{
    const Unit *u = m->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!slot_of_operand(m, op, i))
            need_value(m, op_operand(u, op, i));
    need_op(m, op_parent(u, op));
    for (uint32_t i = 0; op_body(u, op) == u && i < op_region_count(u, op); i++)
        need_structure(m, op_region(u, op, i), is_fixed(op_def(u, op), i));
}

static bool is_root(const Marks *m, OpId op)
{
    const Unit *u = m->unit;
    const OpDef *def = op_def(u, op);
    if (is_structure(u, op))
        return !has_no_effects(def) || ref_exists(def->returns);
    return op_body(u, op) != u || !tn_op_is_dispensable(m->round->program, u, op);
}

static void follow_pending(Marks *m)
{
    while (m->needed_ops.count || m->needed_slots.count) {
        if (m->needed_ops.count) {
            follow_op(m, VEC_POP(m->needed_ops));
            continue;
        }
        const Slot *slot = &m->slots.at[VEC_POP(m->needed_slots)];
        VEC_EACH(const Sender, sender, slot->tie->senders)
            need_value(m, sent(m->unit, sender, slot->item));
    }
}

/* Most ops are younger than those that they need, so one sweep from the youngest finds most, and
 * reads memory in order. */
static void mark(Marks *m)
{
    const Unit *u = m->unit;
    m->next = (OpId){u->ops.limit - 1};
    for (uint32_t i = 0; i < op_region_count(u->parent, u->owner); i++)
        need_structure(m, op_region(u->parent, u->owner, i),
                       is_fixed(op_def(u->parent, u->owner), i));
    while (EXISTS(m->next)) {
        OpId op = {m->next.index--};
        if (op_is_erased(u, op) || !(m->is_needed[op.index] || is_root(m, op)))
            continue;
        m->is_needed[op.index] = true;
        follow_op(m, op);
        follow_pending(m);
    }
}

static bool is_dead_slot(const Marks *m, uint32_t slot)
{
    return slot && !m->slots.at[slot].is_needed;
}

static void shrink_operands(Marks *m, OpId op)
{
    uint32_t count = op_operand_count(m->unit, op);
    bool *dropped = ARENA_ARRAY(m->round->arena, bool, count), drops = false;
    for (uint32_t i = 0; i < count; i++)
        drops |= dropped[i] = is_dead_slot(m, slot_of_operand(m, op, i));
    if (drops)
        tn_op_drop_operands(m->unit, op, dropped);
}

static void shrink_receiver(Marks *m, const Tie *tie, const Receiver *to)
{
    Unit *u = m->unit;
    bool *dropped = ARENA_ARRAY(m->round->arena, bool, to->first + tie->width), drops = false;
    for (uint32_t i = 0; i < tie->width; i++)
        drops |= dropped[to->first + i] =
            is_dead_slot(m, m->value_slots[received(u, tie, to, i).index]);
    if (drops && EXISTS(to->block))
        tn_block_drop_arguments(u, to->block, dropped);
    else if (drops)
        tn_op_drop_results(u, tie->op, dropped);
    m->round->changed |= drops;
}

/* An optional region that does nothing, such as an `else`, is as good as none. */
static void remove_if_idle(Round *round, RegionId id)
{
    Unit *u = round->unit;
    const Region *region = region_at(u, id);
    BlockId block = region->first;
    if (!EXISTS(region->op) || !EXISTS(block) || !SAME(block, region->last) ||
        op_is_erased(u, region->op) || op_result_count(u, region->op) ||
        block_argument_count(u, block))
        return;
    const RegionDef *def = tn_region_def(u, id);
    OpId first = block_at(u, block)->first;
    if (def && def->flags & REGION_OPTIONAL && def->next == FLOW_TO_EXIT && EXISTS(first) &&
        ref_exists(op_def(u, first)->yields) && has_no_effects(op_def(u, first)) &&
        tn_op_is_transparent(u, region->op))
        tn_block_erase(u, block);
}

static void sweep(Marks *m, Ties ties)
{
    const Unit *u = m->unit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (!m->is_needed[op.index])
            erase_op(m->round, op);
        else if (m->first_passed[op.index])
            shrink_operands(m, op);
    }
    VEC_EACH(const Tie, tie, ties)
        VEC_EACH(const Receiver, to, tie->receivers)
            shrink_receiver(m, tie, to);
    for (RegionId region = {1}; region.index < u->regions.limit; region.index++)
        remove_if_idle(m->round, region);
}

static bool may_shrink(const Round *round, const Tie *tie)
{
    return EXISTS(tie->op) ? !op_has_trait(round->unit, tie->op, TRAIT_KEEPS_LISTS)
                           : round->edits_blocks;
}

void tn_remove_dead_code(Round *round)
{
    Unit *u = round->unit;
    Arena *arena = round->arena;
    Marks m = {round, u, .value_slots = ARENA_ARRAY(arena, uint32_t, u->values.limit),
               .first_passed = ARENA_ARRAY(arena, uint32_t, u->ops.limit),
               .is_needed = ARENA_ARRAY(arena, bool, u->ops.limit)};
    VEC_PUSH(arena, m.slots, (Slot){0});
    VEC_PUSH(arena, m.passed, 0);
    Ties ties = tn_unit_ties(arena, u);
    VEC_EACH(const Tie, tie, ties)
        for (uint32_t i = 0; may_shrink(round, tie) && i < tie->width; i++)
            add_slot(&m, tie, i);
    mark(&m);
    sweep(&m, ties);
}
