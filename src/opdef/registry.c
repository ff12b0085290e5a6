/* registry.c: finds definitions by name, reading built-in files on demand. */
#include "opdef/registry.h"

const Dialect *tn_registry_dialect(Registry *registry, Text name)
{
    const Dialect *dialect = tn_text_map_get(&registry->dialects, name);
    for (size_t i = 0; !dialect && i < registry->builtins.file_count; i++) {
        const DialectFile *file = &registry->builtins.files[i];
        if (text_is(name, file->dialect) && tn_registry_read_built_in(registry, &file->source))
            dialect = tn_text_map_get(&registry->dialects, name);
    }
    return dialect;
}

void tn_registry_read_all(Registry *registry)
{
    for (size_t i = 0; i < registry->builtins.file_count; i++)
        tn_registry_dialect(registry, text_of(registry->builtins.files[i].dialect));
    VEC_EACH(const Text, name, registry->pending_names)
        tn_read_postponed(registry, *name);
    registry->pending_names.count = 0;
}

const OpDef *tn_registry_op(Registry *registry, Text name)
{
    const OpDef *def = tn_text_map_get(&registry->ops, name);
    if (!def && tn_registry_dialect(registry, text_before(name, '.'))) {
        tn_read_postponed(registry, name);
        def = tn_text_map_get(&registry->ops, name);
    }
    return def && def->traits & TRAIT_DEFINED ? def : NULL;
}

const OpDef *tn_registry_any_op(Registry *registry, Text name)
{
    const OpDef *known = tn_text_map_get(&registry->ops, name);
    if (known || (known = tn_registry_op(registry, name)))
        return known;
    OpDef *def = ARENA_NEW(&registry->arena, OpDef);
    def->name = tn_text_copy(&registry->arena, name);
    def->versions = ALL_VERSIONS;
    *tn_text_map_slot(&registry->arena, &registry->ops, def->name) = def;
    return def;
}

const OpDef *tn_registry_role(Registry *registry, const char *role)
{
    const Text *name = tn_text_map_get(&registry->roles, text_of(role));
    return name ? tn_registry_op(registry, *name) : NULL;
}

const Resource *tn_registry_resource(Registry *registry, Text name)
{
    return tn_text_map_get(&registry->resources, name);
}

const OpDef *tn_registry_function(const Registry *registry, Text name)
{
    return tn_text_map_get(&registry->functions, name);
}

const OpDef *tn_registry_library_function(Registry *registry, Text name)
{
    tn_registry_dialect(registry, text_of("llvm")); /* Its file defines them. */
    return tn_text_map_get(&registry->library, name);
}

bool tn_registry_is_registered(Registry *registry, Text dialect)
{
    return tn_text_map_get(&registry->foreign, dialect) || tn_registry_dialect(registry, dialect);
}
