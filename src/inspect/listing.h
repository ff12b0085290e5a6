/* listing.h: the effects of each op and the summary of each function, in words. */
#ifndef TENURE_INSPECT_LISTING_H
#define TENURE_INSPECT_LISTING_H

#include "ir/ir.h"
#include "tenure.h"

typedef VEC(tn_op_listing) Listings;

/* In the order of the text. `spell` writes an attribute. */
Listings tn_list_effects(Arena *arena, const Module *module,
                         const char *(*spell)(Context *, Arena *, const Attr *));

#endif
