/* check_mention.c: an op that passes are to build must need nothing but what they can give it. */
#include "opdef/reader.h"

static void refuse(Reader *r, const Mention *mention, const char *why)
{
    tn_read_error(r, mention->op.at, "'%.*s' %s", TEXT_ARG(mention->op), why);
}

/* The part that always has this effect, if it is one value of the right kind; or none. */
static Ref affected(const OpDef *def, EffectKind kind, RefKind part)
{
    const Effect *effect = tn_def_effect(def, kind);
    bool suits = effect && effect->target.kind == part && !ref_exists(effect->condition) &&
                 tn_def_arity(def, effect->target) == ARITY_ONE;
    return suits ? effect->target : (Ref){0};
}

/* Whether the resource's own allocation may leave the attribute out. */
static bool may_lack(Reader *r, const Resource *resource, Text name)
{
    const OpDef *def =
        resource->allocate.size ? tn_registry_op(r->registry, resource->allocate) : NULL;
    int index = def ? tn_def_find(def, REF_ATTR, name) : -1;
    return def && (index < 0 || def->attrs.at[index].optional);
}

static bool is_always_given(Reader *r, const Resource *resource, Text name)
{
    for (const Resource *at = resource; at; at = at->parent)
        if (text_equal(at->key, name))
            return true;
    return resource && text_equal(resource->instance_key, name) && !may_lack(r, resource, name);
}

static void refuse_part(Reader *r, const Mention *mention, Text part)
{
    tn_read_error(r, mention->op.at, "Tenure cannot build '%.*s', which requires '%.*s'",
                  TEXT_ARG(mention->op), TEXT_ARG(part));
}

static void check_groups(Reader *r, const Mention *mention, const OpDef *def, RefKind kind,
                         const Ref given[2])
{
    GroupDefs groups = kind == REF_OPERAND ? def->operands : def->results;
    for (Ref part = {.kind = kind}; part.index < groups.count; part.index++)
        if (groups.at[part.index].arity == ARITY_ONE && !ref_equal(part, given[0]) &&
            !ref_equal(part, given[1]))
            refuse_part(r, mention, groups.at[part.index].name);
}

static void check_needs_only(Reader *r, const Mention *mention, const OpDef *def,
                             const Ref given[2])
{
    check_groups(r, mention, def, REF_OPERAND, given);
    check_groups(r, mention, def, REF_RESULT, given);
    for (Ref part = {.kind = REF_ATTR}; part.index < def->attrs.count; part.index++) {
        const AttrDef *attr = &def->attrs.at[part.index];
        if (!attr->optional && !ref_equal(part, def->operand_segments) &&
            !is_always_given(r, mention->resource, attr->name))
            refuse_part(r, mention, attr->name);
    }
    if (ref_exists(def->store.value) || ref_exists(def->fill.value))
        refuse(r, mention, "cannot be built, since it stores a value");
    if (def->regions.count || def->successors.count)
        refuse(r, mention, "cannot be built, since it has a region or a successor");
    if (mention->duty != TO_END_REGION && (def->traits & TRAIT_TERMINATOR || def->parents.count))
        refuse(r, mention, "must be able to stand anywhere");
}

/* What the op allocates must be known for this resource's again, the next time that it is read. */
static bool leads_to(const Resource *declared, const Resource *resource)
{
    while (resource != declared && resource_is_chosen(resource))
        resource = resource->parent;
    return resource == declared;
}

static void check_allocation(Reader *r, const Mention *mention, const OpDef *def)
{
    Ref buffer = affected(def, EFFECT_ALLOCATE, REF_RESULT);
    if (!ref_exists(buffer) ||
        !leads_to(tn_def_effect(def, EFFECT_ALLOCATE)->resource, mention->resource))
        refuse(r, mention, "must always allocate one result on this resource");
    else if (resource_is_chosen(mention->resource) && tn_def_sizes_group(def) < 0)
        refuse(r, mention, "needs a repeated operand of type index, for dynamic sizes");
    check_needs_only(r, mention, def, (Ref[2]){buffer});
}

static void check_free(Reader *r, const Mention *mention, const OpDef *def)
{
    Ref buffer = affected(def, EFFECT_FREE, REF_OPERAND);
    if (!ref_exists(buffer))
        refuse(r, mention, "must always free one operand");
    check_needs_only(r, mention, def, (Ref[2]){buffer});
}

static void check_copy(Reader *r, const Mention *mention, const OpDef *def)
{
    Ref from = affected(def, EFFECT_READ, REF_OPERAND),
        to = affected(def, EFFECT_WRITE, REF_OPERAND);
    if (!ref_exists(from) || !ref_exists(to) || ref_equal(from, to))
        refuse(r, mention, "must always read one operand and write another");
    check_needs_only(r, mention, def, (Ref[2]){from, to});
}

static void check_terminator(Reader *r, const Mention *mention, const OpDef *def)
{
    if (!ref_exists(def->yields))
        refuse(r, mention, "ends a region that has a flow, and so needs 'yields'");
    if (ref_exists(def->operand_segments))
        refuse_part(r, mention, def->operand_segments.name);
    check_needs_only(r, mention, def, (Ref[2]){0});
}

static void check_stand_in(Reader *r, const Mention *mention, const OpDef *def)
{
    if (!(def->traits & TRAIT_CONSTANT) && def->successors.count != 1)
        refuse(r, mention, "must be a constant, or a branch with one successor");
}

static void check_shower(Reader *r, const Mention *mention, const OpDef *def)
{
    if (!ref_exists(def->slot_use.shown) || def->operands.count != 1 || def->results.count ||
        def->regions.count)
        refuse(r, mention, "must have one operand, which it 'shows', and no result or region");
}

void tn_check_mentions(Reader *r)
{
    static void (*const CHECKS[])(Reader *, const Mention *, const OpDef *) = {
        [TO_ALLOCATE] = check_allocation, [TO_FREE] = check_free,
        [TO_COPY] = check_copy,           [TO_END_REGION] = check_terminator,
        [TO_STAND_IN] = check_stand_in,   [TO_SHOW] = check_shower,
    };
    for (uint32_t i = 0; i < r->mentions.count && !r->failed; i++) {
        const Mention *mention = &r->mentions.at[i];
        const OpDef *def = tn_registry_op(r->registry, mention->op);
        if (def)
            CHECKS[mention->duty](r, mention, def);
        else
            refuse(r, mention, "is defined neither in this file nor before it");
    }
}
