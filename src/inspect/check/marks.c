/* marks.c: a stack restore ends the slots made since its *mark* was saved. Marks are followed
 * through merges and choices. In the machine each is a truth value: whether the focus was born
 * before it. */
#include "analysis/effects.h"
#include "analysis/loops.h"
#include "analysis/stack_use.h"
#include "inspect/check/machine.h"

static bool is_saved(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    return EXISTS(op) && op_has_trait(u, op, TRAIT_STACK_SAVE);
}

/* Appends the values that this one may be. False if it may be anything else. */
static bool find_sources(const Inquiry *q, ValueId value, Arcs *arcs)
{
    const Unit *u = q->unit;
    uint32_t time = tn_flow_time_of(q->flow, value), place = value_at(u, value)->place;
    OpId op = value_defining_op(u, value);
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    if (!time || is_saved(u, value))
        return time;
    if (alias && alias->kind == ALIAS_CHOICE && !op_region_count(u, op) &&
        is_flag(u, tn_op_group_value(u, op, alias->condition))) {
        VEC_PUSH(q->arena, *arcs,
                 (Arc){tn_op_group_value(u, op, alias->source).index, value.index});
        VEC_PUSH(q->arena, *arcs, (Arc){tn_op_group_value(u, op, alias->other).index, value.index});
        return true;
    }
    const Node *node = node_at_time(q->flow, time);
    uint32_t unpassed = EXISTS(op) ? 0 : block_argument_count(u, node->block) - node->params.count;
    if (node->start != time || place < unpassed || place - unpassed >= node->params.count)
        return false;
    LIST_EACH(predecessor, node_predecessors(q->flow, node->meet)) {
        if (!is_reached(&q->flow->tree, predecessor))
            continue;
        if (place - unpassed >= node_at(q->flow, predecessor)->passed.count)
            return false;
        VEC_PUSH(q->arena, *arcs,
                 (Arc){node_passed(q->flow, predecessor, place - unpassed).index, value.index});
    }
    return true;
}

static ValueId mark_at(const Inquiry *q, uint32_t time)
{
    OpId op = op_at_time(q->flow, time);
    bool restores = EXISTS(op) && op_has_trait(q->unit, op, TRAIT_STACK_RESTORE) &&
                    op_operand_count(q->unit, op);
    return restores ? op_operand(q->unit, op, 0) : (ValueId){0};
}

/* Walks back from the restores' marks, and labels each value that may come from elsewhere. */
static uint32_t *find_unknown_marks(Inquiry *q, Indices work)
{
    uint32_t count = q->unit->values.limit;
    uint32_t *unknown = ARENA_ARRAY(q->arena, uint32_t, count);
    Arcs arcs = {0};
    while (work.count) {
        ValueId value = {VEC_POP(work)};
        uint32_t first = arcs.count;
        if (q->marks[value.index])
            continue;
        q->marks[value.index] = true;
        const Type *type = value_type(q->unit, value);
        unknown[value.index] = type_is_memref(type) || type->kind == TYPE_WRAPPER ||
                               is_flag(q->unit, value) || !find_sources(q, value, &arcs);
        for (uint32_t i = first; i < arcs.count; i++)
            VEC_PUSH(q->arena, work, arcs.at[i].from);
    }
    Lists takers = tn_lists_forward(q->arena, count, arcs);
    tn_spread_labels(q->arena, &takers, unknown);
    return unknown;
}

/* A mark that was loaded, passed in or returned may end any slot, a caller's too. */
void tn_follow_marks(Inquiry *q)
{
    Indices restored = {0};
    for (uint32_t time = q->flow->moments.count; time-- > 1;) {
        OpId op = op_at_time(q->flow, time);
        if (EXISTS(op) && op_has_trait(q->unit, op, TRAIT_STACK_SAVE))
            q->first_save = time;
        if (EXISTS(mark_at(q, time)))
            VEC_PUSH(q->arena, restored, mark_at(q, time).index);
    }
    if (!restored.count)
        return;
    q->marks = ARENA_ARRAY(q->arena, bool, q->unit->values.limit);
    const uint32_t *unknown = find_unknown_marks(q, restored);
    for (uint32_t value = 1; value < q->unit->values.limit; value++)
        q->marks[value] &= !unknown[value];
    for (uint32_t time = 1; time < q->flow->moments.count && !q->is_silent; time++)
        if (EXISTS(mark_at(q, time)) && !is_mark(q, mark_at(q, time)))
            tn_add_plain_doubt(q->checker, DOUBT_UNFOLLOWED,
                               (OpRef){q->unit, op_at_time(q->flow, time)},
                               "this op may end any stack slot, since its mark cannot be followed "
                               "back to where this function saved it");
}

