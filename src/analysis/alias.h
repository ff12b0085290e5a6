/* alias.h: the one question that the optimisations ask: may these two touches meet?
 * It is answered from resources and families, then origins, then places, in constant time. */
#ifndef TENURE_ANALYSIS_ALIAS_H
#define TENURE_ANALYSIS_ALIAS_H

#include "analysis/origins.h"
#include "analysis/places.h"

/* Touches are named by their index in `origins`. */
typedef struct {
    Arena *arena;
    const Flow *flow;
    const Origins *origins;
    Places places;
    const Footprint **by_touch;
} Aliasing;

Aliasing *tn_aliasing(Arena *arena, Summaries *summaries, const Flow *flow);

static inline const Touch *touch_at(const Aliasing *aliasing, uint32_t touch)
{
    return &aliasing->origins->touches.at[touch];
}

/* NULL unless the touch is to a value. Ask before the touch's op is erased, if at all. */
const Footprint *tn_touch_place(Aliasing *aliasing, uint32_t touch);

/* Whether the read may see what the change does. No value that is defined by the time `horizon` may
 * be defined anew between the two, as by a loop. */
bool tn_may_affect(Aliasing *aliasing, uint32_t change, uint32_t read, uint32_t horizon);

/* Whether two pointers, as they are at one time, may share memory. */
bool tn_may_alias(Aliasing *aliasing, ValueId a, ValueId b);

/* Whether a touch is to constant memory only. */
bool tn_touch_is_constant(const Aliasing *aliasing, uint32_t touch);

/* Whether the touch is to allocations only, to none of which any of these deeds is done. */
bool tn_touch_is_local(const Aliasing *aliasing, uint32_t touch, Deeds absent);

#endif
