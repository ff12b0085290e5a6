/* rigid.c: passes add flags and promoted values to the lists that ops pass on. A user's op whose
 * lists could not take them is rigid, and passes then treat its edges as unknown. */
#include "opdef/reader.h"

/* A rule may tie the entry's operands to the results, if an edge does so too. */
static bool is_tied_by_flow(const OpDef *def, const Call *rule)
{
    return def->entry & FLOW_TO_EXIT && !rule->hook &&
           (ref_equal(rule->args.at[0], def->entry_operands) ||
            rule->args.at[0].kind == REF_RESULT);
}

static bool can_grow(const OpDef *def, Ref group)
{
    if (!ref_exists(group) || def->traits & TRAIT_EQUAL_GROUPS)
        return false;
    const GroupDef *list = def_group(def, group);
    return list->arity == ARITY_MANY &&
           (!list->allowed.spelling.size || list->allowed.sorts == UINT32_MAX) &&
           (!list->rule.args.count || is_tied_by_flow(def, &list->rule));
}

static bool results_can_grow(const OpDef *def)
{
    return def->results.count == 1 && can_grow(def, (Ref){.kind = REF_RESULT});
}

/* Where an edge from the entry meets another, they grow together. */
static bool flow_can_grow(const OpDef *def)
{
    bool meets = def->entry & FLOW_TO_EXIT;
    VEC_EACH(const RegionDef, region, def->regions)
        meets |= (region->next & def->entry) != 0;
    return results_can_grow(def) &&
           (can_grow(def, def->entry_operands) || (!meets && !ref_exists(def->entry_operands)));
}

static bool successors_can_grow(const OpDef *def)
{
    for (uint32_t i = 0; i < def->successors.count; i++) {
        if (!can_grow(def, def->successors.at[i].operands))
            return false;
        for (uint32_t k = 0; k < i; k++)
            if (ref_equal(def->successors.at[i].operands, def->successors.at[k].operands))
                return false;
    }
    return true;
}

bool tn_def_is_rigid(const OpDef *def)
{
    if (def->entry)
        return def->uncarried.is_given || !flow_can_grow(def);
    if (def->successors.count)
        return !successors_can_grow(def);
    if (def->traits & TRAIT_TERMINATOR)
        return !can_grow(def, ref_exists(def->yields) ? def->yields : def->returns);
    return ref_exists(def->callee) && !results_can_grow(def);
}
