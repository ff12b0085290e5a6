/* map.h: hash maps in an arena. A zeroed map is empty. There is no iteration, so no result can
 * depend on a hash or an address. A slot's pointer holds only until the next insertion, and a
 * map always grows in the same arena. */
#ifndef TENURE_BASE_MAP_H
#define TENURE_BASE_MAP_H

#include "base/text.h"

/* From nonzero 64-bit keys to indices. An absent key reads as 0. */
typedef struct {
    struct IndexMapSlot *slots;
    uint32_t count, capacity;
} IndexMap;

uint32_t tn_index_map_get(const IndexMap *map, uint64_t key);
uint32_t *tn_index_map_slot(Arena *arena, IndexMap *map, uint64_t key);
void tn_index_map_drop(Arena *arena, IndexMap *map);
IndexMap tn_index_map_copy(Arena *arena, const IndexMap *map);

static inline uint64_t pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline uint64_t pointer_key(const void *pointer)
{
    return (uintptr_t)pointer;
}

/* From text, which must outlive the map, to pointers. An absent key reads as NULL. */
typedef struct {
    struct TextMapSlot *slots;
    uint32_t count, capacity;
} TextMap;

const void *tn_text_map_get(const TextMap *map, Text key);
const void **tn_text_map_slot(Arena *arena, TextMap *map, Text key);

static inline uint64_t hash_mix(uint64_t hash, uint64_t more)
{
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

#endif
