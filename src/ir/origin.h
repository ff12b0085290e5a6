/* origin.h: where in its user's source an op came from, by its loc(...). */
#ifndef TENURE_IR_ORIGIN_H
#define TENURE_IR_ORIGIN_H

#include "base/map.h"
#include "ir/ir.h"
#include "tenure.h"

/* Remembers what each location has given. A zeroed one knows nothing yet. */
typedef struct {
    const Source *source;
    IndexMap places; /* It maps a location to its place in `found`, plus one. */
    VEC(tn_origin) found;
} OriginIndex;

/* The places that a location from this source names in other files. `location` may be NULL. */
tn_origin tn_find_origin(Arena *arena, OriginIndex *index, const Source *source,
                         const Attr *location);

#endif
