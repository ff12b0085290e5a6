/* listing.h: the effects of each op and the summary of each function, in words. */
#ifndef TENURE_INSPECT_LISTING_H
#define TENURE_INSPECT_LISTING_H

#include "ir/verify.h"
#include "memory/model.h"
#include "tenure.h"

typedef VEC(tn_op_listing) Listings;

/* In the order of the text. */
Listings tn_list_effects(Arena *arena, const Module *module, Speller speller);

/* Of one op, at the depth 0, in the arena of the summaries. */
tn_op_listing tn_list_op(Program *program, LineIndex *lines, OpRef op, Speller speller);

#endif
