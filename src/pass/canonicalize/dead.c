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
    VEC(Slot) slots;         /* the first stands for none */
    uint32_t *value_slots;   /* by value */
    uint32_t **passed_slots; /* by op, then by operand; NULL if it passes nothing */
    bool *is_needed;         /* by op */
    OpIds needed_ops;        /* these two are yet to be followed */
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
        uint32_t **passed = &m->passed_slots[sender->op.index];
        if (!*passed)
            *passed = ARENA_ARRAY(m->round->arena, uint32_t, op_operand_count(u, sender->op));
        (*passed)[sender->first + item] = slot;
    }
}

static void need_op(Marks *m, OpId op)
{
    if (!EXISTS(op) || m->is_needed[op.index])
        return;
    m->is_needed[op.index] = true;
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
        FOR_EACH_OP(op, u, block)
            if (needs_all || is_structure(u, op))
                need_op(m, op);
    }
}

static void follow_op(Marks *m, OpId op)
{
    const Unit *u = m->unit;
    const uint32_t *passed = m->passed_slots[op.index];
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!passed || !passed[i])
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

static void mark(Marks *m)
{
    const Unit *u = m->unit;
    for (uint32_t i = 0; i < op_region_count(u->parent, u->owner); i++)
        need_structure(m, op_region(u->parent, u->owner, i),
                       is_fixed(op_def(u->parent, u->owner), i));
    FOR_EACH_OP_IN_UNIT(op, u)
        if (is_root(m, op))
            need_op(m, op);
    while (m->needed_ops.count || m->needed_slots.count) {
        if (m->needed_ops.count) {
            follow_op(m, VEC_POP(m->needed_ops));
            continue;
        }
        const Slot *slot = &m->slots.at[VEC_POP(m->needed_slots)];
        VEC_EACH(const Sender, sender, slot->tie->senders)
            need_value(m, sent(u, sender, slot->item));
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
        drops |= dropped[i] = is_dead_slot(m, m->passed_slots[op.index][i]);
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
static void remove_idle_regions(Round *round, OpId op)
{
    Unit *u = round->unit;
    if (op_result_count(u, op) || !tn_op_is_transparent(u, op))
        return;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        const RegionDef *def = tn_op_region_def(op_def(u, op), i);
        BlockId block = op_entry_block(u, op, i);
        if (!(def->flags & REGION_OPTIONAL) || def->next != FLOW_TO_EXIT || !EXISTS(block) ||
            region_has_many_blocks(u, op_region(u, op, i)) || block_argument_count(u, block))
            continue;
        const OpDef *first = op_def(u, block_at(u, block)->first);
        if (ref_exists(first->yields) && has_no_effects(first))
            tn_block_erase(u, block);
    }
}

static void sweep(Marks *m, Ties ties)
{
    const Unit *u = m->unit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (!m->is_needed[op.index])
            erase_op(m->round, op);
        else if (m->passed_slots[op.index])
            shrink_operands(m, op);
    }
    VEC_EACH(const Tie, tie, ties)
        VEC_EACH(const Receiver, to, tie->receivers)
            shrink_receiver(m, tie, to);
    FOR_EACH_OP_IN_UNIT(op, u)
        remove_idle_regions(m->round, op);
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
               .passed_slots = ARENA_ARRAY(arena, uint32_t *, u->ops.limit),
               .is_needed = ARENA_ARRAY(arena, bool, u->ops.limit)};
    VEC_PUSH(arena, m.slots, (Slot){0});
    Ties ties = tn_unit_ties(arena, u);
    VEC_EACH(const Tie, tie, ties)
        for (uint32_t i = 0; may_shrink(round, tie) && i < tie->width; i++)
            add_slot(&m, tie, i);
    mark(&m);
    sweep(&m, ties);
}
