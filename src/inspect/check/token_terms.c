/* token_terms.c: what a function does with the tokens that it is given, for its contract.
 *
 * Each value has a mask of the arguments that it *includes*: awaiting it awaits those too. The
 * masks start full and shrink until they hold on every path, so a loop's token includes whatever
 * both its first value and each later one do. Any value includes what has been awaited. A sweep is
 * repeated once for each loop that news must go round.
 */
#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

typedef uint64_t Mask;

/* Arguments past the width of a mask are not followed, and nor is a body that takes more sweeps. */
enum { MOST_ARGUMENTS = 64, MOST_SWEEPS = 16 };

typedef struct {
    Inquiry *q;
    const Unit *unit;
    const Flow *flow;
    Mask *excluded;  /* by value: the complement of what it includes */
    Mask *unawaited; /* by node: the arguments that some path to its end has not awaited */
    Mask unclear;    /* the arguments that may be awaited in ways that the terms do not show */
    bool has_changed;
} Sweep;

static Mask included(const Sweep *s, ValueId value)
{
    return ~s->excluded[value.index];
}

static void narrow(Sweep *s, Mask *complement, Mask mask)
{
    s->has_changed |= (~mask & ~*complement) != 0;
    *complement |= ~mask;
}

static Arcs links_at(const Inquiry *q, OpId op)
{
    const Contract *callee = tn_contract_for(q, op);
    return callee ? callee->token_links : (Arcs){0};
}

ValueId tn_value_at_call(const Unit *u, OpId call, uint32_t number)
{
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    return number < arguments.count ? op_operand(u, call, arguments.first + number)
                                    : op_result(u, call, number - arguments.count);
}

static bool awaits_operand(const Inquiry *q, OpId op, uint32_t operand)
{
    const Unit *u = q->unit;
    Arcs links = links_at(q, op);
    VEC_EACH(const Arc, link, links)
        if (link->to == NO_NODE &&
            operand == tn_op_group(u, op, op_def(u, op)->arguments).first + link->from)
            return true;
    return tn_op_waits_for(u, op, operand);
}

ValueIds tn_tokens_awaited_by(const Inquiry *q, OpId op)
{
    const Unit *u = q->unit;
    ValueIds tokens = {0};
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (awaits_operand(q, op, i))
            VEC_PUSH(q->arena, tokens, op_operand(u, op, i));
    if (!tn_op_runs_later(op_def(u, op)) || !EXISTS(op_entry_block(u, op, 0)) ||
        region_has_many_blocks(u, op_region(u, op, 0)))
        return tokens;
    FOR_EACH_OP(inner, u, op_entry_block(u, op, 0))
        for (uint32_t i = 0; i < op_operand_count(u, inner); i++)
            if (!tn_op_is_task(u, inner) && awaits_operand(q, inner, i) &&
                is_defined_by(q->flow, op_operand(u, inner, i), q->flow->op_times[op.index] - 1))
                VEC_PUSH(q->arena, tokens, op_operand(u, inner, i));
    return tokens;
}

/* The token that this use of a group adds to it, or none. */
static ValueId member_added(const Inquiry *q, const Use *use)
{
    const Unit *u = q->unit;
    const Timing *timing = &op_def(u, use->user)->timing;
    ValueId group = op_operand(u, use->user, use_operand_index(u, use));
    if (tn_op_is_task(u, use->user))
        return (ValueId){0};
    if (group_holds(u, use->user, timing->group, operand_port(use_operand_index(u, use))))
        return tn_op_group_value(u, use->user, timing->member);
    Arcs links = links_at(q, use->user);
    VEC_EACH(const Arc, link, links)
        if (link->to != NO_NODE && SAME(tn_value_at_call(u, use->user, link->to), group))
            return tn_value_at_call(u, use->user, link->from);
    return (ValueId){0};
}

/* A group includes the tokens that have joined it earlier in the op's block. */
static Mask included_before(const Sweep *s, ValueId value, OpId op)
{
    const Unit *u = s->unit;
    Mask mask = included(s, value);
    FOR_EACH_USE(use, u, value) {
        ValueId member = member_added(s->q, use);
        if (EXISTS(member) && SAME(op_at(u, use->user)->block, op_at(u, op)->block) &&
            s->flow->op_times[use->user.index] < s->flow->op_times[op.index])
            mask |= included(s, member);
    }
    return mask;
}

