/* escapes.c: a pointer escapes unless the op's definition explains all that may come of it. */
#include "analysis/escapes.h"

/* A vector, a tensor, a tuple or a closure can hand back a pointer that was put into it. */
static bool may_hold_pointer(const Type *type)
{
    while (type->kind == TYPE_VECTOR || type_is_tensor(type))
        type = type->type;
    return type_is_pointer(type) || type->kind == TYPE_TUPLE || type->kind == TYPE_FUNCTION;
}

/* A load that is not exact may give one of its operands, as padding. */
static bool is_explained(const Unit *u, OpId op, uint32_t result)
{
    const OpDef *def = op_def(u, op);
    Port port = result_port(result);
    return tn_alias_of_result(u, op, result) || tn_effect_on(u, op, EFFECT_ALLOCATE, port) ||
           (group_holds(u, op, def->load.value, port) && !def->load.test.hook) ||
           group_holds(u, op, def->pointer, port);
}

/* A pointer of unknown origin among its results or its regions' arguments may be any operand. */
static bool makes_unexplained_pointer(const Flow *flow, OpId op)
{
    const Unit *u = flow->unit;
    uint32_t after = flow->after_nodes[op.index];
    bool carries = after && node_at(flow, after)->meet != NO_NODE;
    for (uint32_t i = 0; !carries && i < op_result_count(u, op); i++)
        if (may_hold_pointer(op_result_type(u, op, i)) && !is_explained(u, op, i))
            return true;
    for (uint32_t region = 0; region < op_region_count(u, op); region++) {
        BlockId entry = op_entry_block(u, op, region);
        if (!EXISTS(entry))
            continue;
        uint32_t fed = node_at(flow, flow->block_nodes[entry.index])->params.count;
        for (uint32_t i = 0; i < block_argument_count(u, entry) - fed; i++)
            if (may_hold_pointer(value_type(u, block_argument(u, entry, i))))
                return true;
    }
    return false;
}

/* The same of a declared function, whose view may also be a number. */
static bool returns_unexplained_pointer(const Unit *u, OpId call, const Summary *callee)
{
    for (uint32_t i = 0; i < callee->explained_count && i < op_result_count(u, call); i++) {
        const Type *type = op_result_type(u, call, i);
        if (callee->explained[i] ? !type_is_pointer(type) : may_hold_pointer(type))
            return true;
    }
    return false;
}

/* A terminator whose operands go where the flow graph does not follow them. */
static bool passes_out_of_sight(const Flow *flow, OpId op)
{
    const Unit *u = flow->unit;
    const OpDef *def = op_def(u, op);
    if (!(def->traits & TRAIT_TERMINATOR) || ref_exists(def->returns))
        return false;
    uint32_t last = node_of_time(flow, tn_flow_end_of(flow, op));
    if (last == NO_NODE || SAME(node_at(flow, last)->sender, op))
        return last == NO_NODE;
    IndexList edges = node_successors(flow, last);
    return !op_successor_count(u, op) || !EXISTS(node_at(flow, edges.at[0])->sender);
}

/* An address, or a view that is a tensor or a number. */
static bool becomes_other_value(const Unit *u, OpId op, uint32_t operand)
{
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases) {
        if (!group_holds(u, op, alias->source, operand_port(operand)))
            continue;
        ValueId result = tn_op_group_value(u, op, alias->result);
        if (alias->kind == ALIAS_ADDRESS ||
            (EXISTS(result) && !type_is_pointer(value_type(u, result))))
            return true;
    }
    return false;
}

static void judge_op(Escapes *e)
{
    const Unit *u = e->flow->unit;
    e->judged = true;
    e->callee = tn_call_summary(e->summaries, u, e->op);
    e->keeps_all = tn_op_is_opaque(e->summaries, u, e->op) || passes_out_of_sight(e->flow, e->op) ||
                   (e->callee ? returns_unexplained_pointer(u, e->op, e->callee)
                              : makes_unexplained_pointer(e->flow, e->op));
}

/* In a graph region a use may come first, and then order proves nothing. */
static Deeds crossing(const Flow *flow, OpId op, ValueId value)
{
    uint32_t defined = tn_flow_time_of(flow, value), used = flow->op_times[op.index];
    if (!defined || defined >= used)
        return DEED_KEEPS;
    bool is_shared = node_at(flow, node_of_time(flow, defined))->scope->pinned !=
                     node_at(flow, node_of_time(flow, used))->scope->pinned;
    return is_shared ? DEED_SHARES : 0;
}

Deeds tn_operand_escapes(Escapes *escapes, uint32_t operand)
{
    const Unit *u = escapes->flow->unit;
    OpId op = escapes->op;
    const OpDef *def = op_def(u, op);
    if (!escapes->judged)
        judge_op(escapes);
    Deeds deeds = crossing(escapes->flow, op, op_operand(u, op, operand));
    if (escapes->keeps_all || tn_op_captures(u, op, operand) || tn_op_exposes(u, op, operand) ||
        becomes_other_value(u, op, operand))
        deeds |= DEED_KEEPS;
    if (group_holds(u, op, def->returns, operand_port(operand)))
        deeds |= DEED_RETURNS;
    Span arguments = escapes->callee ? tn_op_group(u, op, def->arguments) : (Span){0};
    if (span_holds(arguments, operand))
        deeds |= escapes->callee->arguments[operand - arguments.first] & DEED_KEEPS;
    return deeds;
}
