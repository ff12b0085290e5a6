/* pointer_origins.c: shows that each pointer which is freed is null, or is an allocation of the
 * same function. pointer_paths.c then sees every free as that of one of its allocations.
 *
 * A value is *explained* if it is one of those two, or only takes the address of other values: as a
 * view, a choice, a merge, or a load from a cell. Whatever an unexplained value reaches is foreign.
 * The order of the ops plays no part, so this takes one sweep. */
#include "inspect/check/pointers.h"

typedef struct {
    PointerBody *b;
    const Unit *unit;
    Arcs arcs;         /* from a value or a cell to one that may take its address */
    uint32_t *foreign; /* by value or cell */
    Arcs frees;        /* from what is freed to the op that frees it */
} Origins;

static void add_source(Origins *o, uint32_t source, uint32_t target)
{
    VEC_PUSH(o->b->arena, o->arcs, (Arc){source, target});
}

static bool explain_result(Origins *o, OpId op, uint32_t place)
{
    const Unit *u = o->unit;
    ValueId result = op_result(u, op, place), source = tn_same_address(u, result);
    const Alias *alias = tn_alias_of_result(u, op, place);
    if (EXISTS(tn_null_behind(u, result)) ||
        tn_pointer_allocator(o->b->checker, u, op, result_port(place)).resource)
        return true;
    if (alias && alias->kind == ALIAS_CHOICE) {
        add_source(o, tn_op_group_value(u, op, alias->other).index, result.index);
        source = tn_op_group_value(u, op, alias->source);
    } else if (group_holds(u, op, op_def(u, op)->load.value, result_port(place))) {
        source.index = tn_loaded_cell(o->b, op);
    }
    if (EXISTS(source))
        add_source(o, source.index, result.index);
    return EXISTS(source);
}

static void read_op(Origins *o, OpId op)
{
    const Unit *u = o->unit;
    PointerBody *b = o->b;
    Allocator allocator;
    for (uint32_t i = 0; !op_region_count(u, op) && i < op_result_count(u, op); i++)
        if (!b->cell_of[op_result(u, op, i).index] && explain_result(o, op, i))
            o->foreign[op_result(u, op, i).index] = false;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (tn_pointer_allocator(b->checker, u, op, operand_port(i)).resource)
            VEC_PUSH(b->arena, o->frees, (Arc){op_operand(u, op, i).index, op.index});
    uint32_t stored = tn_stored_cell(b, op), renewed = tn_renewed_cell(b, op, &allocator);
    if (stored)
        add_source(o, tn_op_group_value(u, op, op_def(u, op)->store.value).index, stored);
    if (renewed)
        VEC_PUSH(b->arena, o->frees, (Arc){renewed, op.index});
}

static void read_merges(Origins *o, const Node *node)
{
    const Flow *flow = o->b->flow;
    for (uint32_t i = 0; node->meet != NO_NODE && i < node->params.count; i++) {
        uint32_t param = node_param(flow, node, i).index;
        o->foreign[param] = false;
        LIST_EACH(before, node_predecessors(flow, node->meet)) {
            if (i < node_at(flow, before)->passed.count)
                add_source(o, node_passed(flow, before, i).index, param);
            else
                o->foreign[param] |= is_reached(&flow->tree, before);
        }
    }
}

/* Each return leaves no allocation in a global, or is unproved, so only the first value counts. */
static bool starts_as_null(OpRef global)
{
    const Unit *u = op_body(global.unit, global.op);
    BlockId entry = op_region_count(global.unit, global.op) == 1
                        ? op_entry_block(global.unit, global.op, 0)
                        : (BlockId){0};
    OpId last = EXISTS(entry) ? block_at(u, entry)->last : (OpId){0};
    return EXISTS(last) && op_has_trait(u, last, TRAIT_TERMINATOR) &&
           !op_successor_count(u, last) && op_operand_count(u, last) == 1 &&
           EXISTS(tn_null_behind(u, op_operand(u, last, 0)));
}

static void report_foreign_free(const Origins *o, ValueId freed, OpId op)
{
    const Unit *u = o->unit;
    ValueId base = freed;
    for (uint32_t steps = 0; steps < MOST_VIEWS; steps++)
        base = EXISTS(tn_same_address(u, base)) ? tn_same_address(u, base) : base;
    OpId maker = !o->b->cell_of[base.index] ? value_defining_op(u, base) : (OpId){0};
    Fault fault = !EXISTS(maker)                                           ? DOUBT_UNKNOWN_FREE
                  : tn_is_pointer_slot(u, maker, value_at(u, base)->place) ? FAULT_FREE_OF_STACK
                  : ref_exists(op_def(u, maker)->pointer)                  ? FAULT_FREE_OF_GLOBAL
                                                                           : DOUBT_UNKNOWN_FREE;
    tn_add_pointer_finding(o->b->checker, (Finding){fault, fault < DOUBT_ESCAPE, .at = {u, op}},
                           o->b->cell_of[freed.index] ? (ValueId){0} : freed);
}

void tn_check_pointer_origins(PointerBody *b)
{
    const Unit *u = b->unit;
    uint32_t count = u->values.limit;
    Origins o = {b, u, .foreign = ARENA_ARRAY(b->arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        o.foreign[i] = !b->cells[i].content ||
                       (EXISTS(b->cells[i].global.op) && !starts_as_null(b->cells[i].global));
    VEC_EACH(const Moment, moment, b->flow->moments)
        if (EXISTS(moment->op))
            read_op(&o, moment->op);
    VEC_EACH(const Node, node, b->flow->nodes)
        read_merges(&o, node);
    Graph graph = tn_graph(b->arena, count, o.arcs);
    tn_spread_labels(b->arena, &graph.successors, o.foreign);
    b->may_be_freed = ARENA_ARRAY(b->arena, uint32_t, count);
    VEC_EACH(const Arc, free, o.frees) {
        b->checker->verdict.has_frees = true;
        b->may_be_freed[free->from] = true;
        if (o.foreign[free->from])
            report_foreign_free(&o, (ValueId){free->from}, (OpId){free->to});
    }
    tn_spread_labels(b->arena, &graph.predecessors, b->may_be_freed);
}
