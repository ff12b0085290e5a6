/* allocators.h: numbers a module's allocators, so that a set of them fits in a word. */
#ifndef TENURE_MEMORY_ALLOCATORS_H
#define TENURE_MEMORY_ALLOCATORS_H

#include "analysis/allocator.h"

typedef uint64_t Allocators;
enum { MAX_ALLOCATORS = 64 };

/* Threads share it, and it lists them in the order in which one thread would meet them. */
typedef struct AllocatorTable {
    Allocator at[MAX_ALLOCATORS];
    _Atomic uint32_t count;
} AllocatorTable;

static inline Allocators allocator_bit(uint32_t place)
{
    return (Allocators)1 << place;
}

static inline uint32_t first_allocator(Allocators set)
{
    return (uint32_t)__builtin_ctzll(set);
}

static inline bool has_several(Allocators set)
{
    return set & (set - 1);
}

/* The set of just this one. Empty for a resource that has no free, and past MAX_ALLOCATORS. */
Allocators tn_allocator_set(Context *ctx, AllocatorTable *table, Allocator wanted);

#endif
