/* calls.c: builds the call graph in one sweep over the module's ops. */
#include "analysis/calls.h"

#include "analysis/references.h"
#include "ir/hook.h"
#include "ir/team.h"

typedef struct {
    Arcs arcs;         /* of the calls that name a function, and nothing else */
    VEC(OpRef) others; /* the other ops that call or name something */
} Findings;

typedef struct {
    CallGraph *calls;
    Findings **batches; /* by the first unit of each */
    Arcs arcs;
    References references;
} Sweep;

static void add_function(CallGraph *calls, const void *key, Function function)
{
    VEC_PUSH(calls->arena, calls->functions, function);
    *tn_index_map_slot(calls->arena, &calls->by_node, pointer_key(key)) = calls->functions.count;
}

uint32_t tn_call_graph_add(CallGraph *calls, Function function)
{
    add_function(calls, op_at(function.unit, function.op), function);
    return calls->functions.count - 1;
}

static uint32_t function_for(const CallGraph *calls, const void *key)
{
    return tn_index_map_get(&calls->by_node, pointer_key(key)) - 1;
}

void tn_call_graph_alias(CallGraph *calls, OpRef copy, uint32_t function)
{
    *tn_index_map_slot(calls->arena, &calls->by_node, pointer_key(op_at(copy.unit, copy.op))) =
        function + 1;
}

uint32_t tn_function_at(const CallGraph *calls, OpRef ref)
{
    return EXISTS(ref.op) ? function_for(calls, op_at(ref.unit, ref.op)) : NO_NODE;
}

static void find_functions(CallGraph *calls, const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units) {
        Unit *body = *unit, *u = body->parent;
        if (!EXISTS(body->owner) || !ref_exists(op_def(u, body->owner)->signature))
            continue;
        OpId op = body->owner;
        const Type *type = op_attr(u, op, op_def(u, op)->signature.index);
        Function function = {u, op, EXISTS(op_entry_block(u, op, 0)) ? body : NULL, .type = type};
        function.is_replaceable = function.body && call_holds(u, op, &op_def(u, op)->replaceable);
        add_function(calls, op_at(u, op), function);
    }
}

uint32_t tn_callee(CallGraph *calls, const Unit *u, OpId op)
{
    if (!ref_exists(op_def(u, op)->callee))
        return NO_NODE;
    ValueId pointer = tn_op_group_value(u, op, op_def(u, op)->callee);
    if (EXISTS(pointer))
        return function_for(calls, value_type(u, pointer));
    return tn_function_at(calls, tn_symbol_resolve(&calls->symbols, u, op, callee_symbol(u, op)));
}

static void take_address(CallGraph *calls, OpRef user, const Attr *symbol)
{
    uint32_t index =
        tn_function_at(calls, tn_symbol_resolve(&calls->symbols, user.unit, user.op, symbol));
    if (index != NO_NODE)
        calls->functions.at[index].address_taken = true;
}

static void take_addresses(Sweep *sweep, OpRef user, const Attr *attr)
{
    tn_find_references(&sweep->references, op_at(user.unit, user.op), attr);
    while (sweep->references.found.count)
        take_address(sweep->calls, user, VEC_POP(sweep->references.found));
}

static void note_call(Sweep *sweep, uint32_t caller, const Unit *u, OpId op)
{
    CallGraph *calls = sweep->calls;
    ValueId pointer = tn_op_group_value(u, op, op_def(u, op)->callee);
    if (EXISTS(pointer) && function_for(calls, value_type(u, pointer)) == NO_NODE)
        add_function(calls, value_type(u, pointer), (Function){.type = value_type(u, pointer)});
    uint32_t callee = tn_callee(calls, u, op);
    if (callee != NO_NODE)
        VEC_PUSH(calls->arena, sweep->arcs, (Arc){caller, callee});
    else
        calls->functions.at[caller].calls_unknown = true;
}

static bool has_symbols(const Attr *attr)
{
    return attr && attr->flags & ATTR_HAS_SYMBOLS;
}

static bool names_symbols_beside_callee(const Unit *u, OpId op)
{
    const OpShape *shape = op_shape(u, op);
    Ref callee = shape->def->callee;
    for (uint32_t i = 0; shape->attrs && i < shape->def->attrs.count; i++)
        if (has_symbols(shape->attrs[i]) && !(callee.kind == REF_ATTR && callee.index == i))
            return true;
    return shape->extra &&
           (has_symbols(shape->extra->discardable) || has_symbols(shape->extra->properties));
}

static void sweep_op(Sweep *sweep, const Unit *u, OpId op)
{
    uint32_t caller = tn_function_at(sweep->calls, (OpRef){u->parent, u->owner});
    const OpShape *shape = op_shape(u, op);
    const Ref *callee = &shape->def->callee;
    bool is_call = ref_exists(*callee) && caller != NO_NODE;
    if (is_call)
        note_call(sweep, caller, u, op);
    for (uint32_t i = 0; shape->attrs && i < shape->def->attrs.count; i++)
        if (!(is_call && callee->kind == REF_ATTR && callee->index == i))
            take_addresses(sweep, (OpRef){u, op}, shape->attrs[i]);
    take_addresses(sweep, (OpRef){u, op}, op_extra(u, op)->discardable);
    take_addresses(sweep, (OpRef){u, op}, op_extra(u, op)->properties);
}

