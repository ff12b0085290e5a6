/* entries.h: the functions that a module offers to C, and the memory that each works in. */
#ifndef TENURE_INSPECT_ENTRIES_H
#define TENURE_INSPECT_ENTRIES_H

#include "analysis/calls.h"

typedef struct {
    const Function *code;
    Text name;          /* A NUL follows it. */
    int64_t index_bits; /* DYNAMIC if the data layout cannot be read */

    /* Of its out-parameters and of an arena that it is given, or 0 if it does not say. */
    int64_t alignment;

    /* Its last argument may be its arena. Otherwise these sum up the global ones that it reaches.
     */
    bool takes_arena;
    int64_t arena_size, arena_alignment;

    int64_t stack_size; /* its slots along the deepest chain of calls; DYNAMIC if it has no bound */
} Entry;
typedef VEC(Entry) Entries;

/* The exported functions that the outermost module defines, in their order there. */
Entries tn_find_entries(Arena *arena, const Module *module);

#endif
