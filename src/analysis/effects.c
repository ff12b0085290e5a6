/* effects.c: reads effects and aliases off op definitions. */
#include "analysis/effects.h"

#include "analysis/allocator.h"
#include "ir/hook.h"

bool tn_op_is_declared(const OpDef *def)
{
    return def->traits & TRAIT_EFFECTS_KNOWN || ref_exists(def->callee) || def->aliases.count ||
           def->timing.after.count || ref_exists(def->yields) || ref_exists(def->returns);
}

/* A condition holds if its attribute is present, and is not zero or false. */
bool tn_effect_applies(const Unit *u, OpId op, const Effect *effect)
{
    if (!ref_exists(effect->condition))
        return true;
    const Attr *attr = op_attr(u, op, effect->condition.index);
    return attr && (attr->kind != ATTR_INTEGER || (uint64_t)attr->number > effect->threshold);
}

bool tn_op_has_effect_anywhere(const Unit *u, OpId op)
{
    VEC_EACH(const Effect, effect, op_def(u, op)->effects)
        if (!ref_exists(effect->target) && tn_effect_applies(u, op, effect))
            return true;
    return false;
}

/* An operand that has no argument in the op's first region counts as used. */
static bool body_uses(const Unit *u, OpId op, uint32_t operand)
{
    BlockId entry = op_region_count(u, op) ? op_entry_block(u, op, 0) : (BlockId){0};
    const Unit *body = op_body(u, op);
    return !EXISTS(entry) || operand >= block_argument_count(body, entry) ||
           value_is_used(body, block_argument(body, entry, operand));
}

const Effect *tn_effect_on(const Unit *u, OpId op, EffectKind kind, Port port)
{
    VEC_EACH(const Effect, effect, op_def(u, op)->effects) {
        if (effect->kind == kind && !effect->family && group_holds(u, op, effect->target, port) &&
            tn_effect_applies(u, op, effect) && (!effect->if_used || body_uses(u, op, port.index)))
            return effect;
    }
    return NULL;
}

static void add_on_value(Arena *arena, OpRef self, Instance instance, const Type *type,
                         Instances *found)
{
    instance.resource = tn_resource_for(self.unit, self.op, instance.resource, type);
    VEC_PUSH(arena, *found, instance);
}

static void add_on_arguments(Arena *arena, const Unit *u, OpId op, Instance instance,
                             Instances *found)
{
    const Effect *effect = instance.effect;
    const Unit *body = op_body(u, op);
    uint32_t first = effect->target.index;
    bool repeats = tn_def_arity(op_def(u, op), effect->target) == ARITY_MANY;
    for (uint32_t region = first; region < (repeats ? op_region_count(u, op) : first + 1);
         region++) {
        BlockId entry = op_entry_block(u, op, region);
        for (uint32_t i = 0; EXISTS(entry) && i < block_argument_count(body, entry); i++) {
            instance.value = block_argument(body, entry, i);
            if (!effect->argument || effect->argument == i + 1)
                add_on_value(arena, (OpRef){u, op}, instance, value_type(body, instance.value),
                             found);
        }
    }
}

static const Attr *parameters_of(const Unit *u, OpId op, Ref parameters)
{
    if (parameters.kind == REF_ATTR)
        return op_attr(u, op, parameters.index);
    return ref_exists(parameters) ? tn_string_attr(u->ctx, parameters.name) : NULL;
}

static void add_instances(Arena *arena, const Unit *u, OpId op, const Effect *effect,
                          Instances *found)
{
    Ref target = effect->target;
    Instance instance = {effect, .resource = effect->resource,
                         .parameters = parameters_of(u, op, effect->parameters)};
    if (target.kind == REF_ATTR && !(instance.symbol = op_attr(u, op, target.index)))
        return;
    if (target.kind == REF_ATTR || target.kind == REF_NONE)
        add_on_value(arena, (OpRef){u, op}, instance, NULL, found);
    if (target.kind == REF_REGION)
        add_on_arguments(arena, u, op, instance, found);
    Span span = tn_op_group(u, op, target);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        instance.value = op_value(u, op, target, i);
        instance.place = i;
        if ((!effect->if_used || body_uses(u, op, i)) &&
            (!effect->if_buffer || type_is_buffer(value_type(u, instance.value))))
            add_on_value(arena, (OpRef){u, op}, instance, value_type(u, instance.value), found);
    }
}

void tn_op_effects(Arena *arena, const Unit *u, OpId op, Instances *found)
{
    VEC_EACH(const Effect, effect, op_def(u, op)->effects)
        if (tn_effect_applies(u, op, effect))
            add_instances(arena, u, op, effect, found);
}

bool tn_resources_overlap(const Resource *a, const Resource *b)
{
    return tn_resource_lies_within(a, b) || tn_resource_lies_within(b, a);
}

bool tn_resource_is_swept(const Registry *registry, const Resource *resource)
{
    for (uint32_t i = 0; resource && i < registry->swept.count; i++)
        if (tn_resources_overlap(resource, registry->swept.at[i]))
            return true;
    return false;
}

const Alias *tn_alias_of_result(const Unit *u, OpId op, uint32_t result)
{
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases)
        if (group_holds(u, op, alias->result, result_port(result)))
            return alias;
    return NULL;
}

ValueId tn_alias_source(const Unit *u, OpId op, const Alias *alias, uint32_t result)
{
    Span sources = tn_op_group(u, op, alias->source);
    uint32_t place = sources.count == 1 ? 0 : result - tn_op_group(u, op, alias->result).first;
    return place < sources.count ? op_operand(u, op, sources.first + place) : (ValueId){0};
}

bool tn_op_captures(const Unit *u, OpId op, uint32_t operand)
{
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases)
        if (alias->kind == ALIAS_CAPTURE &&
            group_holds(u, op, alias->source, operand_port(operand)))
            return true;
    return false;
}

bool tn_op_exposes(const Unit *u, OpId op, uint32_t operand)
{
    const OpDef *def = op_def(u, op);
    return clause_holds(u, op, &def->exposes) &&
           group_holds(u, op, def->exposed, operand_port(operand));
}

bool tn_op_exposes_new_buffers(const Unit *u, OpId op)
{
    return EXISTS(op) && clause_holds(u, op, &op_def(u, op)->exposes);
}

bool tn_op_may_fork(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return def->successors.count > 1 && !ref_exists(def->successors.at[0].operands) &&
           !tn_op_is_declared(def);
}
