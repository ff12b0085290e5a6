/* machine.c: builds the machine of a function, in one sweep over its times. */
#include "inspect/check/machine.h"

/* The work that a function may take, and the bytes that this work may fill. */
enum { LEAST_WORK = 4000000, WORK_FOR_EACH_TIME = 400 };
enum { LEAST_ROOM = 256 << 20, ROOM_FOR_EACH_TIME = 512 };

/* This comes last, so that each argument's variable lies beside those of its first use. */
static void name_arguments(Machine *m)
{
    const Inquiry *q = m->q;
    uint32_t count = 0;
    BlockId entry = node_at(m->flow, 0)->block;
    for (uint32_t i = 0; i < block_argument_count(m->unit, entry); i++) {
        uint32_t variable = tn_variable_of(m, block_argument(m->unit, entry, i));
        if (!variable || i >= q->contract->argument_count ||
            is_token(m, block_argument(m->unit, entry, i)))
            continue;
        count++;
        if (q->is_called)
            m->variables.at[variable].time = 0;
        m->variables.at[variable].name = argument_name(i);
        m->has_flag_arguments |= m->variables.at[variable].sort == VARIABLE_FLAG;
    }
    if (count > MOST_LIVE_VARIABLES)
        m->sets->work_left = -1;
}

static void add_results(Machine *m)
{
    const Inquiry *q = m->q;
    m->results = ARENA_ARRAY(q->arena, uint32_t, q->contract->result_count);
    for (uint32_t i = 0; i < q->contract->result_count; i++) {
        bool of_flag = function_result(q->function->type, i) == m->unit->ctx->bool_type;
        if (of_flag || q->contract->results[i].returning == RETURNS_TRACKED)
            m->results[i] =
                tn_new_variable(m, (Variable){of_flag ? VARIABLE_FLAG : VARIABLE_POINTER,
                                              .name = result_name(q->contract, i)});
    }
    if (m->variables.count > MOST_LIVE_VARIABLES)
        m->sets->work_left = -1;
}

/* The merges of one node are all live at once, which shows before any step is made. */
static bool has_too_many_merges(const Inquiry *q)
{
    VEC_EACH(const Node, node, q->flow->nodes) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < node->params.count; i++)
            count += root_of(q->roots, node_param(q->flow, node, i)) != 0;
        if (count > MOST_LIVE_VARIABLES)
            return true;
    }
    return false;
}

static const uint32_t *count_changes(const Machine *m)
{
    const Inquiry *q = m->q;
    uint32_t *changes = ARENA_ARRAY(q->arena, uint32_t, q->flow->moments.count);
    VEC_EACH(const Event, event, q->events)
        changes[event->time] += q->tracked[event->root] && event->kind != EVENT_USE;
    for (uint32_t time = 1; time < q->flow->moments.count; time++) {
        OpId op = op_at_time(q->flow, time);
        changes[time] +=
            changes[time - 1] + (EXISTS(op) && (op_has_trait(q->unit, op, TRAIT_STACK_RESTORE) ||
                                                tn_op_uses_tokens(m, op)));
    }
    return changes;
}

static Lists find_retained_flags(const Inquiry *q)
{
    const Unit *u = q->unit;
    Arcs arcs = {0};
    VEC_EACH(const Moment, moment, q->flow->moments) {
        if (!EXISTS(moment->op) || !op_has_trait(u, moment->op, TRAIT_FREES_SET))
            continue;
        Span retained = tn_op_group(u, moment->op, (Ref){REF_OPERAND, .index = 2});
        for (uint32_t i = 0; i < retained.count; i++) {
            uint32_t root = root_of(q->roots, op_operand(u, moment->op, retained.first + i));
            if (root)
                VEC_PUSH(q->arena, arcs, (Arc){root, op_result(u, moment->op, i).index});
        }
    }
    return tn_lists_forward(q->arena, q->roots->all.count, arcs);
}

/* The events of a call come first, as they concern the buffers that its relation does not. */
static void encode_time(Machine *m)
{
    const Moment *moment = &m->flow->moments.at[m->time];
    const Node *node = node_at(m->flow, moment->node);
    if (m->time == node->start)
        tn_encode_entry(m, moment->node);
    tn_encode_waits(m);
    tn_encode_events(m);
    if (EXISTS(moment->op))
        tn_encode_op(m, moment->op);
    tn_encode_tokens(m);
    if (m->time == node->end)
        tn_encode_exit(m, moment->node);
}

Machine *tn_build_machine(Inquiry *q)
{
    Machine *m = ARENA_NEW(q->arena, Machine);
    *m = (Machine){q,
                   q->unit,
                   q->flow,
                   ARENA_NEW(q->arena, Bdds),
                   .of_value = ARENA_ARRAY(q->arena, uint32_t, q->unit->values.limit),
                   .retained_flags = find_retained_flags(q),
                   .repeats = ARENA_ARRAY(q->arena, uint32_t, q->flow->nodes.count)};
    int64_t times = q->flow->moments.count;
    *m->sets = tn_bdds(q->arena, LEAST_WORK + WORK_FOR_EACH_TIME * times,
                       LEAST_ROOM + ROOM_FOR_EACH_TIME * times);
    while (m->variables.count < STATE_COUNT)
        tn_new_variable(m, (Variable){.name = m->variables.count});
    if (has_too_many_merges(q))
        m->sets->work_left = -1;
    add_results(m);
    tn_add_class_variables(m);
    tn_number_tasks(m);
    m->changes = count_changes(m);
    for (m->time = 1; m->time < q->flow->moments.count && !bdds_are_spent(m->sets); m->time++)
        encode_time(m);
    name_arguments(m);
    tn_add_deaths(m);
    return m;
}

/* Either there is no focus yet, or the caller has one, which any of the arguments may hold. */
Bdd tn_entry_states(const Machine *m)
{
    Bdd unborn = tn_spells(m, STATE_GIVEN, STATE_TASK, 0, false);
    for (uint32_t i = STATE_COUNT; i < m->variables.count; i++) {
        const Variable *variable = &m->variables.at[i];
        if (variable->sort == VARIABLE_POINTER && variable->root &&
            root_at(m->q->roots, variable->root)->kind == ROOT_ARGUMENT)
            unborn = but_not(m, unborn, now(m, i));
    }
    Bdd given = both(m, now(m, STATE_GIVEN), now(m, STATE_BORN));
    given = both(m, given, bdd_same(m->sets, now(m, STATE_WAS_FREED), now(m, STATE_FREED)));
    given = both(m, given, bdd_same(m->sets, now(m, STATE_WAS_FILLED), now(m, STATE_FILLED)));
    given = both(m, given, tn_spells(m, STATE_KEPT, 2, 0, false));
    return both(m, either(m, unborn, given), both(m, tn_is_idle(m), tn_classes_on_entry(m)));
}