bool tn_token_use_is_clear(const Inquiry *q, OpId op, uint32_t operand)
{
    const Unit *u = q->unit;
    const Contract *callee = tn_contract_for(q, op);
    if (callee) {
        uint32_t place = operand - tn_op_group(u, op, op_def(u, op)->arguments).first;
        return place < MOST_ARGUMENTS && callee->clear_tokens >> place & 1;
    }
    return tn_op_waits_for(u, op, operand) || tn_flow_passes(q->flow, op, operand) ||
           (ref_exists(op_def(u, op)->returns) && !EXISTS(op_parent(u, op)));
}

static void start_node(Sweep *s, uint32_t index)
{
    const Node *node = node_at(s->flow, index);
    uint32_t unfed = node->kind == NODE_BLOCK ? block_argument_count(s->unit, node->block) : 0;
    for (uint32_t i = 0; i + node->params.count < unfed; i++)
        narrow(s, &s->excluded[block_argument(s->unit, node->block, i).index],
               !index && i < MOST_ARGUMENTS ? (Mask)1 << i : 0);
    for (uint32_t i = 0; i < node->params.count; i++) {
        Mask all = node->meet == NO_NODE ? 0 : ~(Mask)0, any = 0;
        IndexList before =
            node->meet == NO_NODE ? (IndexList){0} : node_predecessors(s->flow, node->meet);
        LIST_EACH(from, before) {
            if (!is_reached(&s->flow->tree, from))
                continue;
            bool is_passed = i < node_at(s->flow, from)->passed.count;
            Mask one = is_passed ? included(s, node_passed(s->flow, from, i)) : 0;
            all &= one | ~s->unawaited[from];
            any |= one;
        }
        s->unclear |= any & ~all;
        narrow(s, &s->excluded[node_param(s->flow, node, i).index], all);
    }
}

/* Returns the arguments that have been awaited once the op is over. */
static Mask sweep_op(Sweep *s, OpId op)
{
    const Unit *u = s->unit;
    bool is_task = tn_op_is_task(u, op);
    Mask awaited = 0;
    ValueIds tokens = tn_tokens_awaited_by(s->q, op);
    VEC_EACH(const ValueId, token, tokens)
        awaited |= included_before(s, *token, op);
    s->unclear |= is_task ? 0 : awaited;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!tn_token_use_is_clear(s->q, op, i))
            s->unclear |= included(s, op_operand(u, op, i));
    uint32_t after = node_after(s->flow, op);
    uint32_t own = op_result_count(u, op) - (after ? node_at(s->flow, after)->params.count : 0);
    Arcs links = is_task ? (Arcs){0} : links_at(s->q, op);
    for (uint32_t i = 0; i < own; i++) {
        Mask mask = is_task && tn_result_is_token(u, op, i) ? awaited : 0;
        VEC_EACH(const Arc, link, links)
            if (link->to != NO_NODE && SAME(tn_value_at_call(u, op, link->to), op_result(u, op, i)))
                mask |= included(s, tn_value_at_call(u, op, link->from));
        narrow(s, &s->excluded[op_result(u, op, i).index], mask);
    }
    VEC_EACH(const Arc, link, links)
        if (link->to < tn_contract_for(s->q, op)->argument_count)
            s->unclear |= included(s, tn_value_at_call(u, op, link->from));
    return is_task ? 0 : awaited;
}

/* A wait in a region that may run at another time awaits nothing for the function. */
static void sweep_node(Sweep *s, uint32_t index)
{
    const Node *node = node_at(s->flow, index);
    Mask awaited = index ? ~(Mask)0 : 0;
    LIST_EACH(from, node_predecessors(s->flow, index))
        awaited &= ~s->unawaited[from];
    start_node(s, index);
    for (uint32_t time = node->start; time <= node->end; time++) {
        OpId op = op_at_time(s->flow, time);
        Mask more = EXISTS(op) ? sweep_op(s, op) : 0;
        awaited |= node->scope->pinned == NO_NODE ? more : 0;
    }
    narrow(s, &s->unawaited[index], awaited);
}

