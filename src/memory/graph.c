/* graph.c: finds roots and views in one walk, in time order, so a view's source comes first. */
#include "memory/graph.h"

#include "analysis/allocator.h"
#include "analysis/effects.h"

typedef struct {
    Arena *arena;
    const Unit *unit;
    Roots *roots;
    RootScope scope;
} Finder;

static bool has_root(RootScope scope, const Type *type)
{
    return scope == OF_BUFFERS ? type_is_buffer(type) : type_is_pointer(type);
}

static void assign(Finder *f, ValueId value, uint32_t root)
{
    f->roots->of_value[value.index] = root;
    VEC_PUSH(f->arena, f->roots->values, value);
    OpId op = value_defining_op(f->unit, value);
    const Attr *alignment =
        EXISTS(op) && op_shape(f->unit, op)->attrs && type_is_buffer(value_type(f->unit, value))
            ? tn_op_attr_named(f->unit, op, "alignment")
            : NULL;
    Root *own = &f->roots->all.at[root];
    while (attr_is(alignment, ATTR_INTEGER) && root_alignment(own) < alignment->number &&
           root_alignment(own) <= INT64_MAX / 2)
        own->alignment_width++;
}

static void add_root(Finder *f, Root root)
{
    VEC_PUSH(f->arena, f->roots->all, root);
    assign(f, root.value, f->roots->all.count - 1);
}

static uint32_t future_place(const Unit *u, OpId op, uint32_t result)
{
    Span token = tn_op_group(u, op, op_def(u, op)->timing.token);
    return result - (token.first < result ? token.count : 0);
}

/* The buffer that a task with one block yields for this result, or none. */
static ValueId yielded_for(const Unit *u, OpId op, uint32_t result)
{
    BlockId body = tn_op_runs_later(op_def(u, op)) ? op_entry_block(u, op, 0) : (BlockId){0};
    OpId last = EXISTS(body) ? block_at(u, body)->last : (OpId){0};
    uint32_t place = EXISTS(last) ? future_place(u, op, result) : 0;
    if (!EXISTS(last) || region_has_many_blocks(u, op_region(u, op, 0)) ||
        !ref_exists(op_def(u, last)->yields) || place >= op_operand_count(u, last))
        return (ValueId){0};
    const Type *type = op_result_type(u, op, result);
    bool fits = op_operand_type(u, last, place) == (type_is_future(type) ? type->type : type);
    return fits && type_is_memref(op_operand_type(u, last, place)) ? op_operand(u, last, place)
                                                                   : (ValueId){0};
}

/* Flags are computed where the condition is defined, so that must be earlier, and have room. */
static bool is_plain_choice(const Finder *f, OpId op, const Alias *alias)
{
    const Flow *flow = f->roots->flow;
    ValueId condition = tn_op_group_value(f->unit, op, alias->condition);
    uint32_t time = tn_flow_time_of(flow, condition);
    return root_of(f->roots, tn_op_group_value(f->unit, op, alias->other)) &&
           value_type(f->unit, condition) == f->unit->ctx->bool_type && time &&
           time < flow->op_times[op.index] && tn_flow_has_room(flow, time);
}

/* Only a buffer can be freed, so it shares its root with no other kind of pointer. */
static uint32_t source_root(const Finder *f, OpId op, const Alias *alias, uint32_t place)
{
    ValueId source = tn_alias_source(f->unit, op, alias, place);
    bool is_alike = EXISTS(source) && type_is_buffer(value_type(f->unit, source)) ==
                                          type_is_buffer(op_result_type(f->unit, op, place));
    return is_alike ? root_of(f->roots, source) : 0;
}

static void add_result(Finder *f, OpId op, uint32_t place, uint32_t time)
{
    const Unit *u = f->unit;
    const OpDef *def = op_def(u, op);
    Root root = {ROOT_OUTSIDE, .value = op_result(u, op, place), time, place};
    const Alias *alias = tn_alias_of_result(u, op, place);
    uint32_t source = alias ? source_root(f, op, alias, place) : 0;
    if (source && alias->kind == ALIAS_VIEW && alias->placement == PLACED_BYTES &&
        f->scope == OF_TENANTS_TOO && root_at(f->roots, source)->kind != ROOT_TENANT) {
        root.kind = ROOT_TENANT;
        f->roots->has_shifts |= alias->shifts;
        add_root(f, root);
        VEC_PUSH(f->arena, f->roots->feeds, (Arc){source, f->roots->all.count - 1});
        return;
    }
    if (source && alias->kind == ALIAS_VIEW) {
        f->roots->has_shifts |= alias->shifts && type_is_buffer(value_type(u, root.value));
        assign(f, root.value, source);
        return;
    }
    const Effect *allocation = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(place));
    ValueId yielded = alias || allocation ? (ValueId){0} : yielded_for(u, op, place);
    uint32_t lent = root_of(f->roots, yielded);
    if (lent && root_at(f->roots, lent)->time < f->roots->flow->op_times[op.index]) {
        assign(f, root.value, lent);
        return;
    }
    if (type_is_future(value_type(u, root.value)) || EXISTS(yielded)) {
        root.kind = tn_op_runs_later(def) ? ROOT_FUTURE : ROOT_OUTSIDE;
        root.place = future_place(u, op, place);
    } else if (allocation) {
        root.kind = ROOT_ALLOCATION;
        root.resource = tn_resource_for(u, op, allocation->resource, value_type(u, root.value));
    } else if (source && alias->kind == ALIAS_CHOICE && is_plain_choice(f, op, alias)) {
        root.kind = ROOT_CHOICE;
    } else if (ref_exists(def->callee)) {
        root.kind = ROOT_RESULT;
    }
    add_root(f, root);
}

