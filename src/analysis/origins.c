/* origins.c: builds the graph of which pointer feeds which. Origins flow forward along it and deeds
 * backward. Each pointer changes a bounded number of times, so both take linear time. */
#include "analysis/origins.h"

#include "analysis/allocator.h"
#include "analysis/escapes.h"

typedef struct {
    Arena *arena;
    Summaries *summaries;
    const Unit *unit;
    const Flow *flow;
    Origins *origins;
    Arcs feeds;
    Indices merged; /* pointers that are more than a view of one other */
} Finder;

static Pointer *pointer(const Finder *f, uint32_t index)
{
    return &f->origins->pointers.at[index];
}

static uint32_t add_pointer(Finder *f, Pointer new)
{
    VEC_PUSH(f->arena, f->origins->pointers, new);
    return f->origins->pointers.count - 1;
}

static uint32_t pointer_for(Finder *f, ValueId value)
{
    if (!EXISTS(value) || !type_is_pointer(value_type(f->unit, value)))
        return UNKNOWN_POINTER;
    uint32_t *slot = &f->origins->of_value[value.index];
    return *slot ? *slot : (*slot = add_pointer(f, (Pointer){.value = value}));
}

static uint32_t pointer_for_symbol(Finder *f, OpRef symbol)
{
    const Op *node = op_at(symbol.unit, symbol.op);
    uint32_t *slot = tn_index_map_slot(f->arena, &f->origins->of_symbol, pointer_key(node));
    Ref flag = node->def->read_only;
    const Attr *constant = ref_exists(flag) ? op_attr(symbol.unit, symbol.op, flag.index) : NULL;
    bool read_only = constant && (constant->kind != ATTR_INTEGER || constant->number);
    if (!*slot)
        *slot = add_pointer(f, (Pointer){ORIGIN_GLOBAL, .symbol = symbol, .read_only = read_only});
    return *slot;
}

static void feed(Finder *f, uint32_t from, ValueId to)
{
    Arc arc = {from, pointer_for(f, to)};
    VEC_PUSH(f->arena, f->feeds, arc);
}

static void merge(Finder *f, ValueId from, ValueId to)
{
    feed(f, pointer_for(f, from), to);
    VEC_PUSH(f->arena, f->merged, VEC_LAST(f->feeds).to);
}

static void add_deeds(Finder *f, ValueId value, Deeds deeds)
{
    uint32_t index = pointer_for(f, value);
    pointer(f, index)->deeds |= deeds;
}

/* Memory in another space may be one buffer for many threads, though each allocates it. */
static bool is_in_other_space(const Type *type)
{
    return type_is_memref(type) && memref_space(type);
}

static void set_allocation(Finder *f, ValueId value, const Resource *resource)
{
    uint32_t index = pointer_for(f, value);
    pointer(f, index)->kind = ORIGIN_ALLOCATION;
    pointer(f, index)->resource = resource;
    if (tn_resource_is_swept(f->summaries->registry, resource))
        add_deeds(f, value, DEED_KEEPS | DEED_READS);
    if (is_in_other_space(value_type(f->unit, value)))
        add_deeds(f, value, DEED_SHARES);
}

static uint32_t referred_storage(Finder *f, OpId op)
{
    const Unit *u = f->unit;
    const Attr *name = op_attr(u, op, op_def(u, op)->pointee.index);
    OpRef symbol = tn_symbol_resolve(&f->summaries->calls.symbols, u, op, name);
    bool is_storage = EXISTS(symbol.op) && op_has_trait(symbol.unit, symbol.op, TRAIT_STORAGE);
    return is_storage ? pointer_for_symbol(f, symbol) : UNKNOWN_POINTER;
}

static void add_result(Finder *f, OpId op, uint32_t place)
{
    const Unit *u = f->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    const Effect *allocation = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(place));
    if (alias && alias->kind == ALIAS_VIEW) {
        feed(f, pointer_for(f, tn_alias_source(u, op, alias, place)), result);
    } else if (alias && alias->kind == ALIAS_CHOICE) {
        merge(f, tn_op_group_value(u, op, alias->source), result);
        merge(f, tn_op_group_value(u, op, alias->other), result);
    } else if (allocation) {
        set_allocation(f, result,
                       tn_resource_for(u, op, allocation->resource, value_type(u, result)));
    } else if (group_holds(u, op, op_def(u, op)->pointer, result_port(place))) {
        feed(f, referred_storage(f, op), result);
    } else {
        feed(f, UNKNOWN_POINTER, result);
    }
}

