/* alias.h: the one question that the optimisations ask: may these two accesses meet?
 * It is answered from resources and families, then origins, then places, in constant time. */
#ifndef TENURE_MEMORY_ALIAS_H
#define TENURE_MEMORY_ALIAS_H

#include "memory/footprints.h"
#include "memory/origins.h"

/* Accesses are named by their index in `origins`. */
typedef struct {
    Arena *arena;
    const Flow *flow;
    const Origins *origins;
    Places places;
    const Footprint **by_access;
} Aliasing;

Aliasing *tn_aliasing(Model *model);

static inline const Access *access_at(const Aliasing *aliasing, uint32_t access)
{
    return &aliasing->origins->accesses.at[access];
}

/* NULL unless the access is to a value. Ask before the access's op is erased, if at all. */
const Footprint *tn_access_place(Aliasing *aliasing, uint32_t access);

/* Whether the read may see what the change does. No value that is defined by the time `horizon` may
 * be defined anew between the two, as by a loop. */
bool tn_may_affect(Aliasing *aliasing, uint32_t change, uint32_t read, uint32_t horizon);

/* Whether two pointers, as they are at one time, may share memory. */
bool tn_may_alias(Aliasing *aliasing, ValueId a, ValueId b);

/* Whether an access is to constant memory only. */
bool tn_access_is_constant(const Aliasing *aliasing, uint32_t access);

/* Whether the access is to allocations only, which are accessed in none of these ways, and escape
 * in none. */
bool tn_access_is_local(const Aliasing *aliasing, uint32_t access, ModRef mod_ref, Escapes escapes);

#endif
