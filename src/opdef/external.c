/* external.c: a caller learns what a function does to its arguments and to the rest of memory, but
 * not to its results. So what a `function` says of a result, or leaves unsaid, is restated here. */
#include "opdef/reader.h"

static void check_groups(Reader *r, GroupDefs groups)
{
    VEC_EACH(const GroupDef, group, groups)
        if (group->arity != ARITY_ONE)
            tn_read_error(r, r->op_at, "a function's operands and results take no '?' or '*'");
}

static const Alias *view_of(const OpDef *def, Ref result)
{
    VEC_EACH(const Alias, alias, def->aliases)
        if (ref_equal(alias->result, result))
            return alias;
    return NULL;
}

static bool is_allocated(const OpDef *def, Ref result)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_ALLOCATE && ref_equal(effect->target, result))
            return true;
    return false;
}

/* An effect on a view is on its source. Only one on new memory is no concern of the caller's. */
static void move_off_result(const OpDef *def, Effect *effect)
{
    bool is_state = effect->resource && effect->resource->apart;
    const Alias *view = view_of(def, effect->target);
    if (effect->kind == EFFECT_ALLOCATE || (!is_state && is_allocated(def, effect->target)))
        return;
    effect->target = view ? view->source : (Ref){0};
    effect->whole = false;
    if (!view && !is_state)
        effect->resource = NULL;
}

static bool may_refer_to_memory(const GroupDef *group)
{
    const TypeClass *class = &group->allowed;
    uint32_t sorts = class->spelling.size ? class->sorts | class->containers : UINT32_MAX;
    return sorts & (SORT_MEMREF | SORT_UNRANKED_MEMREF | SORT_DIALECT);
}

static bool has_unexplained_result(const OpDef *def)
{
    for (Ref result = {.kind = REF_RESULT}; result.index < def->results.count; result.index++)
        if (may_refer_to_memory(def_group(def, result)) && !view_of(def, result) &&
            !is_allocated(def, result))
            return true;
    return false;
}

/* A choice that names no result says that any of them may be the operand. */
static void offer_operands(Reader *r)
{
    OpDef *def = r->op;
    for (Ref operand = {.kind = REF_OPERAND}; operand.index < def->operands.count; operand.index++)
        if (may_refer_to_memory(def_group(def, operand)))
            VEC_PUSH(r->arena, def->aliases,
                     (Alias){ALIAS_CHOICE, .source = operand, .other = operand});
}

void tn_settle_external(Reader *r)
{
    OpDef *def = r->op;
    check_groups(r, def->operands);
    check_groups(r, def->results);
    if (!r->is_built_in &&
        def->traits & ~(uint32_t)(TRAIT_DEFINED | TRAIT_EFFECTS_KNOWN | TRAIT_SPECULATABLE))
        tn_read_error(r, r->op_at,
                      "a function can be only 'pure', 'effect-free' or 'speculatable'");
    VEC_EACH(Effect, effect, def->effects)
        if (effect->target.kind == REF_RESULT)
            move_off_result(def, effect);
    if (has_unexplained_result(def))
        offer_operands(r);
}
