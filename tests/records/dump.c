/* dump.c: prints the built-in op definitions, one fact a line, for compare.py. */
#include <inttypes.h>
#include <stdio.h>

#include "driver/driver.h"

static const char *const ARITIES[] = {[ARITY_ONE] = "", [ARITY_OPTIONAL] = "?", [ARITY_MANY] = "*"};

static const char *const EFFECTS[] = {
    [EFFECT_ALLOCATE] = "allocates",
    [EFFECT_FREE] = "frees",
    [EFFECT_READ] = "reads",
    [EFFECT_WRITE] = "writes",
};

static const struct {
    uint32_t trait;
    const char *word;
} TRAITS[] = {
    {TRAIT_TERMINATOR, "terminator"},
    {TRAIT_ISOLATED, "isolated"},
    {TRAIT_SYMBOL, "symbol"},
    {TRAIT_SYMBOL_TABLE, "symbol-table"},
    {TRAIT_EFFECTS_KNOWN, "declared"},
    {TRAIT_RECURSIVE, "recursive"},
    {TRAIT_SPECULATABLE, "speculatable"},
    {TRAIT_COMMUTATIVE, "commutative"},
    {TRAIT_CONSTANT, "constant"},
    {TRAIT_EQUAL_GROUPS, "equal-groups"},
    {TRAIT_AFFINE_SCOPE, "affine-scope"},
    {TRAIT_STACK_SCOPE, "stack-scope"},
    {TRAIT_ELEMENTWISE, "elementwise"},
};

static void print_part(const char *kind, Text name, Arity arity)
{
    printf("%s %.*s%s\n", kind, TEXT_ARG(name), ARITIES[arity]);
}

static void print_region(const RegionDef *region)
{
    print_part("region", region->name, region->arity);
    if (region->flags & REGION_SINGLE)
        print_part("single", region->name, ARITY_ONE);
    if (region->flags & REGION_GRAPH)
        puts("is graph");
    if (region->flags & REGION_NO_TERMINATOR)
        puts("is no-terminator");
}

static void print_attr(const AttrDef *attr)
{
    const char *mark = attr->fallback.size ? "=" : attr->optional ? "?" : "";
    printf("%s %.*s%s\n", attr->discardable ? "discardable" : "attr", TEXT_ARG(attr->name), mark);
    if (attr->form != FORM_ENUM)
        return;
    VEC_EACH(const EnumCase, known, attr->enumeration->cases) {
        printf("case %.*s %.*s", TEXT_ARG(attr->name), TEXT_ARG(known->name));
        if (attr->enumeration->width)
            printf(" %" PRId64, known->value);
        putchar('\n');
    }
}

static void print_effect(const Effect *effect)
{
    Text target = ref_exists(effect->target) ? effect->target.name : text_of("anything");
    printf("%s %.*s%s", EFFECTS[effect->kind], TEXT_ARG(target), effect->whole ? " whole" : "");
    if (effect->resource)
        printf(" on %.*s", TEXT_ARG(effect->resource->name));
    if (ref_exists(effect->condition))
        printf(" if %.*s", TEXT_ARG(effect->condition.name));
    puts(effect->if_used ? " if-used" : "");
}

static void print_op(const OpDef *def)
{
    print_part("op", def->name, ARITY_ONE);
    VEC_EACH(const GroupDef, group, def->operands)
        print_part("operand", group->name, group->arity);
    VEC_EACH(const GroupDef, group, def->results)
        print_part("result", group->name, group->arity);
    VEC_EACH(const SuccessorDef, successor, def->successors)
        print_part("successor", successor->name, successor->arity);
    VEC_EACH(const RegionDef, region, def->regions)
        print_region(region);
    VEC_EACH(const AttrDef, attr, def->attrs)
        print_attr(attr);
    VEC_EACH(const Effect, effect, def->effects)
        print_effect(effect);
    VEC_EACH(const Text, parent, def->parents)
        print_part("parent", *parent, ARITY_ONE);
    for (size_t i = 0; i < COUNT_OF(TRAITS); i++)
        if (def->traits & TRAITS[i].trait)
            printf("is %s\n", TRAITS[i].word);
    if (def->has_format)
        puts("has format");
}

static tn_status print_all(tn_context *context, void *data)
{
    (void)data;
    Registry *registry = context_registry(&context->ctx);
    tn_registry_read_all(registry);
    VEC_EACH(const OpDef *, def, registry->defined)
        if (def_edition(*def, TN_NEWEST_MLIR))
            print_op(*def);
    return TN_OK;
}

int main(void)
{
    tn_context *context = tn_context_create(NULL);
    tn_status status = tn_guarded(context, print_all, NULL);
    tn_context_destroy(context);
    return status != TN_OK;
}
