/* control.c: the steps of control flow: which way a branch may go, and what it passes along.
 * Each edge is its source's only one or its target's, so every step belongs to a node. */
#include "analysis/loops.h"
#include "inspect/check/machine.h"
#include "ir/hook.h"

/* A longer loop is only known to run at least twice. Nested loops multiply, and so are bounded too.
 */
enum { MOST_COUNTED_ITERATIONS = 7, COUNTER_BITS = 3, MOST_REPEATS = 64 };

#define COUNTER_PLACE UINT32_MAX

/* The op that chooses among a node's successors, or none. */
static OpId decider_of(const Machine *m, uint32_t index)
{
    const Node *node = node_at(m->flow, index);
    IndexList before = node_predecessors(m->flow, index);
    if (node->kind != NODE_JUNCTION)
        return node->last;
    return before.count == 1 ? node_at(m->flow, before.at[0])->last : (OpId){0};
}

/* Which of its source's ways leads to the node, as a `picks` hook would number them. After a
 * region's terminator, the first goes on and the second leaves. */
static uint32_t way_to(const Machine *m, const Node *node, OpId decider)
{
    if (op_has_trait(m->unit, decider, TRAIT_TERMINATOR) && node->kind != NODE_EDGE)
        return node->kind == NODE_AFTER;
    return node->kind == NODE_AFTER ? UNDECIDED : node->place;
}

static uint32_t branching_source(const Flow *flow, uint32_t node)
{
    IndexList before = node_predecessors(flow, node);
    return before.count == 1 && node_successors(flow, before.at[0]).count > 1 ? before.at[0]
                                                                              : NO_NODE;
}

/* A junction that carries nothing stands for ways that the definition does not describe. */
static bool is_described(const Machine *m, uint32_t source)
{
    const Node *node = node_at(m->flow, source);
    return node->kind != NODE_JUNCTION ||
           node_at(m->flow, node_after(m->flow, node->op))->meet != NO_NODE;
}

ValueId tn_guard_of(const Machine *m, uint32_t index, bool *truth)
{
    const Unit *u = m->unit;
    uint32_t source = branching_source(m->flow, index);
    OpId decider = source != NO_NODE && is_described(m, source) ? decider_of(m, source) : (OpId){0};
    if (!EXISTS(decider) || node_successors(m->flow, source).count != 2)
        return (ValueId){0};
    const OpDef *def = op_def(u, decider);
    const Call *picks = &def->folding.picks;
    Ref part = picks->hook && picks->hook->is_by_truth ? picks->args.at[0] : def->entry_condition;
    ValueId condition = tn_op_group_value(u, decider, part);
    *truth = way_to(m, node_at(m->flow, index), decider) == 0;
    return EXISTS(condition) && is_flag(u, condition) ? condition : (ValueId){0};
}

static bool carries_variables(const Machine *m, const Node *node)
{
    for (uint32_t i = 0; i < node->params.count; i++) {
        ValueId param = node_param(m->flow, node, i);
        if (root_of(m->q->roots, param) || is_flag(m->unit, param) || is_address(m->q, param) ||
            is_mark(m->q, param))
            return true;
    }
    return false;
}

bool tn_is_inert(const Machine *m, OpId op)
{
    const Node *after = node_at(m->flow, node_after(m->flow, op));
    uint32_t start = m->flow->op_times[op.index];
    return after->start > start && m->changes[after->start - 1] == m->changes[start] &&
           !carries_variables(m, after);
}

/* How often an op with one region runs it, or DYNAMIC. */
static int64_t trip_count_of(const Machine *m, OpId op)
{
    const OpDef *def = op_def(m->unit, op);
    if (op_region_count(m->unit, op) != 1 ||
        junctions_before(m->flow, node_after(m->flow, op)).count != 1)
        return DYNAMIC;
    return tn_def_is_loop(def) ? tn_trip_count(m->unit, op) : tn_op_runs_later(def) ? 1 : DYNAMIC;
}

static uint32_t counter_of(const Machine *m, uint32_t junction)
{
    return tn_index_map_get(&m->of_junction, pair_key(junction, COUNTER_PLACE));
}

static uint32_t last_count(int64_t trip_count)
{
    return trip_count <= MOST_COUNTED_ITERATIONS ? (uint32_t)trip_count : 2;
}

static void start_counter(Machine *m, uint32_t junction, OpId op)
{
    uint32_t after = node_after(m->flow, op), outer = node_at(m->flow, after)->scope->after;
    uint32_t repeats = m->repeats[after] = outer == NO_NODE ? 1 : m->repeats[outer];
    int64_t trip_count = trip_count_of(m, op);
    if (trip_count == DYNAMIC || (trip_count && tn_is_inert(m, op)) ||
        repeats * last_count(trip_count) > MOST_REPEATS)
        return;
    m->repeats[after] *= trip_count ? last_count(trip_count) : 1;
    uint32_t first = m->variables.count;
    for (uint32_t i = 0; i < COUNTER_BITS; i++)
        tn_new_variable(m, (Variable){VARIABLE_FLAG, .time = m->time});
    *tn_index_map_slot(m->q->arena, &m->of_junction, pair_key(junction, COUNTER_PLACE)) = first;
    Step step = tn_start_step(m);
    tn_renew(m, &step, first, COUNTER_BITS);
    tn_require(m, &step, tn_spells(m, first, COUNTER_BITS, 0, true));
    tn_add_step(m, step);
}

