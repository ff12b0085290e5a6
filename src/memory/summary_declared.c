/* summary_declared.c: the summary of a function that has no body, but that a definition file
 * describes. The verifier has matched the definition's parts with a builtin function type. Of any
 * other type nothing is known, but that it has no buffer. */
#include "memory/uses.h"

typedef struct {
    Program *program;
    Summary *summary;
    const Function *code;
} Declaration;

static bool is_memref_at(const Declaration *d, Ref part)
{
    const Type *type = d->code->type;
    return type->kind == TYPE_FUNCTION &&
           type_is_memref(part.kind == REF_RESULT ? function_result(type, part.index)
                                                  : function_input(type, part.index));
}

static void claim(const Declaration *d, Ref result, ClaimKind kind, uint32_t other)
{
    VEC_PUSH(d->program->arena, d->summary->results[result.index].claims,
             (Claim){kind, other, ALWAYS, 0});
}

static void follow_allocation(const Declaration *d, const Effect *effect)
{
    d->summary->allocates = true;
    if (effect->target.kind != REF_RESULT)
        return;
    ResultSummary *result = &d->summary->results[effect->target.index];
    if (is_memref_at(d, effect->target))
        result->allocators = allocator_set(
            d->program, tn_allocator_for(d->code->unit, (OpId){0}, effect->resource,
                                         function_result(d->code->type, effect->target.index)));
    result->outside = !result->allocators;
    result->may_be_new = true;
    result->may_be_unknown =
        tn_resource_is_swept(context_registry(d->program->ctx), effect->resource);
    if (result->allocators)
        claim(d, effect->target, CLAIM_OWNED, 0);
}

/* The reader of definitions has moved each effect off the results, but for those on new memory,
 * which show to nobody. */
static void follow_effect(const Declaration *d, const Effect *effect)
{
    Summary *summary = d->summary;
    Ref target = effect->target;
    Access access = tn_untargeted_access(effect, effect->resource);
    for (uint32_t i = 0; effect->kind == EFFECT_FREE && i < summary->argument_count; i++)
        if (!ref_exists(target) || (target.kind == REF_OPERAND && target.index == i))
            summary->arguments[i].escapes |= ESCAPE_RELEASED | ESCAPE_FREED;
    if (effect->kind == EFFECT_ALLOCATE)
        follow_allocation(d, effect);
    else if (access.reach == REACH_MEMORY && target.kind == REF_OPERAND)
        summary->arguments[target.index].mod_ref |= access.mod_ref;
    else if (access.reach != REACH_MEMORY || target.kind != REF_RESULT)
        tn_add_other_access(d->program->arena, summary, access);
}

static void follow_alias(const Declaration *d, const Alias *alias)
{
    Escapes *escapes = &d->summary->arguments[alias->source.index].escapes;
    if (alias->kind == ALIAS_CHOICE) { /* It only restates a silence. */
        *escapes |= ESCAPE_RETURNED;
    } else if (alias->kind == ALIAS_VIEW &&
               is_memref_at(d, alias->source) == is_memref_at(d, alias->result)) {
        claim(d, alias->result, CLAIM_ARGUMENT, alias->source.index);
        d->summary->results[alias->result.index].is_view = alias->placement != PLACED_SAME;
        d->summary->has_shifts |= alias->shifts;
        *escapes |= ESCAPE_RETURNED;
    } else {
        *escapes |= ESCAPE_FOR_EVER;
    }
}

/* A buffer of unknown origin is nobody's to free, and may be any argument. */
static void follow_silence(const Declaration *d)
{
    Summary *summary = d->summary;
    const Type *type = d->code->type;
    Escapes escapes = 0;
    for (uint32_t i = 0; i < summary->result_count; i++) {
        ResultSummary *result = &summary->results[i];
        if (result->claims.count || result->may_be_new)
            continue;
        result->outside = result->may_be_unknown = true;
        if (type->kind == TYPE_FUNCTION && type_is_buffer(function_result(type, i)))
            escapes = ESCAPE_FOR_EVER;
    }
    for (uint32_t i = 0; i < summary->argument_count; i++)
        summary->arguments[i].escapes |= escapes;
}

void tn_summarize_declaration(Program *program, Summary *summary, const Function *code,
                              const OpDef *def)
{
    Declaration d = {program, summary, code};
    summary->is_declared = true;
    summary->keeps_abi = summary->is_unseen = false;
    summary->is_opaque = !def->is_simple;
    VEC_EACH(const Effect, effect, def->effects)
        follow_effect(&d, effect);
    VEC_EACH(const Alias, alias, def->aliases)
        follow_alias(&d, alias);
    if (def->exposes.is_given)
        summary->arguments[def->exposed.index].escapes |= ESCAPE_EXPOSED;
    follow_silence(&d);
}