static void add_results(Finder *f, OpId op, uint32_t time)
{
    for (uint32_t i = 0; i < op_result_count(f->unit, op); i++)
        if (has_root(f->scope, op_result_type(f->unit, op, i)) &&
            !root_of(f->roots, op_result(f->unit, op, i)))
            add_result(f, op, i, time);
}

static void add_node_start(Finder *f, uint32_t index)
{
    const Node *node = node_at(f->roots->flow, index);
    for (uint32_t i = 0; i < node->params.count; i++) {
        ValueId param = node_param(f->roots->flow, node, i);
        if (has_root(f->scope, value_type(f->unit, param)) &&
            !type_is_future(value_type(f->unit, param)))
            add_root(f, (Root){ROOT_MERGE, .value = param, node->start, .place = i});
    }
    if (node->kind == NODE_AFTER)
        add_results(f, node->op, node->start);
    for (uint32_t i = 0; node->kind == NODE_BLOCK && i < block_argument_count(f->unit, node->block);
         i++) {
        ValueId argument = block_argument(f->unit, node->block, i);
        if (has_root(f->scope, value_type(f->unit, argument)) && !root_of(f->roots, argument))
            add_root(f, (Root){index ? ROOT_OUTSIDE : ROOT_ARGUMENT, .value = argument, node->start,
                               .place = i});
    }
}

const Alias *tn_root_alias(const Roots *roots, uint32_t root)
{
    const Unit *u = roots->flow->unit;
    const Root *found = root_at(roots, root);
    OpId op = root_op(roots, root);
    if (!EXISTS(op) || found->kind == ROOT_MERGE)
        return NULL;
    return tn_alias_of_result(u, op, value_at(u, found->value)->place);
}

bool tn_is_proper_view(const Roots *roots, ValueId value)
{
    enum { MOST_CASTS = 4 };
    const Unit *u = roots->flow->unit;
    ValueId whole = root_at(roots, root_of(roots, value))->value;
    for (uint32_t casts = 0; EXISTS(whole) && !SAME(value, whole); casts++) {
        OpId op = value_defining_op(u, value);
        uint32_t place = value_at(u, value)->place;
        const Alias *alias = tn_alias_of_result(u, op, place);
        if (!alias)
            return true; /* A task has yielded it. */
        value = tn_alias_source(u, op, alias, place);
        bool unwraps = !type_is_memref(value_type(u, value));
        if (casts == MOST_CASTS || (alias->placement != PLACED_SAME && !unwraps))
            return true;
    }
    return false;
}

static void add_feed(Finder *f, ValueId from, uint32_t to)
{
    if (root_of(f->roots, from))
        VEC_PUSH(f->arena, f->roots->feeds, (Arc){root_of(f->roots, from), to});
    f->roots->all.at[to].takes_view |= tn_is_proper_view(f->roots, from);
}

static void add_feeds(Finder *f, uint32_t index)
{
    const Flow *flow = f->roots->flow;
    Root *root = &f->roots->all.at[index];
    if (root->kind == ROOT_CHOICE) {
        OpId op = root_op(f->roots, index);
        const Alias *alias = tn_root_alias(f->roots, index);
        add_feed(f, tn_op_group_value(f->unit, op, alias->source), index);
        add_feed(f, tn_op_group_value(f->unit, op, alias->other), index);
    } else if (root->kind == ROOT_MERGE) {
        IndexList before = node_predecessors(flow, node_at(flow, root_node(f->roots, index))->meet);
        for (uint32_t i = 0; i < before.count; i++) {
            if (!is_reached(&flow->tree, before.at[i]))
                continue;
            if (root->place < node_at(flow, before.at[i])->passed.count)
                add_feed(f, node_passed(flow, before.at[i], root->place), index);
            else
                root->has_unknown_input = true;
        }
    }
}

Roots *tn_roots_find(Arena *arena, const Flow *flow, RootScope scope)
{
    const Unit *u = flow->unit;
    Roots *roots = ARENA_NEW(arena, Roots);
    *roots = (Roots){.flow = flow, .value_limit = u->values.limit};
    roots->of_value = ARENA_ARRAY(arena, uint32_t, u->values.limit);
    VEC_RESERVE(arena, roots->all, u->values.limit);
    VEC_PUSH(arena, roots->all, (Root){0});
    Finder f = {arena, u, roots, scope};
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        const Moment *moment = &flow->moments.at[time];
        if (time == node_at(flow, moment->node)->start)
            add_node_start(&f, moment->node);
        else if (EXISTS(moment->op) && !node_after(flow, moment->op))
            add_results(&f, moment->op, time);
    }
    VEC_SHRINK(arena, roots->all);
    for (uint32_t root = 1; root < roots->all.count; root++)
        add_feeds(&f, root);
    return roots;
}

bool tn_has_roots(const Unit *body, RootScope scope)
{
    for (ValueId value = {1}; body && value.index < body->values.limit; value.index++)
        if (has_root(scope, value_type(body, value)))
            return true;
    return false;
}
