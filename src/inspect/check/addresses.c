/* addresses.c: the events of taking buffers' addresses, and which addresses are exact enough to be
 * compared. One that goes where trails.c cannot follow it keeps its buffer. */
#include "analysis/effects.h"
#include "inspect/check/events.h"
#include "inspect/check/trails.h"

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
            q->addresses[value->index] |= ADDRESS_SHIFTED;
    }
}

/* From each buffer or address to the values that it may become. */
static Graph find_carriers(Inquiry *q)
{
    const Unit *u = q->unit;
    Arcs arcs = {0};
    add_view_arcs(q, &arcs);
    tn_add_merge_arcs(q->arena, q->flow, &arcs);
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Alias *choice = def_alias(op_def(u, op), ALIAS_CHOICE);
        ValueId result = choice ? tn_op_group_value(u, op, choice->result) : (ValueId){0};
        if (!EXISTS(result))
            continue;
        VEC_PUSH(q->arena, arcs,
                 (Arc){tn_op_group_value(u, op, choice->source).index, result.index});
        VEC_PUSH(q->arena, arcs,
                 (Arc){tn_op_group_value(u, op, choice->other).index, result.index});
    }
    return tn_graph(q->arena, u->values.limit, arcs);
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

static void add_taking(Reader *r, Taking taking, const Trails *trails)
{
    uint32_t root = root_of(r->q->roots, taking.buffer);
    OpId exposer = {trails->exposers[taking.address.index]};
    r->op = taking.op;
    r->time = r->flow->op_times[taking.op.index];
    add_event(r, EVENT_TRACK, root, 0);
    if (trails->marks[taking.address.index] & (ADDRESS_ESCAPES | ADDRESS_RETURNED))
        add_event(r, EVENT_KEEP, root, 0);
    else if (EXISTS(exposer))
        tn_note_escapes(r, root, exposer, (Escapes){.is_exposed = true}, 0);
}

void tn_follow_addresses(Reader *r)
{
    Inquiry *q = r->q;
    VEC(Taking) takings = {0};
    ValueIds seeds = {0};
    for (uint32_t time = 1; time < q->flow->moments.count; time++) {
        Taking taking = taking_at(q, time);
        if (!EXISTS(taking.op))
            continue;
        VEC_PUSH(q->arena, takings, taking);
        VEC_PUSH(q->arena, seeds, taking.address);
    }
    if (!takings.count && !EXISTS(unit_op_with(q->unit, TRAIT_FREES_SET)))
        return;
    Trails trails = tn_trace_addresses(q->checker, q->arena, q->flow, seeds);
    q->addresses = trails.marks;
    q->address_users = trails.accesses;
    Graph carriers = find_carriers(q);
    tn_spread_marks(q->arena, &carriers.successors, q->addresses, ADDRESS_SHIFTED);
    VEC_EACH(const Taking, taking, takings)
        q->addresses[taking->address.index] |= q->addresses[taking->buffer.index] & ADDRESS_SHIFTED;
    tn_spread_marks(q->arena, &carriers.successors, q->addresses, ADDRESS_SHIFTED);
    VEC_EACH(const Taking, taking, takings)
        add_taking(r, *taking, &trails);
}