static void count_iteration(Machine *m, Step *step, uint32_t counter, OpId op, bool leaves)
{
    int64_t trip_count = trip_count_of(m, op);
    uint32_t last = last_count(trip_count);
    bool is_exact = trip_count <= MOST_COUNTED_ITERATIONS;
    for (uint32_t i = 0; i < COUNTER_BITS; i++)
        tn_read(m, counter + i);
    if (leaves) {
        tn_require(m, step, tn_spells(m, counter, COUNTER_BITS, last, false));
        step->decision.op = is_exact ? (OpId){0} : op;
        return;
    }
    Bdd counts = BDD_FALSE;
    for (uint32_t i = 0; i < last + !is_exact; i++)
        counts = either(m, counts,
                        both(m, tn_spells(m, counter, COUNTER_BITS, i, false),
                             tn_spells(m, counter, COUNTER_BITS, i + (i < last), true)));
    tn_renew(m, step, counter, COUNTER_BITS);
    tn_require(m, step, counts);
}

static bool follow_pick(const Machine *m, Step *step, uint32_t source, const Node *node)
{
    OpId decider = is_described(m, source) ? decider_of(m, source) : (OpId){0};
    const Call *picks = EXISTS(decider) ? &op_def(m->unit, decider)->folding.picks : NULL;
    uint32_t way = picks && picks->hook && picks->hook->pick
                       ? picks->hook->pick(m->unit, decider, picks)
                       : UNDECIDED;
    if (way != UNDECIDED)
        tn_require(m, step, way == way_to(m, node, decider));
    return way != UNDECIDED;
}

static void encode_guard(Machine *m, uint32_t index, uint32_t source)
{
    const Node *node = node_at(m->flow, index), *from = node_at(m->flow, source);
    Step step = tn_start_step(m);
    bool truth = false, is_region = from->kind == NODE_JUNCTION;
    ValueId guard = tn_guard_of(m, index, &truth);
    Bdd holds = BDD_FALSE;
    if (EXISTS(guard) && tn_read_value(m, guard, &holds))
        tn_require(m, &step, truth ? holds : bdd_not(m->sets, holds));
    else if (is_region && counter_of(m, source))
        count_iteration(m, &step, counter_of(m, source), from->op, node->kind == NODE_AFTER);
    else if (!follow_pick(m, &step, source, node) && !(is_region && tn_is_inert(m, from->op)))
        step.decision.op = is_region ? from->op : from->last;
    tn_add_step(m, step);
}

/* Scopes that nest too deeply share the last kind, so the end of one may or may not end a slot. */
static void end_slots(Machine *m, uint32_t after)
{
    OpId op = node_at(m->flow, after)->op;
    if (!tn_def_ends_its_slots(op_def(m->unit, op)))
        return;
    bool is_shared = m->q->stack_kinds[after] + 1 == KIND_POOL;
    Bdd inside = but_not(m, tn_is_kind(m, m->q->stack_kinds[after] + !is_shared, KIND_POOL),
                         now(m, STATE_GIVEN));
    tn_check_tasks_have_ended(m, (Charge){.op = op}, inside);
    Step step = tn_start_step(m);
    tn_assign(m, &step, STATE_FREED, either(m, now(m, STATE_FREED), inside));
    if (is_shared)
        tn_assign(m, &step, STATE_UNSURE, either(m, now(m, STATE_UNSURE), inside));
    tn_add_step(m, step);
}

void tn_encode_entry(Machine *m, uint32_t index)
{
    const Unit *u = m->unit;
    const Node *node = node_at(m->flow, index);
    uint32_t source = branching_source(m->flow, index);
    if (source != NO_NODE)
        encode_guard(m, index, source);
    if (node->meet != NO_NODE && node->meet != index)
        tn_take_from_junction(m, node);
    if (node->kind == NODE_AFTER) {
        end_slots(m, index);
        for (uint32_t i = node->params.count; i < op_result_count(u, node->op); i++)
            tn_add_unknown_flag(m, op_result(u, node->op, i));
    }
    if (index && node->kind == NODE_BLOCK)
        for (uint32_t i = 0; i < block_argument_count(u, node->block) - node->params.count; i++)
            tn_add_unknown_flag(m, block_argument(u, node->block, i));
}

OpId tn_dead_end_of(const Machine *m, uint32_t index)
{
    const Unit *u = m->unit;
    if (node_at(m->flow, index)->kind == NODE_EDGE)
        index = node_successors(m->flow, index).at[0];
    OpId last = node_at(m->flow, index)->last;
    bool stops = !node_successors(m->flow, index).count && EXISTS(last) &&
                 op_has_trait(u, last, TRAIT_DEFINED) && op_has_trait(u, last, TRAIT_TERMINATOR) &&
                 !op_operand_count(u, last) && !op_def(u, last)->parents.count &&
                 !ref_exists(op_def(u, last)->returns);
    /* Outside a function, a terminator that does nothing is how the region ends. */
    bool ends_region = stops && m->q->is_outside && op_has_trait(u, last, TRAIT_EFFECTS_KNOWN);
    return stops && !ends_region ? last : (OpId){0};
}

/* A caller elsewhere may free an argument as soon as the function returns. */
static void check_outlasting_tasks(Machine *m, uint32_t index)
{
    OpId last = node_at(m->flow, index)->last;
    Bdd busy = but_not(m, tn_is_mortal(m), tn_is_idle(m));
    tn_add_check(m, (Check){{DOUBT_OUTLASTING_TASK, .op = last}, .states = busy});
}

void tn_encode_exit(Machine *m, uint32_t index)
{
    const Node *node = node_at(m->flow, index);
    IndexList targets = node_successors(m->flow, index);
    if (!targets.count && m->task_bits)
        check_outlasting_tasks(m, index);
    if (targets.count != 1 || node->kind == NODE_JUNCTION)
        return;
    const Node *target = node_at(m->flow, targets.at[0]);
    if (target->kind == NODE_JUNCTION && SAME(node->last, target->op))
        start_counter(m, targets.at[0], target->op);
    tn_pass_values(m, index);
}
