/* tokens.c: tokens in the machine, where they pass through merges, groups or calls. Each such token
 * is one variable, true if awaiting it ends the watched run of a task:
 *
 *     %t = async.execute { ... }            true if this very run is watched
 *     %u = async.execute [%t] { ... }       true if this run is, or %t is true
 *     scf.yield %u                          moved as any variable is
 *     async.await %last                     the paths on which %last is true stop here
 *
 * A function that returns while the watched task runs hands it to its caller if some result, or
 * some group that it was given, is true. The caller then watches the call as it would a task. */
#include "inspect/check/machine.h"

static bool may_be_token(const Machine *m, ValueId value)
{
    return value_type(m->unit, value)->kind >= TYPE_WRAPPER && !root_of(m->q->roots, value);
}

static uint32_t pinned_of(const Machine *m, uint32_t time)
{
    return time ? node_at_time(m->flow, time)->scope->pinned : NO_NODE;
}

static const Contract *plain_callee(const Machine *m, OpId op)
{
    return tn_op_is_task(m->unit, op) ? NULL : tn_contract_for(m->q, op);
}

bool tn_call_leaves_tasks(const Machine *m, OpId op)
{
    const Contract *callee = ref_exists(op_def(m->unit, op)->callee) ? plain_callee(m, op) : NULL;
    return callee && callee->has_relation && callee->left_running;
}

static bool is_handed_by(const Contract *callee, uint32_t number)
{
    return callee->left_running[number].at.unit;
}

/* From each value to one that includes it once the op is over. A token that another thread adds to
 * a group may not be in it yet when the group is awaited. */
static Arcs inclusions_at(const Machine *m, OpId op)
{
    const Unit *u = m->unit;
    const Timing *timing = &op_def(u, op)->timing;
    Arcs all = {0}, kept = {0};
    ValueIds awaited = tn_op_is_task(u, op) ? tn_tokens_awaited_by(m->q, op) : (ValueIds){0};
    VEC_EACH(const ValueId, token, awaited)
        for (uint32_t i = 0; i < op_result_count(u, op); i++)
            if (tn_result_is_token(u, op, i))
                VEC_PUSH(m->q->arena, all, (Arc){token->index, op_result(u, op, i).index});
    if (ref_exists(timing->group) && !tn_op_is_task(u, op))
        VEC_PUSH(m->q->arena, all,
                 (Arc){tn_op_group_value(u, op, timing->member).index,
                       tn_op_group_value(u, op, timing->group).index});
    Arcs links = plain_callee(m, op) ? plain_callee(m, op)->token_links : (Arcs){0};
    VEC_EACH(const Arc, link, links)
        if (link->to != NO_NODE)
            VEC_PUSH(m->q->arena, all,
                     (Arc){tn_value_at_call(u, op, link->from).index,
                           tn_value_at_call(u, op, link->to).index});
    VEC_EACH(const Arc, arc, all)
        if (may_be_token(m, (ValueId){arc->from}) && may_be_token(m, (ValueId){arc->to}) &&
            pinned_of(m, tn_flow_time_of(m->flow, (ValueId){arc->to})) ==
                pinned_of(m, m->flow->op_times[op.index]))
            VEC_PUSH(m->q->arena, kept, *arc);
    return kept;
}

/* Tokens that may include one another form a set, which is followed or not as a whole. */
static uint32_t *find_token_sets(const Machine *m)
{
    const Flow *flow = m->flow;
    uint32_t *leaders = ARENA_ARRAY(m->q->arena, uint32_t, m->unit->values.limit);
    for (uint32_t i = 0; i < m->unit->values.limit; i++)
        leaders[i] = i;
    VEC_EACH(const Moment, moment, flow->moments) {
        Arcs inclusions = EXISTS(moment->op) ? inclusions_at(m, moment->op) : (Arcs){0};
        VEC_EACH(const Arc, arc, inclusions)
            tn_set_unite(leaders, arc->from, arc->to);
    }
    VEC_EACH(const Node, node, flow->nodes) {
        for (uint32_t i = 0; node->meet != NO_NODE && i < node->params.count; i++) {
            ValueId merge = node_param(flow, node, i);
            LIST_EACH(from, node_predecessors(flow, node->meet))
                if (may_be_token(m, merge) && i < node_at(flow, from)->passed.count)
                    tn_set_unite(leaders, merge.index, node_passed(flow, from, i).index);
        }
    }
    return leaders;
}

/* A group that goes by two names may be joined under one and awaited under the other. */
static bool has_one_name(const Machine *m, ValueId group)
{
    OpId maker = value_defining_op(m->unit, group);
    FOR_EACH_USE(use, m->unit, group)
        if (op_may_end_block(m->unit, use->user) || op_def(m->unit, use->user)->entry)
            return false;
    return EXISTS(maker) && !op_region_count(m->unit, maker) &&
           !ref_exists(op_def(m->unit, maker)->callee);
}

