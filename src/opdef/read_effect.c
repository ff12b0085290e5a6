/* read_effect.c: the statements that give an op an effect, on memory or in a family. */
#include "opdef/reader.h"

enum { MAX_STAGE = 1000, MAX_ARGUMENT = 1000 };

static const char *const MEMORY_VERBS[] = {
    [EFFECT_ALLOCATE] = "allocates",
    [EFFECT_FREE] = "frees",
    [EFFECT_READ] = "reads",
    [EFFECT_WRITE] = "writes",
};

static uint32_t read_up_to(Reader *r, int limit)
{
    const char *at = r->token.text.at;
    int64_t number = tn_read_number(r);
    if (number < 0 || number > limit)
        tn_read_error(r, at, "expected a number from 0 to %d", limit);
    return (uint32_t)number;
}

/* target ::= 'anything' | operand | result | attr | region ('(' number ')')? */
static void read_target(Reader *r, Effect *effect)
{
    if (tn_read_accept(r, "anything"))
        return;
    Ref target = effect->target = tn_read_ref(r, A_VALUE | AN_ATTR | A_REGION);
    if (target.kind == REF_ATTR && r->op->attrs.at[target.index].form != FORM_SYMBOL)
        tn_read_error(r, target.name.at, "'%.*s' must be declared as a 'symbol' to bear an effect",
                      TEXT_ARG(target.name));
    if (target.kind == REF_REGION && tn_read_accept(r, "(")) {
        effect->argument = read_up_to(r, MAX_ARGUMENT) + 1;
        tn_read_expect(r, ")");
    }
}

static void read_resource(Reader *r, Effect *effect)
{
    const char *at = r->token.text.at;
    const Resource *resource = tn_read_known_resource(r), *top = resource;
    while (top && top->parent)
        top = top->parent;
    if (effect->family && top != effect->family->resource)
        tn_read_error(r, at, "this resource must be declared 'in %.*s'",
                      TEXT_ARG(effect->family->name));
    if (!effect->family && top && tn_text_map_get(&r->registry->verbs, top->name))
        tn_read_error(r, at, "this resource belongs to the family '%.*s', and takes only its verbs",
                      TEXT_ARG(top->name));
    effect->resource = resource;
}

static Ref read_parameters(Reader *r)
{
    if (r->token.kind != TOKEN_STRING)
        return tn_read_ref(r, AN_ATTR);
    return (Ref){REF_WORD, 0, tn_read_token(r, TOKEN_STRING, "text")};
}

/* clause ::= 'whole' | 'on' resource | 'stage' number | 'with' (attr | string) | 'if' attr
 *          | 'if-used' | 'if-buffer' */
static bool read_clause(Reader *r, Effect *effect)
{
    if (tn_read_accept(r, "whole"))
        effect->whole = true;
    else if (tn_read_accept(r, "on"))
        read_resource(r, effect);
    else if (tn_read_accept(r, "stage"))
        effect->stage = read_up_to(r, MAX_STAGE);
    else if (tn_read_accept(r, "with"))
        effect->parameters = read_parameters(r);
    else if (!ref_exists(effect->condition) && tn_read_accept(r, "if"))
        effect->condition = tn_read_ref(r, AN_ATTR);
    else if (ref_exists(effect->condition) && tn_read_accept(r, "above"))
        effect->threshold = read_up_to(r, INT32_MAX);
    else if (effect->target.kind == REF_OPERAND && tn_read_accept(r, "if-used"))
        effect->if_used = true;
    else if (tn_read_accept(r, "if-buffer"))
        effect->if_buffer = true;
    else
        return false;
    return true;
}

static bool accept_verb(Reader *r, Effect *effect)
{
    for (size_t kind = 0; kind < COUNT_OF(MEMORY_VERBS); kind++) {
        if (tn_read_accept(r, MEMORY_VERBS[kind])) {
            effect->kind = (EffectKind)kind;
            return true;
        }
    }
    const Effect *verb = tn_text_map_get(&r->registry->verbs, r->token.text);
    if (!verb || !verb->verb.size)
        return false;
    *effect = *verb;
    tn_read_advance(r);
    return true;
}

static void note_swept(Reader *r, const Resource *resource)
{
    for (uint32_t i = 0; i < r->registry->swept.count; i++)
        if (r->registry->swept.at[i] == resource)
            return;
    VEC_PUSH(r->arena, r->registry->swept, resource);
}

/* Memory that is allocated elsewhere than in a result or a region outlasts the op, even if nothing
 * uses the op. Passes see that as a write. */
static void add_lasting_change(Reader *r, Effect effect)
{
    if (effect.target.kind == REF_RESULT || effect.target.kind == REF_REGION)
        return;
    effect.kind = EFFECT_WRITE;
    effect.whole = false;
    VEC_PUSH(r->arena, r->op->effects, effect);
}

/* effect ::= verb target clause* */
bool tn_read_effect(Reader *r)
{
    const char *start = r->token.text.at;
    Effect effect = {0};
    Clauses seen = {0};
    if (!accept_verb(r, &effect))
        return false;
    read_target(r, &effect);
    do
        tn_check_clause_is_new(r, &seen);
    while (read_clause(r, &effect));
    if (!effect.resource && (effect.kind == EFFECT_ALLOCATE || effect.kind == EFFECT_FREE))
        tn_read_expected(r, "'on' and a resource, such as 'heap' or 'stack'");
    r->op->traits |= TRAIT_EFFECTS_KNOWN;
    VEC_PUSH(r->arena, r->op->effects, effect);
    if (!ref_exists(effect.target) && effect.resource && !effect.resource->apart)
        note_swept(r, effect.resource);
    if (effect.kind == EFFECT_ALLOCATE)
        add_lasting_change(r, effect);
    if (effect.kind == EFFECT_FREE && !ref_exists(effect.target) && !r->failed)
        tn_read_note_emptied(r, effect.resource, start);
    return true;
}
