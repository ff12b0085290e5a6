/* opdef.c: questions about a definition. */
#include "opdef/opdef.h"

#define FIND_NAMED(parts, wanted)                     \
    for (uint32_t i = 0; i < (parts).count; i++) {    \
        if (text_equal((parts).at[i].name, (wanted))) \
            return (int)i;                            \
    }

int tn_def_find(const OpDef *def, RefKind kind, Text name)
{
    if (kind == REF_OPERAND)
        FIND_NAMED(def->operands, name)
    if (kind == REF_RESULT)
        FIND_NAMED(def->results, name)
    if (kind == REF_ATTR)
        FIND_NAMED(def->attrs, name)
    if (kind == REF_REGION)
        FIND_NAMED(def->regions, name)
    if (kind == REF_SUCCESSOR)
        FIND_NAMED(def->successors, name)
    return -1;
}

Text tn_def_data(const OpDef *def, const char *key)
{
    VEC_EACH(const Datum, datum, def->data)
        if (text_is(datum->key, key))
            return datum->value;
    return (Text){"", 0};
}

Arity tn_def_arity(const OpDef *def, Ref part)
{
    switch (part.kind) {
    case REF_OPERAND:
        return def->operands.at[part.index].arity;
    case REF_RESULT:
        return def->results.at[part.index].arity;
    case REF_ATTR:
        return def->attrs.at[part.index].optional ? ARITY_OPTIONAL : ARITY_ONE;
    case REF_REGION:
        return def->regions.at[part.index].arity;
    case REF_SUCCESSOR:
        return def->successors.at[part.index].arity;
    default:
        return ARITY_MANY;
    }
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

bool tn_resource_lies_within(const Resource *inner, const Resource *outer)
{
    if (!outer)
        return !inner || !inner->apart;
    while (inner && inner != outer)
        inner = inner->parent;
    return inner;
}

int tn_def_sizes_group(const OpDef *def)
{
    for (uint32_t i = 0; i < def->operands.count; i++) {
        const GroupDef *group = &def->operands.at[i];
        if (group->arity == ARITY_MANY && (group->is_index || group->allowed.sorts == SORT_INDEX))
            return (int)i;
    }
    return -1;
}
