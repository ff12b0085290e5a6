/* search.h: looks for a packing of a part within a capacity, in many short attempts. */
#ifndef TENURE_PACK_SEARCH_H
#define TENURE_PACK_SEARCH_H

#include "pack/part.h"

typedef struct Search Search;

typedef enum {
    SEARCH_FITS,
    SEARCH_CANNOT_FIT,
    SEARCH_EXHAUSTED, /* no attempt will succeed, though a packing may exist */
    SEARCH_GAVE_UP
} SearchResult;

/* 1, 1, 2, 1, 1, 2, 4, 1, ... from n = 1 (Luby, Sinclair and Zuckerman, 1993). */
int64_t tn_luby(uint64_t n);

bool tn_search_is_affordable(const Part *part, int64_t effort);

Search *tn_search(Arena *arena, Part *part);

/* Starts afresh, but for what earlier attempts have learnt. Takes its steps from `*effort`.
 * A packing that it finds is offered to the part. */
SearchResult tn_search_attempt(Search *search, int64_t capacity, int64_t *effort);

#endif