/* A call's results may be one another, so the first stands for them all. */
static void add_call_results(Finder *f, OpId op, const Summary *summary)
{
    const Unit *u = f->unit;
    ValueId first = {0};
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        if (!type_is_pointer(op_result_type(u, op, i)))
            continue;
        if (EXISTS(first))
            merge(f, first, op_result(u, op, i));
        else
            first = op_result(u, op, i);
        if (summary->returns_shared || is_in_other_space(op_result_type(u, op, i)))
            add_deeds(f, first, DEED_SHARES);
    }
    if (!EXISTS(first))
        return;
    if (summary->allocates)
        set_allocation(f, first, NULL);
    if (summary->returns_outside)
        feed(f, UNKNOWN_POINTER, first);
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (summary->arguments[i] & DEED_RETURNS)
            merge(f, op_operand(u, op, arguments.first + i), first);
}

static void add_results(Finder *f, OpId op)
{
    const Unit *u = f->unit;
    uint32_t after = f->flow->after_nodes[op.index];
    const Summary *summary = op_def(u, op)->is_simple ? NULL : tn_call_summary(f->summaries, u, op);
    if (after && node_at(f->flow, after)->meet != NO_NODE)
        return;
    if (summary)
        add_call_results(f, op, summary);
    for (uint32_t i = 0; !summary && i < op_result_count(u, op); i++)
        if (type_is_pointer(op_result_type(u, op, i)))
            add_result(f, op, i);
}

static void add_touches(Finder *f, OpId op)
{
    Touches touches = tn_op_touches(f->summaries, f->unit, op);
    VEC_EACH(const Touch, touch, touches) {
        VEC_PUSH(f->arena, f->origins->touches, *touch);
        if (touch->reach == REACH_VALUE) {
            add_deeds(f, touch->value, touch->deeds);
        } else if (touch->reach == REACH_SYMBOL) {
            uint32_t global = pointer_for_symbol(f, touch->symbol);
            pointer(f, global)->deeds |= touch->deeds;
        }
    }
}

