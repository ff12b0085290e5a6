/* builtins.c: finds a hook by the name that a definition gives it. */
#include "dialect/builtins.h"

#include "ir/hook.h"

/* Each table ends with an entry that has no name. */
#define TABLE(name) extern const Hook tn_##name##_hooks[];
#include "dialect/tables.inc"
#undef TABLE

static const Hook *const TABLES[] = {
#define TABLE(name) tn_##name##_hooks,
#include "dialect/tables.inc"
#undef TABLE
};

static const Hook *find_hook(Text name)
{
    for (size_t i = 0; name.size && i < COUNT_OF(TABLES); i++)
        for (const Hook *hook = TABLES[i]; hook->name; hook++)
            if (*hook->name == *name.at && text_is(name, hook->name))
                return hook;
    return NULL;
}

Builtins tn_builtins(void)
{
    return (Builtins){tn_dialect_files, tn_dialect_file_count, find_hook};
}
