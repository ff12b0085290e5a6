/* shrinking.c: finds the lists that an op only passes on, from which a pass may take dead values.
 */
#include "opdef/reader.h"

/* Whether the definition gives the group a meaning besides being passed on. */
static bool is_spoken_of(const OpDef *def, Ref group)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (ref_equal(effect->target, group))
            return true;
    VEC_EACH(const Alias, alias, def->aliases)
        if (ref_equal(alias->source, group) || ref_equal(alias->result, group))
            return true;
    for (uint32_t i = 0; i < def->operands.count; i++) {
        if (ref_equal(def->entry_operands, (Ref){.kind = REF_OPERAND, .index = i}))
            continue;
        VEC_EACH(const Ref, argument, def->operands.at[i].rule.args)
            if (ref_equal(*argument, group))
                return true;
    }
    return false;
}

static bool can_shrink(const OpDef *def, Ref operands)
{
    return operands.kind == REF_OPERAND && def->operands.at[operands.index].arity == ARITY_MANY &&
           !is_spoken_of(def, operands) &&
           (def->variable_operands == 1 || ref_exists(def->operand_segments));
}

static bool flow_can_shrink(const OpDef *def)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->target.kind == REF_REGION)
            return false;
    if (ref_exists(def->entry_operands) && !can_shrink(def, def->entry_operands))
        return false;
    return !def->results.count ||
           (def->results.count == 1 && def->results.at[0].arity == ARITY_MANY &&
            !ref_exists(def->result_segments) && !is_spoken_of(def, (Ref){.kind = REF_RESULT}));
}

static bool successors_can_shrink(const OpDef *def)
{
    for (uint32_t i = 0; i < def->successors.count; i++) {
        if (!can_shrink(def, def->successors.at[i].operands))
            return false;
        for (uint32_t k = 0; k < i; k++)
            if (ref_equal(def->successors.at[i].operands, def->successors.at[k].operands))
                return false;
    }
    return true;
}

Shrinkable tn_def_shrinkable(const OpDef *def)
{
    if (def->is_rigid)
        return (Shrinkable){0};
    return (Shrinkable){def->entry && flow_can_shrink(def), can_shrink(def, def->yields),
                        successors_can_shrink(def)};
}