/* Whether the variables show every way in which the operand may be awaited. */
static bool is_followed(const Machine *m, OpId op, uint32_t operand)
{
    const Unit *u = m->unit;
    uint32_t pinned = pinned_of(m, m->flow->op_times[op.index]);
    if (pinned != pinned_of(m, tn_flow_time_of(m->flow, op_operand(u, op, operand))))
        return false;
    for (uint32_t i = 0; tn_op_is_task(u, op) && i < op_result_count(u, op); i++)
        if (tn_result_is_token(u, op, i) && !may_be_token(m, op_result(u, op, i)))
            return false;
    if (ref_exists(op_def(u, op)->timing.group))
        return has_one_name(m, tn_op_group_value(u, op, op_def(u, op)->timing.group));
    return tn_token_use_is_clear(m->q, op, operand);
}

static bool *find_unclear_sets(const Machine *m, uint32_t *leaders)
{
    bool *is_unclear = ARENA_ARRAY(m->q->arena, bool, m->unit->values.limit);
    VEC_EACH(const Moment, moment, m->flow->moments) {
        for (uint32_t i = 0; EXISTS(moment->op) && i < op_operand_count(m->unit, moment->op); i++) {
            ValueId token = op_operand(m->unit, moment->op, i);
            if (value_type(m->unit, token)->kind >= TYPE_WRAPPER &&
                (!may_be_token(m, token) || !is_followed(m, moment->op, i)))
                is_unclear[tn_set_find(leaders, token.index)] = true;
        }
    }
    return is_unclear;
}

/* The values that may stand for a task, or for those that a call leaves running. */
static ValueIds own_tokens(const Machine *m, OpId op)
{
    const Unit *u = m->unit;
    const Contract *callee = tn_call_leaves_tasks(m, op) ? plain_callee(m, op) : NULL;
    ValueIds tokens = {0};
    for (uint32_t i = 0; callee && i < callee->argument_count + callee->result_count; i++)
        if (is_handed_by(callee, i))
            VEC_PUSH(m->q->arena, tokens, tn_value_at_call(u, op, i));
    for (uint32_t i = 0; !callee && i < op_result_count(u, op); i++)
        if (tn_result_is_token(u, op, i))
            VEC_PUSH(m->q->arena, tokens, op_result(u, op, i));
    return tokens;
}

/* A callee hands a task over by one token, though others may stand for it too. */
static bool may_hide_a_token(const Machine *m, OpId op)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < op_result_count(m->unit, op); i++)
        count += op_result_type(m->unit, op, i)->kind >= TYPE_WRAPPER;
    return tn_call_leaves_tasks(m, op) && (count > 1 || plain_callee(m, op)->is_doubtful);
}

void tn_follow_tokens(Machine *m, OpIds tasks)
{
    uint32_t *leaders = find_token_sets(m);
    const bool *is_unclear = find_unclear_sets(m, leaders);
    m->tokens = ARENA_ARRAY(m->q->arena, bool, m->unit->values.limit);
    VEC_EACH(const OpId, task, tasks) {
        ValueIds tokens = own_tokens(m, *task);
        bool is_vague = may_hide_a_token(m, *task);
        VEC_EACH(const ValueId, token, tokens) {
            m->tokens[tn_set_find(leaders, token->index)] |= may_be_token(m, *token);
            is_vague |= is_unclear[tn_set_find(leaders, token->index)];
        }
        Bdd runs = tn_watches_any_run(m, *task);
        Bdd *here = tn_index_map_slot(m->q->arena, &m->tasks_by_region,
                                      pair_key(1, pinned_of(m, m->flow->op_times[task->index])));
        *here = either(m, *here, runs);
        if (is_vague)
            m->vague_tasks = either(m, m->vague_tasks, runs);
    }
    for (uint32_t i = 1; i < m->unit->values.limit; i++)
        m->tokens[i] = m->tokens[tn_set_find(leaders, i)];
}

bool tn_op_uses_tokens(const Machine *m, OpId op)
{
    for (uint32_t i = 0; m->tokens && i < op_operand_count(m->unit, op); i++)
        if (is_token(m, op_operand(m->unit, op, i)))
            return true;
    return false;
}

static Bdd read_token(Machine *m, ValueId value)
{
    return is_token(m, value) && is_defined_by(m->flow, value, m->time)
               ? tn_read(m, tn_variable_of(m, value))
               : BDD_FALSE;
}

static void set_token(Machine *m, ValueId token, Bdd truth)
{
    Step step = tn_start_step(m);
    tn_assign(m, &step, tn_variable_of(m, token), truth);
    tn_add_step(m, step);
}

static void raise_token(Machine *m, ValueId token, Bdd where)
{
    if (is_token(m, token))
        set_token(m, token, either(m, read_token(m, token), where));
}

Bdd tn_tokens_before(Machine *m, OpId op)
{
    Bdd any = BDD_FALSE;
    for (uint32_t i = 0; m->tokens && i < op_operand_count(m->unit, op); i++)
        if (tn_op_waits_for(m->unit, op, i))
            any = either(m, any, read_token(m, op_operand(m->unit, op, i)));
    return any;
}

