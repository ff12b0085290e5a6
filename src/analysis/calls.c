/* calls.c: builds the call graph in one sweep over the module's ops. */
#include "analysis/calls.h"

#include "analysis/references.h"
#include "ir/hook.h"

typedef struct {
    CallGraph *calls;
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
}

static void sweep_unit(Sweep *sweep, const Unit *u)
{
    unit_prefetch(u);
    uint32_t caller = tn_function_at(sweep->calls, (OpRef){u->parent, u->owner});
    FOR_EACH_OP_IN_UNIT(op, u) {
        const OpShape *shape = op_shape(u, op);
        const Ref *callee = &shape->def->callee;
        bool is_call = ref_exists(*callee) && caller != NO_NODE;
        if (is_call)
            note_call(sweep, caller, u, op);
        for (uint32_t i = 0; shape->attrs && i < shape->def->attrs.count; i++)
            if (!(is_call && callee->kind == REF_ATTR && callee->index == i))
                take_addresses(sweep, (OpRef){u, op}, shape->attrs[i]);
        if (shape->extra) {
            take_addresses(sweep, (OpRef){u, op}, shape->extra->discardable);
            take_addresses(sweep, (OpRef){u, op}, shape->extra->properties);
        }
    }
}

/* A module's own attributes are looked up inside it. */
static void sweep_module_attrs(Sweep *sweep, const Unit *u)
{
    OpId inside = unit_next_op(u, (OpId){0});
    if (!EXISTS(inside) || !op_has_trait(u->parent, u->owner, TRAIT_SYMBOL_TABLE))
        return;
    take_addresses(sweep, (OpRef){u, inside}, op_extra(u->parent, u->owner)->discardable);
}

void tn_call_graph_build(CallGraph *calls, Arena *arena, const Module *module)
{
    *calls = (CallGraph){.arena = arena, .symbols.arena = arena};
    Sweep sweep = {calls, .references = {.ctx = module->top->ctx, .arena = arena}};
    find_functions(calls, module);
    VEC_EACH(Unit *const, unit, module->units) {
        if (EXISTS((*unit)->owner)) {
            sweep_unit(&sweep, *unit);
            sweep_module_attrs(&sweep, *unit);
        }
    }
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
