/* effects.c: reads effects and aliases off op definitions. */
#include "analysis/effects.h"

bool tn_op_is_declared(const OpDef *def)
{
    return def->traits & TRAIT_EFFECTS_KNOWN || ref_exists(def->callee) || def->aliases.count ||
           def->timing.after.count || ref_exists(def->yields) || ref_exists(def->returns);
}

/* A condition holds if its attribute is present, and is not zero or false. */
static bool applies(const Unit *u, OpId op, const Effect *effect)
{
    if (!ref_exists(effect->condition))
        return true;
    const Attr *attr = op_attr(u, op, effect->condition.index);
    return attr && (attr->kind != ATTR_INTEGER || attr->number);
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
            applies(u, op, effect) && (!effect->if_used || body_uses(u, op, port.index)))
            return effect;
    }
    return NULL;
}

static void add_instances(Arena *arena, const Unit *u, OpId op, const Effect *effect,
                          Instances *found)
{
    Ref target = effect->target;
    Instance instance = {effect, .resource = effect->resource};
    if (target.kind == REF_ATTR && !(instance.symbol = op_attr(u, op, target.index)))
        return;
    if (target.kind == REF_ATTR || target.kind == REF_NONE)
        VEC_PUSH(arena, *found, instance);
    Span span = tn_op_group(u, op, target);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        instance.value = op_value(u, op, target, i);
        instance.place = i;
        if ((!effect->if_used || body_uses(u, op, i)) &&
            (!effect->if_buffer || type_is_buffer(value_type(u, instance.value))))
            VEC_PUSH(arena, *found, instance);
    }
}

void tn_op_effects(Arena *arena, const Unit *u, OpId op, Instances *found)
{
    VEC_EACH(const Effect, effect, op_def(u, op)->effects)
        if (applies(u, op, effect))
            add_instances(arena, u, op, effect, found);
}

static bool lies_within(const Resource *inner, const Resource *outer)
{
    if (!outer)
        return !inner || !inner->apart;
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

bool tn_resources_overlap(const Resource *a, const Resource *b)
{
    return lies_within(a, b) || lies_within(b, a);
}

const Effect *tn_def_effect(const OpDef *def, EffectKind kind)
{
    VEC_EACH(const Effect, effect, def->effects) {
        if (effect->kind == kind && !effect->family &&
            (effect->target.kind == REF_OPERAND || effect->target.kind == REF_RESULT))
            return effect;
    }
    return NULL;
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
