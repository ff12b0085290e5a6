/* opaque.c: finds the ops and functions that may synchronize with unseen code, in O(ops). */
#include "analysis/opaque.h"

#include "analysis/effects.h"
#include "analysis/waits.h"
#include "ir/team.h"

/* A raw pointer may have come from the code that kept the buffer. */
static bool reaches_beyond_buffers(const Unit *u, OpId op, const Effect *effect)
{
    if (!ref_exists(effect->target) || effect->family)
        return effect->kind != EFFECT_ALLOCATE;
    Span span = effect->target.kind == REF_OPERAND ? tn_op_group(u, op, effect->target) : (Span){0};
    for (uint32_t i = span.first; i < span.first + span.count; i++)
        if (op_operand_type(u, op, i)->kind >= TYPE_WRAPPER)
            return true;
    return false;
}

static bool synchronizes_itself(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    VEC_EACH(const Effect, effect, def->effects)
        if (reaches_beyond_buffers(u, op, effect) && tn_effect_applies(u, op, effect))
            return true;
    if (def->is_simple)
        return false;
    bool is_known = def->traits & TRAIT_EFFECTS_KNOWN || ref_exists(def->callee) ||
                    ref_exists(def->yields) || ref_exists(def->returns);
    return !is_known || tn_op_has_timing(u, op) || op_extra(u, op)->body;
}

bool tn_op_may_synchronize(Synchronization known, const Unit *u, OpId op)
{
    if (def_does_nothing(op_def(u, op)))
        return false;
    if (synchronizes_itself(u, op))
        return true;
    if (!ref_exists(op_def(u, op)->callee))
        return false;
    uint32_t callee = tn_callee(known.calls, u, op);
    return callee == NO_NODE || known.by_function[callee];
}

static bool declaration_synchronizes(const Function *function)
{
    const OpDef *def = function->unit ? tn_external_def(function->unit, function->op) : NULL;
    if (!def || !(def->traits & TRAIT_EFFECTS_KNOWN) || !def->is_simple)
        return true;
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind != EFFECT_ALLOCATE && (!ref_exists(effect->target) || effect->family))
            return true;
    return false;
}

/* A buffer that is loaded from memory may have been put there by the code that kept it. */
static bool loads_a_buffer(const Unit *u, OpId op)
{
    ValueId loaded = tn_op_group_value(u, op, op_def(u, op)->load.value);
    return EXISTS(loaded) && type_is_buffer(value_type(u, loaded));
}

static bool body_synchronizes(const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u)
        if (!def_does_nothing(op_def(u, op)) &&
            (synchronizes_itself(u, op) || loads_a_buffer(u, op)))
            return true;
    return false;
}

static bool is_called(const CallGraph *calls, uint32_t function)
{
    return calls->functions.at[function].address_taken ||
           list_of(&calls->graph.predecessors, function).count;
}

/* By function, without what its callees do. */
static bool *find_synchronizing_alone(Arena *arena, const CallGraph *calls)
{
    uint32_t count = calls->graph.successors.node_count;
    Unit **bodies = ARENA_ARRAY(arena, Unit *, calls->functions.count);
    for (uint32_t i = 0; i < count; i++)
        bodies[i] = is_called(calls, i) ? calls->functions.at[i].body : NULL;
    bool *alone =
        tn_test_units(arena, calls->module, bodies, calls->functions.count, body_synchronizes);
    for (uint32_t i = 0; i < count; i++) {
        const Function *function = &calls->functions.at[i];
        if (is_called(calls, i))
            alone[i] |= function->body ? function->is_replaceable || function->calls_unknown
                                       : declaration_synchronizes(function);
    }
    ARENA_DROP(arena, bodies, calls->functions.count);
    return alone;
}

/* The functions of a cycle all reach one another, so they share one answer. */
const bool *tn_find_synchronizing(Arena *arena, CallGraph *calls)
{
    bool *by_function = find_synchronizing_alone(arena, calls);
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList members = list_of(&calls->components, i);
        bool found = false;
        LIST_EACH(function, members) {
            found |= by_function[function];
            LIST_EACH(callee, list_of(&calls->graph.successors, function))
                found |= by_function[callee] && is_called(calls, function);
        }
        LIST_EACH(function, members)
            by_function[function] = found;
    }
    return by_function;
}

bool tn_regions_may_outlast(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return !def->entry && !(def->traits & (TRAIT_RECURSIVE | TRAIT_LOOP));
}

const Attr *tn_argument_attr(const Unit *u, OpId op, uint32_t argument, Text name)
{
    const Attr *list = tn_op_attr_named(u, op, "arg_attrs");
    bool has_own = attr_is(list, ATTR_ARRAY) && argument < list->item_count &&
                   attr_is(list->items[argument], ATTR_DICT);
    return has_own ? tn_dict_get(list->items[argument], name) : NULL;
}

bool tn_promises_no_capture(CallGraph *calls, const Unit *u, OpId call, uint32_t argument)
{
    uint32_t callee = tn_callee(calls, u, call);
    const Function *function = callee == NO_NODE ? NULL : &calls->functions.at[callee];
    Text name = text_of("llvm.nocapture");
    return tn_argument_attr(u, call, argument, name) ||
           (function && function->unit &&
            tn_argument_attr(function->unit, function->op, argument, name));
}
