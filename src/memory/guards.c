/* guards.c: tells whether the test around a free keeps arguments and unmanaged buffers from it.
 *
 *     %work = scf.if %c { yield memref.alloc() } else { yield %argument }
 *     scf.if %c { memref.dealloc %work }                  never frees %argument
 *
 * A claim is that, wherever a flag and a root are both in scope, the root holds none of those if
 * the flag has a given value. It is reduced to claims about what the later of the two is made from.
 * One that comes round a loop may be assumed, by induction on the iterations. The search for each
 * free is bounded, and fails when it reaches the bound. */
#include "memory/uses.h"

enum { MOST_CLAIMS = 128, MOST_STEPS = 512, MOST_GUARDS = 8 };

typedef struct {
    ValueId flag;
    bool is_set;
    uint32_t root;
} Guard;

typedef struct {
    const Model *model;
    Guard assumed[MOST_CLAIMS];
    uint32_t count, steps;
} Search;

static bool holds(Search *s, Guard claim);

static Guard about(const Search *s, Guard claim, ValueId buffer)
{
    return (Guard){claim.flag, claim.is_set, root_of(s->model->roots, buffer)};
}

/* The flag that takes a conditional into this one of its regions, or none. */
static Guard guard_of_region(const Unit *u, RegionId region)
{
    OpId op = region_at(u, region)->op;
    return (Guard){tn_op_group_value(u, op, op_def(u, op)->entry_condition),
                   .is_set = !region_at(u, region)->place};
}

static bool holds_for_choice(Search *s, Guard claim)
{
    const Unit *u = s->model->unit;
    OpId op = root_op(s->model->roots, claim.root);
    const Alias *alias = tn_root_alias(s->model->roots, claim.root);
    bool decides = SAME(tn_op_group_value(u, op, alias->condition), claim.flag);
    return ((decides && !claim.is_set) ||
            holds(s, about(s, claim, tn_op_group_value(u, op, alias->source)))) &&
           ((decides && claim.is_set) ||
            holds(s, about(s, claim, tn_op_group_value(u, op, alias->other))));
}

/* The place of the value among the node's parameters, or NO_NODE. */
static uint32_t param_place(const Flow *flow, const Node *node, ValueId value)
{
    if (!node->params.count)
        return NO_NODE;
    uint32_t place =
        value_at(flow->unit, value)->place - value_at(flow->unit, node_param(flow, node, 0))->place;
    return place < node->params.count && SAME(node_param(flow, node, place), value) ? place
                                                                                    : NO_NODE;
}

/* Whether the edge leaves a region of the conditional before `node` that the flag rules out. */
static bool is_ruled_out(const Flow *flow, Guard claim, uint32_t node, const Node *from)
{
    if (from->scope->after != node)
        return false;
    Guard taken = guard_of_region(flow->unit, from->scope->region);
    return SAME(taken.flag, claim.flag) && taken.is_set != claim.is_set;
}

/* The flag or the root, or both, are defined at the start of this node. */
static bool holds_on_each_edge(Search *s, Guard claim, uint32_t time)
{
    const Flow *flow = s->model->flow;
    const Root *root = root_at(s->model->roots, claim.root);
    const Node *node = node_at_time(flow, time);
    uint32_t flag = param_place(flow, node, claim.flag);
    uint32_t buffer = param_place(flow, node, root->value);
    if (node->meet == NO_NODE || (root->time == time) != (buffer != NO_NODE) ||
        (tn_flow_time_of(flow, claim.flag) == time) != (flag != NO_NODE))
        return false;
    IndexList before = node_predecessors(flow, node->meet);
    for (uint32_t i = 0; i < before.count; i++) {
        const Node *from = node_at(flow, before.at[i]);
        if (!from->start || is_ruled_out(flow, claim, node_of_time(flow, time), from))
            continue;
        if (from->passed.count < node->params.count)
            return false;
        Guard earlier =
            buffer == NO_NODE ? claim : about(s, claim, node_passed(flow, before.at[i], buffer));
        if (flag != NO_NODE)
            earlier.flag = node_passed(flow, before.at[i], flag);
        if (!holds(s, earlier))
            return false;
    }
    return true;
}

/* A conjunction that is true, or a disjunction that is false, says the same of each operand. */
static bool holds_for_operand(Search *s, Guard claim)
{
    const Unit *u = s->model->unit;
    OpId op = value_defining_op(u, claim.flag);
    if (!EXISTS(op) || op_operand_count(u, op) != 2)
        return false;
    Guard left = {op_operand(u, op, 0), claim.is_set, claim.root};
    Guard right = {op_operand(u, op, 1), claim.is_set, claim.root};
    int64_t mask = tn_value_number(u, right.flag);
    if (op_plays(u, op, "xor") && mask != DYNAMIC)
        return holds(s, (Guard){left.flag, claim.is_set != (mask != 0), claim.root});
    if (op_plays(u, op, claim.is_set ? "and" : "or"))
        return holds(s, left) || holds(s, right);
    return op_plays(u, op, claim.is_set ? "or" : "and") && holds(s, left) && holds(s, right);
}

static bool follows(Search *s, Guard claim)
{
    const Root *root = root_at(s->model->roots, claim.root);
    uint32_t time = tn_flow_time_of(s->model->flow, claim.flag);
    return (root->kind == ROOT_CHOICE && holds_for_choice(s, claim)) ||
           holds_on_each_edge(s, claim, time > root->time ? time : root->time) ||
           holds_for_operand(s, claim);
}

/* What was proved on the way to a claim that fails may rest on it, and is forgotten. */
static bool holds(Search *s, Guard claim)
{
    int64_t number = tn_value_number(s->model->unit, claim.flag);
    if (!(s->model->escapes[claim.root].flags & HOLDS_UNOWNED) ||
        (number != DYNAMIC && (number != 0) != claim.is_set))
        return true;
    uint32_t count = s->count;
    if (number != DYNAMIC || count == MOST_CLAIMS || ++s->steps > MOST_STEPS)
        return false;
    for (const Guard *old = s->assumed; old < s->assumed + count; old++)
        if (SAME(old->flag, claim.flag) && old->is_set == claim.is_set && old->root == claim.root)
            return true;
    s->assumed[s->count++] = claim;
    bool is_true = follows(s, claim);
    s->count = is_true ? s->count : count;
    return is_true;
}

bool tn_free_is_guarded(const Model *model, const InputFree *found)
{
    const Unit *u = model->unit;
    Search s = {.model = model};
    OpId op = found->op;
    for (uint32_t i = 0; i < MOST_GUARDS && EXISTS(op_parent(u, op)); i++, op = op_parent(u, op)) {
        Guard guard = guard_of_region(u, op_region_around(u, op));
        guard.root = found->root;
        if (EXISTS(guard.flag) && holds(&s, guard))
            return true;
    }
    return false;
}
