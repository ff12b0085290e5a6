/* features.c: sums up a finished definition in a few bits, so that a pass can tell at once whether
 * an op, or a whole function, holds anything for it. */
#include "opdef/opdef.h"

static bool makes_slots(const OpDef *def, const Resource *stack)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_ALLOCATE && effect->resource &&
            tn_resource_lies_within(effect->resource, stack))
            return true;
    return false;
}

static bool applies_map(const OpDef *def)
{
    VEC_EACH(const AttrDef, attr, def->attrs)
        if (attr->form == FORM_MAP || attr->form == FORM_SET)
            return true;
    return false;
}

static bool takes_address(const OpDef *def)
{
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->kind == ALIAS_ADDRESS)
            return true;
    return false;
}

static bool changes(const OpDef *def)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_WRITE || effect->kind == EFFECT_FREE)
            return true;
    return false;
}

static bool has_timing(const OpDef *def)
{
    return def_has_region(def, REGION_LATER) || def_may_synchronize(def) ||
           ref_exists(def->timing.token) || ref_exists(def->timing.group);
}

uint32_t tn_def_features(const OpDef *def, const Resource *stack)
{
    return (tn_def_effect(def, EFFECT_ALLOCATE) ? FEATURE_ALLOCATES : 0) |
           (makes_slots(def, stack) ? FEATURE_MAKES_SLOT : 0) |
           (tn_def_effect(def, EFFECT_FREE) ? FEATURE_FREES : 0) |
           (def->freed_by.size ? FEATURE_ASKS_FOR_FREE : 0) |
           (ref_exists(def->callee) ? FEATURE_CALLS : 0) |
           (def->regions.count ? FEATURE_HAS_REGIONS : 0) |
           (def->kernel.subscripts.hook ? FEATURE_IS_KERNEL : 0) |
           (applies_map(def) ? FEATURE_APPLIES_MAP : 0) |
           (takes_address(def) ? FEATURE_TAKES_ADDRESS : 0) |
           (has_timing(def) ? FEATURE_HAS_TIMING : 0) |
           (def->may_restore_stack.is_given ? FEATURE_MAY_RESTORE_STACK : 0) |
           (def_has_region(def, REGION_FIXED) ? FEATURE_FIXES_REGION : 0) |
           (changes(def) ? FEATURE_CHANGES : 0);
}
