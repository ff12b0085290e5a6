/* search.h: looks for a packing of a part within a capacity, in many short attempts. */
#ifndef TENURE_PACK_SEARCH_H
#define TENURE_PACK_SEARCH_H

#include "pack/part.h"

typedef struct Search Search;

typedef enum { SEARCH_FITS, SEARCH_CANNOT_FIT, SEARCH_GAVE_UP } SearchResult;

bool tn_search_is_affordable(const Part *part, int64_t effort);

Search *tn_search(Arena *arena, Part *part);

/* Starts afresh, but for what earlier attempts have learnt. Takes its steps from `*effort`.
 * A packing that it finds is offered to the part. */
SearchResult tn_search_attempt(Search *search, int64_t capacity, int64_t *effort);

#endif
