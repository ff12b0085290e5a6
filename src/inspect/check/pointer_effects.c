/* pointer_effects.c: reads what definitions say of a dialect's pointers. The built-in ops that
 * allocate or free such a value count references or own handles, and are not followed. */
#include "inspect/check/pointers.h"
#include "ir/hook.h"
#include "ir/verify.h"

bool tn_def_allocates_or_frees(const OpDef *def)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (allocates_or_frees(effect))
            return true;
    return false;
}

bool tn_is_pointer_slot(const Unit *u, OpId op, uint32_t result)
{
    const Effect *effect = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(result));
    const Type *type = op_result_type(u, op, result);
    return effect && !type_is_buffer(type) && type_is_pointer(type) &&
           tn_resource_lies_within(tn_resource_for(u, op, effect->resource, type),
                                   stack_resource(u->ctx));
}

static bool fits_call(const Unit *u, OpId op, const OpDef *def)
{
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    bool fits =
        arguments.count == def->operands.count && op_result_count(u, op) == def->results.count;
    for (uint32_t i = 0; fits && i < arguments.count; i++)
        fits = tn_type_in_class(op_operand_type(u, op, arguments.first + i),
                                &def->operands.at[i].allowed);
    for (uint32_t i = 0; fits && i < def->results.count; i++)
        fits = tn_type_in_class(op_result_type(u, op, i), &def->results.at[i].allowed);
    return fits;
}

const OpDef *tn_called_def(Checker *checker, const Unit *u, OpId op)
{
    uint32_t callee = tn_callee(&checker->calls, u, op);
    const Function *function = callee == NO_NODE ? NULL : &checker->calls.functions.at[callee];
    if (!function || !function->unit || function->body)
        return NULL;
    const Attr *name = tn_symbol_name(function->unit, function->op);
    const OpDef *def = tn_external_def(function->unit, function->op);
    if (!def && name)
        def = tn_text_map_get(&context_registry(u->ctx)->library, name->text);
    return def && fits_call(u, op, def) ? def : NULL;
}

static bool is_plain_step(Checker *checker, const Unit *u, OpId op)
{
    return !op_region_count(u, op) && !op_may_end_block(u, op) && !tn_op_is_task(u, op) &&
           tn_function_at(&checker->calls, (OpRef){u->parent, u->owner}) != NO_NODE;
}

/* The call's operand or result that a part of its function's definition stands for. */
static Port port_of_call(const Unit *u, OpId op, Ref part)
{
    uint32_t first = tn_op_group(u, op, op_def(u, op)->arguments).first;
    return (Port){part.kind, part.index + (part.kind == REF_OPERAND ? first : 0)};
}

static const Effect *effect_at(Checker *checker, const Unit *u, OpId op, Port port)
{
    EffectKind kind = port.kind == REF_RESULT ? EFFECT_ALLOCATE : EFFECT_FREE;
    if (!ref_exists(op_def(u, op)->callee))
        return op_def(u, op)->is_users ? tn_effect_on(u, op, kind, port) : NULL;
    const OpDef *def = tn_called_def(checker, u, op);
    for (uint32_t i = 0; def && i < def->effects.count; i++) {
        const Effect *effect = &def->effects.at[i];
        Port at = port_of_call(u, op, effect->target);
        if (effect->kind == kind && !effect->if_buffer && at.kind == port.kind &&
            at.index == port.index)
            return effect;
    }
    return NULL;
}

Allocator tn_pointer_allocator(Checker *checker, const Unit *u, OpId op, Port port)
{
    const Type *type = value_type(u, op_value(u, op, (Ref){.kind = port.kind}, port.index));
    const Effect *effect = is_dialect_pointer(type) ? effect_at(checker, u, op, port) : NULL;
    if (!effect || !is_plain_step(checker, u, op))
        return (Allocator){0};
    const Resource *resource = tn_resource_for(u, op, effect->resource, type);
    if (tn_resource_lies_within(resource, stack_resource(u->ctx)))
        return (Allocator){0};
    Text key = resource->instance_key;
    return (Allocator){resource, .instance = key.size ? tn_op_attr_named(u, op, key.at) : NULL};
}