static void add_links(const Sweep *s, Mask from, uint32_t to)
{
    Contract *contract = s->q->contract;
    for (uint32_t i = 0; i < contract->argument_count && i < MOST_ARGUMENTS; i++)
        if (from >> i & 1 && function_input(s->q->function->type, i)->kind >= TYPE_WRAPPER)
            VEC_PUSH(s->q->checker->arena, contract->token_links, (Arc){i, to});
}

/* A token that joins a group before any branch is part of it at every return. */
static void link_groups(const Sweep *s, Mask awaited)
{
    const Unit *u = s->unit;
    for (uint32_t time = 1; time <= node_at(s->flow, 0)->end; time++) {
        OpId op = op_at_time(s->flow, time);
        const Timing *timing = EXISTS(op) ? &op_def(u, op)->timing : NULL;
        if (!timing || !ref_exists(timing->group) || tn_op_is_task(u, op))
            continue;
        uint32_t group = tn_argument_place(s->q->function, tn_op_group_value(u, op, timing->group));
        if (group < s->q->contract->argument_count)
            add_links(s, included(s, tn_op_group_value(u, op, timing->member)) & ~awaited, group);
    }
}

static Mask returned_at(const Sweep *s, const Node *exit, uint32_t place)
{
    const Unit *u = s->unit;
    Span returned = EXISTS(exit->last) && !exit->scope->depth
                        ? tn_op_group(u, exit->last, op_def(u, exit->last)->returns)
                        : (Span){0};
    return place < returned.count ? included(s, op_operand(u, exit->last, returned.first + place))
                                  : 0;
}

static void write_terms(Sweep *s)
{
    Contract *contract = s->q->contract;
    Indices exits = {0};
    Mask awaited = ~(Mask)0;
    for (uint32_t i = 0; i < s->flow->tree.reached_count; i++)
        if (!node_successors(s->flow, s->flow->tree.order[i]).count)
            VEC_PUSH(s->q->arena, exits, s->flow->tree.order[i]);
    VEC_EACH(const uint32_t, exit, exits)
        awaited &= ~s->unawaited[*exit];
    add_links(s, awaited, NO_NODE);
    link_groups(s, awaited);
    for (uint32_t place = 0; place < contract->result_count; place++) {
        Mask all = ~awaited, any = 0;
        VEC_EACH(const uint32_t, exit, exits) {
            Mask returned = returned_at(s, node_at(s->flow, *exit), place);
            all &= returned | ~s->unawaited[*exit];
            any |= returned;
        }
        s->unclear |= any & ~all;
        add_links(s, all, contract->argument_count + place);
    }
    contract->clear_tokens = awaited | ~s->unclear;
}

static bool may_handle_tokens(const Inquiry *q)
{
    const Type *type = q->function->type;
    bool takes = false, gives = false;
    for (uint32_t i = 0; i < q->contract->argument_count; i++)
        takes |= function_input(type, i)->kind >= TYPE_WRAPPER;
    for (uint32_t i = 0; i < q->contract->result_count; i++)
        gives |= function_result(type, i)->kind >= TYPE_WRAPPER;
    if (!takes || gives)
        return takes;
    FOR_EACH_OP_IN_UNIT(op, q->unit)
        if (tn_op_has_timing(q->unit, op) || links_at(q, op).count)
            return true;
    return false;
}

/* The contracts of a cycle of calls change while they are read, so they have no such terms. */
void tn_find_token_terms(const Inquiry *of)
{
    if (!of->is_called || of->is_recursive || !may_handle_tokens(of))
        return;
    Inquiry q = *of;
    q.arena = tn_scratch_open(q.checker->ctx);
    q.flow = tn_flow_build(q.arena, q.unit, op_region(q.function->unit, q.function->op, 0));
    Sweep s = {&q,
               q.unit,
               q.flow,
               ARENA_ARRAY(q.arena, Mask, q.unit->values.limit),
               ARENA_ARRAY(q.arena, Mask, q.flow->nodes.count),
               .has_changed = true};
    for (uint32_t sweeps = 0; s.has_changed && sweeps < MOST_SWEEPS; sweeps++) {
        s.has_changed = false;
        s.unclear = 0;
        for (uint32_t i = 0; i < q.flow->tree.reached_count; i++)
            sweep_node(&s, q.flow->tree.order[i]);
    }
    if (!s.has_changed)
        write_terms(&s);
    tn_scratch_close(q.checker->ctx, q.arena);
}
