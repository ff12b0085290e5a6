/* external.c: the convention of a function that has no body, but that a definition file describes.
 * The verifier has matched the definition's parts with the function's type. */
#include "pass/dealloc/convention.h"

static void claim(Conventions *all, ResultSummary *result, ClaimKind kind, uint32_t other)
{
    VEC_PUSH(all->arena, result->claims, (Claim){kind, other, ALWAYS, 0});
}

static void follow_effect(Conventions *all, Convention *convention, const Function *function,
                          const Effect *effect)
{
    Ref target = effect->target;
    for (uint32_t i = 0; effect->kind == EFFECT_FREE && i < convention->argument_count; i++)
        if (!ref_exists(target) || (target.kind == REF_OPERAND && target.index == i))
            convention->arguments[i].released = convention->arguments[i].ended = true;
    if (effect->kind != EFFECT_ALLOCATE || target.kind != REF_RESULT)
        return;
    const Type *type = function_result(function->type, target.index);
    ResultSummary *result = &convention->results[target.index];
    if (type_is_memref(type))
        result->allocators = tn_allocator_of(
            all, tn_allocator_for(function->unit, (OpId){0}, effect->resource, type));
    result->outside = !result->allocators;
    if (result->allocators)
        claim(all, result, CLAIM_OWNED, 0);
}

static void follow_alias(Conventions *all, Convention *convention, const Type *type,
                         const Alias *alias)
{
    uint32_t source = alias->source.index;
    if (alias->kind == ALIAS_VIEW && type_is_memref(function_input(type, source)) &&
        type_is_memref(function_result(type, alias->result.index))) {
        claim(all, &convention->results[alias->result.index], CLAIM_ARGUMENT, source);
        convention->results[alias->result.index].is_view = alias->placement != PLACED_SAME;
        convention->has_shifts |= alias->shifts;
    } else {
        convention->arguments[source].captured = true;
    }
}

/* A buffer of unknown origin is nobody's to free, and may be any argument. */
static void follow_silence(Convention *convention, const Type *type)
{
    bool is_unknown = false;
    for (uint32_t i = 0; i < convention->result_count; i++) {
        ResultSummary *result = &convention->results[i];
        if (type_is_buffer(function_result(type, i)) && !result->claims.count && !result->outside)
            is_unknown = result->outside = true;
    }
    for (uint32_t i = 0; i < convention->argument_count; i++)
        convention->arguments[i].captured |= is_unknown;
}

void tn_convention_declare(Conventions *all, uint32_t function)
{
    const Function *code = &all->calls.functions.at[function];
    const OpDef *def = code->unit ? tn_external_def(code->unit, code->op) : NULL;
    if (!def || code->type->kind != TYPE_FUNCTION)
        return;
    Convention *convention = &all->by_function[function];
    convention->is_declared = true;
    convention->keeps_abi = convention->is_unseen = false;
    VEC_EACH(const Effect, effect, def->effects)
        follow_effect(all, convention, code, effect);
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->kind != ALIAS_CHOICE) /* which only restates a silence */
            follow_alias(all, convention, code->type, alias);
    if (def->exposes.is_given)
        convention->arguments[def->exposed.index].exposed = true;
    follow_silence(convention, code->type);
}