/* Looks up what most ops need, which changes nothing, and leaves the other ops for sweep_op. */
static void scout_unit(Arena *arena, CallGraph *calls, const Unit *u, Findings *found)
{
    unit_prefetch(u);
    uint32_t caller = tn_function_at(calls, (OpRef){u->parent, u->owner});
    FOR_EACH_OP_IN_UNIT(op, u) {
        bool is_call = op_def(u, op)->features & FEATURE_CALLS;
        bool is_plain = !names_symbols_beside_callee(u, op);
        uint32_t callee = is_call && is_plain && caller != NO_NODE && callee_symbol(u, op)
                              ? tn_callee(calls, u, op)
                              : NO_NODE;
        if (callee != NO_NODE)
            VEC_PUSH(arena, found->arcs, (Arc){caller, callee});
        else if (is_call || !is_plain)
            VEC_PUSH(arena, found->others, (OpRef){u, op});
    }
}

static void scout_units(Arena *arena, CallGraph *calls, Span units, Findings *found)
{
    for (uint32_t i = units.first; i < units.first + units.count; i++)
        if (EXISTS(calls->module->units.at[i]->owner))
            scout_unit(arena, calls, calls->module->units.at[i], found);
}

static uint32_t weigh_unit(void *data, uint32_t item)
{
    return ((const Sweep *)data)->calls->module->units.at[item]->ops.limit;
}

static void scout_batch(Context *helper, void *data, Span units)
{
    const Sweep *sweep = data;
    Arena *arena = tn_helper_arena(helper);
    CallGraph calls = *sweep->calls;
    calls.symbols = (Symbols){arena, .shared = &sweep->calls->symbols};
    sweep->batches[units.first] = ARENA_NEW(arena, Findings);
    scout_units(arena, &calls, units, sweep->batches[units.first]);
}

/* A module's own attributes are looked up inside it. */
static void sweep_module_attrs(Sweep *sweep, const Unit *u)
{
    if (!op_has_trait(u->parent, u->owner, TRAIT_SYMBOL_TABLE))
        return;
    OpId inside = unit_next_op(u, (OpId){0});
    if (EXISTS(inside))
        take_addresses(sweep, (OpRef){u, inside}, op_extra(u->parent, u->owner)->discardable);
}

/* Otherwise each batch of each thread would index them anew. */
static void index_tables(CallGraph *calls)
{
    VEC_EACH(Unit *const, unit, calls->module->units)
        if (EXISTS((*unit)->owner) && op_may_be_table((*unit)->parent, (*unit)->owner))
            tn_symbols_index(&calls->symbols, (OpRef){(*unit)->parent, (*unit)->owner});
}

/* The plain calls come first, so the graph is the same however the units are shared out. */
static void sweep_units(Sweep *sweep)
{
    CallGraph *calls = sweep->calls;
    const Module *module = calls->module;
    Context *ctx = module->top->ctx;
    uint32_t count = module->units.count;
    Arena *scratch = tn_scratch_open(ctx);
    sweep->batches = ARENA_ARRAY(scratch, Findings *, count);
    if (tn_may_share(ctx, module))
        index_tables(calls);
    if (!tn_share(ctx, (Workload){module, count, weigh_unit, scout_batch, sweep}))
        scout_units(scratch, calls, (Span){0, count},
                    sweep->batches[0] = ARENA_NEW(scratch, Findings));
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; sweep->batches[i] && k < sweep->batches[i]->arcs.count; k++)
            VEC_PUSH(calls->arena, sweep->arcs, sweep->batches[i]->arcs.at[k]);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; sweep->batches[i] && k < sweep->batches[i]->others.count; k++)
            sweep_op(sweep, sweep->batches[i]->others.at[k].unit,
                     sweep->batches[i]->others.at[k].op);
        if (EXISTS(module->units.at[i]->owner))
            sweep_module_attrs(sweep, module->units.at[i]);
    }
    tn_scratch_close(ctx, scratch);
}

void tn_call_graph_build(CallGraph *calls, Arena *arena, const Module *module)
{
    *calls = (CallGraph){arena, module, .symbols.arena = arena};
    Sweep sweep = {calls, .references = {.ctx = module->top->ctx, .arena = arena}};
    find_functions(calls, module);
    sweep_units(&sweep);
    IndexMap aliased = tn_aliased_names(&sweep.references, module);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        Function *function = &calls->functions.at[i];
        const Attr *name = function->unit ? tn_symbol_name(function->unit, function->op) : NULL;
        function->address_taken |= name && tn_index_map_get(&aliased, pointer_key(name));
        uint32_t stand_in = function->address_taken ? function_for(calls, function->type) : NO_NODE;
        if (stand_in != NO_NODE)
            VEC_PUSH(arena, sweep.arcs, (Arc){stand_in, i});
    }
    calls->graph = tn_graph(arena, calls->functions.count, sweep.arcs);
    VEC_DROP(arena, sweep.arcs);
    calls->components = tn_components(arena, &calls->graph);
}

bool tn_component_is_recursive(const CallGraph *calls, IndexList component)
{
    LIST_EACH(callee, list_of(&calls->graph.successors, component.at[0]))
        if (callee == component.at[0])
            return true;
    return component.count > 1;
}

bool tn_function_is_exported(const Function *function)
{
    return !tn_symbol_is_private(function->unit, function->op) ||
           tn_op_attr_named(function->unit, function->op, C_INTERFACE_ATTR);
}

bool tn_function_is_internal(const Function *function)
{
    const Attr *linkage = tn_op_attr_named(function->unit, function->op, LINKAGE_ATTR);
    bool is_local = attr_is(linkage, ATTR_OPAQUE) &&
                    (strstr(linkage->text.at, "internal") || strstr(linkage->text.at, "private"));
    return !tn_function_is_exported(function) && is_local;
}

uint32_t tn_argument_place(const Function *code, ValueId value)
{
    const Value *node = value_at(code->body, value);
    bool is_argument =
        node->is_argument && node->owner == op_entry_block(code->unit, code->op, 0).index;
    return is_argument ? node->place : NO_NODE;
}
