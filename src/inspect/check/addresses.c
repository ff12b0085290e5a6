/* addresses.c: follows buffers' addresses through merges and choices, to the ops that compare them.
 * An address that goes anywhere else may become a pointer, and so keeps its buffer. */
#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

static bool may_carry(const Type *type)
{
    return type->kind == TYPE_INDEX || type_is_memref(type);
}

static void add_merge_arcs(const Inquiry *q, const Node *node, Arcs *arcs)
{
    IndexList before = node_predecessors(q->flow, node->meet);
    for (uint32_t i = 0; i < node->params.count; i++) {
        bool carries = may_carry(value_type(q->unit, node_param(q->flow, node, i)));
        for (uint32_t k = 0; carries && k < before.count; k++)
            if (i < node_at(q->flow, before.at[k])->passed.count)
                VEC_PUSH(q->arena, *arcs,
                         (Arc){node_passed(q->flow, before.at[k], i).index,
                               node_param(q->flow, node, i).index});
    }
}

/* A buffer from a caller or a callee may be a shifted view, if the module makes any. */
static void add_view_arcs(Inquiry *q, Arcs *arcs)
{
    const Unit *u = q->unit;
    VEC_EACH(const ValueId, value, q->roots->values) {
        const Root *root = root_at(q->roots, root_of(q->roots, *value));
        OpId op = value_defining_op(u, *value);
        uint32_t place = value_at(u, *value)->place;
        const Alias *view = SAME(root->value, *value) ? NULL : tn_alias_of_result(u, op, place);
        bool is_made_here = root->kind == ROOT_ALLOCATION || root->kind == ROOT_CHOICE ||
                            (root->kind == ROOT_MERGE && !root->has_unknown_input);
        if (view)
            VEC_PUSH(q->arena, *arcs,
                     (Arc){tn_alias_source(u, op, view, place).index, value->index});
        if (view ? view->shifts : !is_made_here && q->checker->has_shifts)
            q->addresses[value->index] = ADDRESS_SHIFTED;
    }
}

/* From each buffer or address to the values that it may become. */
static Graph find_carriers(Inquiry *q)
{
    const Unit *u = q->unit;
    Arcs arcs = {0};
    add_view_arcs(q, &arcs);
    VEC_EACH(const Node, node, q->flow->nodes)
        if (node->meet != NO_NODE)
            add_merge_arcs(q, node, &arcs);
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Alias *choice = def_alias(op_def(u, op), ALIAS_CHOICE);
        ValueId result = choice ? tn_op_group_value(u, op, choice->result) : (ValueId){0};
        if (!EXISTS(result) || !may_carry(value_type(u, result)))
            continue;
        VEC_PUSH(q->arena, arcs,
                 (Arc){tn_op_group_value(u, op, choice->source).index, result.index});
        VEC_PUSH(q->arena, arcs,
                 (Arc){tn_op_group_value(u, op, choice->other).index, result.index});
    }
    return tn_graph(q->arena, u->values.limit, arcs);
}

static void spread(Inquiry *q, const Lists *next, uint8_t marks)
{
    Indices work = {0};
    for (uint32_t value = 1; value < q->unit->values.limit; value++)
        if (q->addresses[value] & marks)
            VEC_PUSH(q->arena, work, value);
    while (work.count) {
        uint32_t from = VEC_POP(work);
        LIST_EACH(target, list_of(next, from)) {
            uint8_t news = q->addresses[from] & marks & ~q->addresses[target];
            q->addresses[target] |= news;
            if (news)
                VEC_PUSH(q->arena, work, target);
        }
    }
}

static bool escapes(const Inquiry *q, ValueId address)
{
    const Unit *u = q->unit;
    FOR_EACH_USE(use, u, address) {
        bool is_followed = value_type(u, address)->kind == TYPE_INDEX &&
                           (def_alias(op_def(u, use->user), ALIAS_CHOICE) ||
                            tn_flow_passes(q->flow, use->user, use_operand_index(u, use)));
        if (q->flow->op_times[use->user.index] && !op_has_trait(u, use->user, TRAIT_COMPARES) &&
            !is_followed)
            return true;
    }
    return false;
}

typedef struct {
    OpId op;
    ValueId buffer, address;
} Taking;

static Taking taking_at(const Inquiry *q, uint32_t time)
{
    OpId op = op_at_time(q->flow, time);
    const Alias *alias = EXISTS(op) ? def_alias(op_def(q->unit, op), ALIAS_ADDRESS) : NULL;
    Taking taking = {0};
    if (alias)
        taking = (Taking){op, tn_op_group_value(q->unit, op, alias->source),
                          tn_op_group_value(q->unit, op, alias->result)};
    bool counts = EXISTS(taking.address) && root_of(q->roots, taking.buffer) &&
                  is_defined_by(q->flow, taking.buffer, time - 1);
    return counts ? taking : (Taking){0};
}

void tn_follow_addresses(Inquiry *q)
{
    VEC(Taking) takings = {0};
    for (uint32_t time = 1; time < q->flow->moments.count; time++)
        if (EXISTS(taking_at(q, time).op))
            VEC_PUSH(q->arena, takings, taking_at(q, time));
    if (!takings.count && !EXISTS(unit_op_with(q->unit, TRAIT_FREES_SET)))
        return;
    q->addresses = ARENA_ARRAY(q->arena, uint8_t, q->unit->values.limit);
    Graph carriers = find_carriers(q);
    spread(q, &carriers.successors, ADDRESS_SHIFTED);
    VEC_EACH(const Taking, taking, takings)
        q->addresses[taking->address.index] =
            ADDRESS_HELD | (q->addresses[taking->buffer.index] & ADDRESS_SHIFTED);
    spread(q, &carriers.successors, ADDRESS_HELD | ADDRESS_SHIFTED);
    for (ValueId value = {1}; value.index < q->unit->values.limit; value.index++)
        if (is_address(q, value) && escapes(q, value))
            q->addresses[value.index] |= ADDRESS_ESCAPES;
    spread(q, &carriers.predecessors, ADDRESS_ESCAPES);
    VEC_EACH(const Taking, taking, takings) {
        Event event = {EVENT_TRACK, root_of(q->roots, taking->buffer),
                       q->flow->op_times[taking->op.index], .op = taking->op};
        tn_add_event(q, event);
        event.kind = EVENT_KEEP;
        if (q->addresses[taking->address.index] & ADDRESS_ESCAPES)
            tn_add_event(q, event);
    }
}