static void add_op(Finder *f, OpId op)
{
    const Unit *u = f->unit;
    Escapes escapes = {.flow = f->flow, .summaries = f->summaries, .op = op};
    add_results(f, op);
    if (!def_does_nothing(op_def(u, op)))
        add_touches(f, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (type_is_pointer(op_operand_type(u, op, i)))
            add_deeds(f, op_operand(u, op, i), tn_operand_escapes(&escapes, i));
}

static void add_param(Finder *f, const Node *node, uint32_t place)
{
    IndexList before = node_predecessors(f->flow, node->meet);
    for (uint32_t i = 0; i < before.count; i++) {
        bool is_known = place < node_at(f->flow, before.at[i])->passed.count;
        if (is_reached(&f->flow->tree, before.at[i]))
            merge(f, is_known ? node_passed(f->flow, before.at[i], place) : (ValueId){0},
                  node_param(f->flow, node, place));
    }
}

static void add_node_start(Finder *f, uint32_t index)
{
    const Unit *u = f->unit;
    const Node *node = node_at(f->flow, index);
    for (uint32_t i = 0; i < node->params.count; i++)
        if (type_is_pointer(value_type(u, node_param(f->flow, node, i))))
            add_param(f, node, i);
    if (node->kind != NODE_BLOCK)
        return;
    for (uint32_t i = 0; i < block_argument_count(u, node->block) - node->params.count; i++) {
        ValueId argument = block_argument(u, node->block, i);
        uint32_t made = pointer_for(f, argument);
        if (made != UNKNOWN_POINTER && index)
            feed(f, UNKNOWN_POINTER, argument);
        else if (made != UNKNOWN_POINTER)
            pointer(f, made)->kind = ORIGIN_ARGUMENT;
    }
}

/* A task or a closure may run once the function has returned, so what it shares is out of sight. */
static void keep_for_later(Finder *f)
{
    bool defers = false;
    VEC_EACH(const Node, node, f->flow->nodes)
        defers |= node->kind == NODE_AFTER && tn_op_is_opaque(f->summaries, f->unit, node->op);
    VEC_EACH(Pointer, each, f->origins->pointers)
        if (defers && each->deeds & DEED_SHARES)
            each->deeds |= DEED_KEEPS;
}

static bool add_origin(Pointer *to, uint32_t origin)
{
    if (to->origin_count == MANY_ORIGINS)
        return false;
    for (uint32_t i = 0; i < to->origin_count; i++)
        if (to->origins[i] == origin)
            return false;
    if (to->origin_count < MAX_ORIGINS)
        to->origins[to->origin_count] = origin;
    to->origin_count++;
    return true;
}

static bool pass_origins(const Pointer *from, Pointer *to)
{
    uint32_t old = to->origin_count;
    if (from->origin_count == MANY_ORIGINS)
        to->origin_count = MANY_ORIGINS;
    for (uint32_t i = 0; to->origin_count != MANY_ORIGINS && i < from->origin_count; i++)
        add_origin(to, from->origins[i]);
    return to->origin_count != old;
}

static bool pass_deeds(const Pointer *from, Pointer *to)
{
    Deeds old = to->deeds;
    to->deeds |= from->deeds;
    return to->deeds != old;
}

static void propagate(Finder *f, const Lists *next, bool (*pass)(const Pointer *, Pointer *))
{
    Indices work = {0};
    for (uint32_t index = f->origins->pointers.count; index-- > 1;)
        VEC_PUSH(f->arena, work, index);
    while (work.count) {
        uint32_t from = VEC_POP(work);
        IndexList targets = list_of(next, from);
        for (uint32_t i = 0; i < targets.count; i++)
            if (pass(pointer(f, from), pointer(f, targets.at[i])))
                VEC_PUSH(f->arena, work, targets.at[i]);
    }
}

static bool is_outside(const Pointer *origin)
{
    return origin->kind == ORIGIN_ALLOCATION ? origin->deeds & (DEED_KEEPS | DEED_SHARES)
                                             : origin->kind != ORIGIN_NONE;
}

/* A class that is one allocation and its views lives only where that is in scope. */
static void find_homes(Finder *f)
{
    Indices *homes = &f->origins->homes;
    VEC_EACH(const Pointer, each, f->origins->pointers)
        if (each->kind == ORIGIN_ALLOCATION && each->class >= FIRST_LOCAL_CLASS) {
            OpId op = value_defining_op(f->unit, each->value);
            homes->at[each->class] = node_of_time(f->flow, f->flow->op_times[op.index]);
        }
    VEC_EACH(const uint32_t, merged, f->merged)
        homes->at[pointer(f, *merged)->class] = 0;
}

static void find_classes(Finder *f)
{
    uint32_t count = f->origins->pointers.count;
    uint32_t *parents = ARENA_ARRAY(f->arena, uint32_t, count);
    uint32_t *numbers = ARENA_ARRAY(f->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
    VEC_EACH(const Arc, arc, f->feeds)
        tn_set_unite(parents, arc->from, arc->to);
    for (uint32_t i = 1; i < count; i++)
        if (is_outside(pointer(f, i)))
            tn_set_unite(parents, UNKNOWN_POINTER, i);
    while (f->origins->homes.count < FIRST_LOCAL_CLASS)
        VEC_PUSH(f->arena, f->origins->homes, 0);
    for (uint32_t i = 1, outside = tn_set_find(parents, UNKNOWN_POINTER); i < count; i++) {
        uint32_t leader = tn_set_find(parents, i);
        if (leader != outside && !numbers[leader]) {
            numbers[leader] = f->origins->homes.count;
            VEC_PUSH(f->arena, f->origins->homes, 0);
        }
        pointer(f, i)->class = numbers[leader];
    }
    find_homes(f);
}

Origins *tn_origins_find(Arena *arena, Summaries *summaries, const Flow *flow)
{
    Origins *origins = ARENA_NEW(arena, Origins);
    origins->of_value = ARENA_ARRAY(arena, uint32_t, flow->unit->values.limit);
    origins->touch_ends = ARENA_ARRAY(arena, uint32_t, flow->moments.count);
    Finder f = {arena, summaries, flow->unit, flow, .origins = origins};
    add_pointer(&f, (Pointer){0});
    add_pointer(&f, (Pointer){.kind = ORIGIN_UNKNOWN});
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        const Moment *moment = &flow->moments.at[time];
        if (time == node_at(flow, moment->node)->start)
            add_node_start(&f, moment->node);
        else if (EXISTS(moment->op))
            add_op(&f, moment->op);
        origins->touch_ends[time] = origins->touches.count;
    }
    for (uint32_t i = 1; i < origins->pointers.count; i++)
        if (pointer(&f, i)->kind != ORIGIN_NONE)
            add_origin(pointer(&f, i), i);
    keep_for_later(&f);
    Graph graph = tn_graph(arena, origins->pointers.count, f.feeds);
    propagate(&f, &graph.successors, pass_origins);
    propagate(&f, &graph.predecessors, pass_deeds);
    find_classes(&f);
    return origins;
}

uint32_t tn_touch_pointer(const Origins *origins, const Touch *touch)
{
    if (touch->reach == REACH_SYMBOL)
        return tn_index_map_get(&origins->of_symbol,
                                pointer_key(op_at(touch->symbol.unit, touch->symbol.op)));
    return touch->reach == REACH_VALUE ? origins->of_value[touch->value.index] : UNKNOWN_POINTER;
}

uint32_t tn_touch_class(const Origins *origins, const Touch *touch)
{
    return touch->reach >= REACH_STATE
               ? CLASS_STATE
               : pointer_at(origins, tn_touch_pointer(origins, touch))->class;
}