/* The entry runs once, so no mark is older than what it makes before its first. */
bool tn_restore_may_end(const Inquiry *q, uint32_t root)
{
    return q->marks && (root_node(q->roots, root) || root_at(q->roots, root)->time > q->first_save);
}

static bool is_unranked(const Type *type)
{
    return type_is_memref(type) && !type_is_ranked(type);
}

/* A return, and an op that is lowered to the stack, make a copy of the descriptor. */
static bool passes_descriptor_on(const Unit *u, OpId op, uint32_t operand)
{
    bool passes = op_may_end_block(u, op)
                      ? !ref_exists(op_def(u, op)->returns)
                      : op_region_count(u, op) || tn_op_captures(u, op, operand);
    return passes || (op_gives(u, op, is_unranked) && !op_lowers_to_stack(u, op));
}

/* `since` is the time from which control has come straight to the op, past no restore. */
static bool may_outlive_descriptor(const Inquiry *q, OpId op, uint32_t operand, uint32_t since)
{
    const Unit *u = q->unit;
    ValueId value = op_operand(u, op, operand);
    OpId maker = value_defining_op(u, value);
    if (!is_unranked(value_type(u, value)) || !EXISTS(maker) || !op_lowers_to_stack(u, maker))
        return false;
    uint32_t made = tn_flow_time_of(q->flow, value);
    bool may_be_restored = q->marks && (node_of_time(q->flow, made) || made > q->first_save);
    return passes_descriptor_on(u, op, operand)
               ? may_be_restored || EXISTS(tn_stack_scope_around(u, maker))
               : may_be_restored && made < since;
}

/* An unranked memref points to a descriptor on the stack, which the machine does not follow. One
 * that may end early is proved only if it is used at once, and goes by no other name. */
void tn_doubt_descriptors(Inquiry *q)
{
    uint32_t since = 0;
    for (uint32_t time = 1; time < q->flow->moments.count && !q->is_silent; time++) {
        OpId op = op_at_time(q->flow, time);
        if (EXISTS(mark_at(q, time)) || node_at_time(q->flow, time)->start == time)
            since = time;
        for (uint32_t i = 0; EXISTS(op) && i < op_operand_count(q->unit, op); i++)
            if (may_outlive_descriptor(q, op, i, since))
                tn_add_plain_doubt(q->checker, DOUBT_UNFOLLOWED, (OpRef){q->unit, op},
                                   "an unranked memref's descriptor is on the stack, and may be "
                                   "used after its scope or a restore has ended it");
    }
}

void tn_encode_save(Machine *m, OpId op)
{
    Step step = tn_start_step(m);
    for (uint32_t i = 0; i < op_result_count(m->unit, op); i++)
        if (is_mark(m->q, op_result(m->unit, op, i)))
            tn_assign(m, &step, tn_variable_of(m, op_result(m->unit, op, i)), now(m, STATE_BORN));
    tn_add_step(m, step);
}

void tn_encode_restore(Machine *m, OpId op)
{
    ValueId mark = mark_at(m->q, m->time);
    Bdd is_older = BDD_FALSE;
    if (!EXISTS(mark) || !is_mark(m->q, mark) || !tn_read_value(m, mark, &is_older))
        return;
    Bdd ends = but_not(m, tn_is_kind(m, KIND_STACK, KIND_POOL), is_older);
    tn_check_tasks_have_ended(m, (Charge){.op = op}, ends);
    Step step = tn_start_step(m);
    tn_assign(m, &step, STATE_FREED, either(m, now(m, STATE_FREED), ends));
    tn_add_step(m, step);
}