/* A wait in a region that may run at another time ends no task from outside that region. */
static void encode_wait(Machine *m, OpId op)
{
    ValueIds awaited = tn_tokens_awaited_by(m->q, op);
    Bdd ends = BDD_FALSE;
    VEC_EACH(const ValueId, token, awaited)
        ends = either(m, ends, read_token(m, *token));
    tn_end_watched(
        m,
        both(m, ends, tn_index_map_get(&m->tasks_by_region, pair_key(1, pinned_of(m, m->time)))));
}

/* The callee's arguments and results are read as they are once it has returned. */
static Bdd *meanings_after(Machine *m, OpId call, const Contract *callee)
{
    Bdd *meanings = ARENA_ARRAY(m->q->arena, Bdd, result_name(callee, callee->result_count));
    for (uint32_t i = 0; i < callee->argument_count + callee->result_count; i++) {
        ValueId value = tn_value_at_call(m->unit, call, i);
        if (i < callee->argument_count)
            tn_read_value(m, value, &meanings[argument_name(i)]);
        else if (!is_token(m, value))
            meanings[argument_name(i)] = tn_read(m, tn_variable_of(m, value));
    }
    return meanings;
}

/* A group is not raised where another thread may await it before the call has run. */
static void take_over_tasks(Machine *m, OpId call)
{
    const Contract *callee = plain_callee(m, call);
    const Bdd *meanings = meanings_after(m, call, callee);
    for (uint32_t i = 0; i < callee->argument_count + callee->result_count; i++) {
        if (!is_handed_by(callee, i))
            continue;
        ValueId token = tn_value_at_call(m->unit, call, i);
        tn_encode_task(m, call, tn_bdd_load(m->sets, &callee->left_running[i].states, meanings));
        if (pinned_of(m, tn_flow_time_of(m->flow, token)) == pinned_of(m, m->time))
            raise_token(m, token, tn_watches_latest_run(m, call));
        tn_age_watched(m, call);
    }
}

static void encode_op_end(Machine *m, OpId op)
{
    const Unit *u = m->unit;
    uint32_t after = node_after(m->flow, op);
    uint32_t own = op_result_count(u, op) - (after ? node_at(m->flow, after)->params.count : 0);
    bool is_task = tn_op_is_task(u, op);
    for (uint32_t i = 0; i < own; i++) {
        bool is_own = is_task && m->task_numbers[op.index] && tn_result_is_token(u, op, i);
        if (is_token(m, op_result(u, op, i)))
            set_token(m, op_result(u, op, i), is_own ? tn_watches_latest_run(m, op) : BDD_FALSE);
    }
    Arcs inclusions = inclusions_at(m, op);
    VEC_EACH(const Arc, arc, inclusions)
        raise_token(m, (ValueId){arc->to}, read_token(m, (ValueId){arc->from}));
    if (!is_task)
        encode_wait(m, op);
    if (tn_call_leaves_tasks(m, op))
        take_over_tasks(m, op);
}

/* The focus is the caller's concern if it gave it, or gets it. Code elsewhere knows no contract. */
static void hand_over_tasks(Machine *m, OpId op)
{
    const Inquiry *q = m->q;
    const Contract *contract = q->contract;
    if (q->is_exposed || q->is_recursive || q->is_outside || !q->is_called)
        return;
    Span returned = tn_op_group(m->unit, op, op_def(m->unit, op)->returns);
    BlockId entry = node_at(m->flow, 0)->block;
    Bdd is_shared = now(m, STATE_GIVEN);
    for (uint32_t i = 0; i < contract->result_count; i++)
        if (m->results[i] && m->variables.at[m->results[i]].sort == VARIABLE_POINTER)
            is_shared = either(m, is_shared, now(m, m->results[i]));
    uint32_t results = returned.count < contract->result_count ? 0 : contract->result_count;
    for (uint32_t i = contract->argument_count + results; i-- > 0;) {
        ValueId token =
            i < contract->argument_count
                ? block_argument(m->unit, entry, i)
                : op_operand(m->unit, op, returned.first + i - contract->argument_count);
        Bdd handed = but_not(m, both(m, is_shared, read_token(m, token)), tn_is_idle(m));
        tn_add_check(m, (Check){.charge.op = op, .states = handed, .hands_over_by = i + 1});
        tn_end_watched(m, handed);
    }
}

void tn_encode_tokens(Machine *m)
{
    if (!m->tokens)
        return;
    const Unit *u = m->unit;
    const Node *node = node_at_time(m->flow, m->time);
    OpId op = op_at_time(m->flow, m->time);
    if (m->time == node->start && node->kind == NODE_BLOCK)
        for (uint32_t i = 0; i + node->params.count < block_argument_count(u, node->block); i++)
            if (is_token(m, block_argument(u, node->block, i)))
                set_token(m, block_argument(u, node->block, i), BDD_FALSE);
    if (m->time == node->start && node->kind == NODE_AFTER)
        encode_op_end(m, node->op);
    else if (EXISTS(op) && ref_exists(op_def(u, op)->returns) && !EXISTS(op_parent(u, op)))
        hand_over_tasks(m, op);
    else if (EXISTS(op) && !node_after(m->flow, op))
        encode_op_end(m, op);
}
