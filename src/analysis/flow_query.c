/* flow_query.c: answers questions about times and places in a finished flow graph. */
#include "analysis/flow.h"

OpId tn_node_first(const Flow *flow, const Node *node)
{
    if (!EXISTS(node->last))
        return (OpId){0};
    if (node->start)
        return op_at_time(flow, node->start + 1);
    return node->kind == NODE_AFTER ? op_next(flow->unit, node->op)
                                    : block_at(flow->unit, node->block)->first;
}

OpId tn_flow_op_after(const Flow *flow, uint32_t time)
{
    const Moment *moment = &flow->moments.at[time];
    if (time < node_at(flow, moment->node)->end)
        return moment[1].op;
    uint32_t after = node_after(flow, moment->op);
    return after ? tn_node_first(flow, node_at(flow, after)) : (OpId){0};
}

uint32_t tn_flow_end_of(const Flow *flow, OpId op)
{
    uint32_t after = node_after(flow, op);
    return after ? node_at(flow, after)->start : flow->op_times[op.index];
}

uint32_t tn_flow_time_of(const Flow *flow, ValueId value)
{
    OpId op = value_defining_op(flow->unit, value);
    if (EXISTS(op))
        return tn_flow_end_of(flow, op);
    return node_at(flow, flow->block_nodes[value_block(flow->unit, value).index])->start;
}

bool tn_flow_is_visible(const Flow *flow, uint32_t defined, uint32_t used)
{
    uint32_t def_node = node_of_time(flow, defined), here = node_of_time(flow, used);
    if (defined > used || !dominates(&flow->tree, def_node, here))
        return false;
    const Scope *outer = node_at(flow, def_node)->scope, *inner = node_at(flow, here)->scope;
    if (SAME(outer->region, inner->region))
        return true;
    if (node_at(flow, here)->kind == NODE_EMPTY_REGION)
        inner = node_at(flow, inner->after)->scope;
    return span_holds(outer->nest, inner->nest.first);
}

bool tn_flow_has_room(const Flow *flow, uint32_t time)
{
    const Node *run = node_at_time(flow, time);
    return run->kind != NODE_JUNCTION && !(run->closed && time == run->end);
}

bool tn_flow_is_straight(const Flow *flow, uint32_t node)
{
    const Unit *u = flow->unit;
    const Node *run = node_at(flow, node);
    const RegionDef *region = tn_region_def(u, run->scope->region);
    bool is_flat = run->kind == NODE_BLOCK && SAME(run->last, block_at(u, run->block)->last) &&
                   !region_has_many_blocks(u, run->scope->region);
    return region &&
           (region->flags & REGION_STRAIGHT || (region->flags & REGION_PARALLEL && is_flat));
}

bool tn_flow_passes(const Flow *flow, OpId op, uint32_t operand)
{
    uint32_t index = node_of_time(flow, flow->op_times[op.index]);
    if (index == NO_NODE)
        return false;
    if (SAME(node_sender(node_at(flow, index)), op))
        return span_holds(node_at(flow, index)->passed, operand);
    if (!op_successor_count(flow->unit, op) ||
        !node_at(flow, node_successors(flow, index).at[0])->has_sender)
        return false;
    VEC_EACH(const SuccessorDef, successor, op_def(flow->unit, op)->successors)
        if (span_holds(tn_op_group(flow->unit, op, successor->operands), operand))
            return true;
    return false;
}

OpId tn_flow_op_near(const Flow *flow, uint32_t time)
{
    const Moment *moment = &flow->moments.at[time];
    const Node *node = node_at(flow, moment->node);
    if (EXISTS(moment->op) || EXISTS(node->op))
        return EXISTS(moment->op) ? moment->op : node->op;
    return EXISTS(node->last) ? tn_node_first(flow, node) : node_at(flow, node->scope->after)->op;
}