bool tn_is_followed_call(Checker *checker, const Unit *u, OpId op)
{
    const OpDef *def = tn_called_def(checker, u, op);
    if (!def || !tn_def_allocates_or_frees(def))
        return false;
    VEC_EACH(const Effect, effect, def->effects) {
        if (!allocates_or_frees(effect))
            continue;
        Port port = port_of_call(u, op, effect->target);
        if (port.kind != (effect->kind == EFFECT_FREE ? REF_OPERAND : REF_RESULT) ||
            !tn_pointer_allocator(checker, u, op, port).resource)
            return false;
    }
    return true;
}

ValueId tn_reallocated(Checker *checker, const Unit *u, OpId op, const Reallocation **how)
{
    const OpDef *called = tn_called_def(checker, u, op);
    *how = &(called ? called : op_def(u, op))->reallocation;
    if (!ref_exists((*how)->cell))
        return (ValueId){0};
    return called ? op_operand(u, op, port_of_call(u, op, (*how)->cell).index)
                  : tn_op_group_value(u, op, (*how)->cell);
}

/* A narrower number may have lost part of an address. */
static bool can_hold_address(const Type *type)
{
    return is_dialect_pointer(type) || type->kind == TYPE_INDEX ||
           (type->kind == TYPE_INTEGER && type->number >= 64);
}

ValueId tn_same_address(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    uint32_t place = value_at(u, value)->place;
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    if (!alias || (alias->kind != ALIAS_VIEW && alias->kind != ALIAS_ADDRESS) ||
        !can_hold_address(value_type(u, value)) ||
        (alias->shifts && (!alias->shift_test.hook || call_holds(u, op, &alias->shift_test))))
        return (ValueId){0};
    return tn_alias_source(u, op, alias, place);
}

OpId tn_null_behind(const Unit *u, ValueId value)
{
    for (uint32_t views = 0; EXISTS(value) && views < MOST_VIEWS; views++) {
        OpId op = value_defining_op(u, value);
        if (EXISTS(op) && (op_has_trait(u, op, TRAIT_NULL) || tn_value_number(u, value) == 0))
            return op;
        value = tn_same_address(u, value);
    }
    return (OpId){0};
}

/* A built-in op may take a number out of an aggregate, and that may be an address. A user's op must
 * say so. */
bool tn_ignores_pointer(const Unit *u, OpId op, uint32_t operand)
{
    const OpDef *def = op_def(u, op);
    if (!def_does_nothing(def) || def->exposes.is_given || op_may_end_block(u, op))
        return false;
    if (def->traits & TRAIT_SPECULATABLE && op_result_count(u, op) && !op_is_used(u, op))
        return true;
    return def->is_users && !def->aliases.count && !op_gives(u, op, type_is_pointer) &&
           type_is_pointer(op_operand_type(u, op, operand));
}

/* The verdict names the functions without a body that are taken to keep nothing. */
bool tn_is_lent(const PointerModule *all, const Unit *u, OpId call, uint32_t operand)
{
    uint32_t callee = tn_callee(&all->checker->calls, u, call);
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    if (callee == NO_NODE || !span_holds(arguments, operand))
        return false;
    const Function *function = &all->checker->calls.functions.at[callee];
    uint32_t place = operand - arguments.first;
    if (function->body || !function->unit)
        return place < all->borrows[callee].count && all->borrows[callee].at[place];
    const OpDef *def = tn_called_def(all->checker, u, call);
    def = def ? def : tn_external_def(function->unit, function->op);
    for (uint32_t i = 0; def && i < def->effects.count; i++)
        if (def->effects.at[i].kind == EFFECT_FREE && def->effects.at[i].target.index == place)
            return false;
    for (uint32_t i = 0; def && i < def->aliases.count; i++)
        if (def->aliases.at[i].source.index == place || def->aliases.at[i].kind == ALIAS_CHOICE)
            return false;
    return true;
}
