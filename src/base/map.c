/* map.c: open addressing with linear probing. */
#include "base/map.h"

typedef struct IndexMapSlot {
    uint32_t high, low; /* halves of the key, which leave no padding */
    uint32_t value;
} IndexMapSlot;

typedef struct TextMapSlot {
    const char *at;
    uint32_t size;
    uint32_t hash; /* 0 in an empty slot */
    const void *value;
} TextMapSlot;

/* A small table is sparse and grows quickly, for speed. A large one saves memory instead. */
enum { LARGE_TABLE = 4096 };

static bool is_full(uint32_t count, uint32_t capacity)
{
    return count >= (capacity < LARGE_TABLE ? capacity / 2 : capacity / 4 * 3);
}

static uint64_t key_in(const IndexMapSlot *slot)
{
    return pair_key(slot->high, slot->low);
}

static uint32_t larger_capacity(Arena *arena, uint32_t capacity)
{
    if (capacity > UINT32_MAX / 8)
        tn_heap_exhausted(arena->heap);
    return capacity ? capacity * (capacity < LARGE_TABLE ? 4 : 2) : 32;
}

static IndexMapSlot *find_index_slot(const IndexMap *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1, at = (uint32_t)hash_mix(hash_mix(0, key), 0) & mask;
    while (key_in(&map->slots[at]) && key_in(&map->slots[at]) != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

uint32_t tn_index_map_get(const IndexMap *map, uint64_t key)
{
    return map->count ? find_index_slot(map, key)->value : 0;
}

uint32_t *tn_index_map_slot(Arena *arena, IndexMap *map, uint64_t key)
{
    if (is_full(map->count, map->capacity)) {
        IndexMap larger = {NULL, map->count, larger_capacity(arena, map->capacity)};
        larger.slots = ARENA_ARRAY(arena, IndexMapSlot, larger.capacity);
        for (uint32_t i = 0; i < map->capacity; i++)
            if (key_in(&map->slots[i]))
                *find_index_slot(&larger, key_in(&map->slots[i])) = map->slots[i];
        ARENA_DROP(arena, map->slots, map->capacity);
        *map = larger;
    }
    IndexMapSlot *slot = find_index_slot(map, key);
    map->count += !key_in(slot);
    slot->high = (uint32_t)(key >> 32);
    slot->low = (uint32_t)key;
    return &slot->value;
}

void tn_index_map_drop(Arena *arena, IndexMap *map)
{
    ARENA_DROP(arena, map->slots, map->capacity);
    *map = (IndexMap){0};
}

IndexMap tn_index_map_copy(Arena *arena, const IndexMap *map)
{
    return (IndexMap){arena_copy(arena, map->slots, map->capacity * sizeof *map->slots), map->count,
                      map->capacity};
}

static uint32_t text_key_hash(Text key)
{
    return (uint32_t)tn_text_hash(key) | 1U << 31;
}

static TextMapSlot *find_text_slot(const TextMap *map, Text key, uint32_t hash)
{
    for (uint32_t mask = map->capacity - 1, at = hash & mask;; at = (at + 1) & mask) {
        TextMapSlot *slot = &map->slots[at];
        if (!slot->hash || (slot->hash == hash && text_equal((Text){slot->at, slot->size}, key)))
            return slot;
    }
}

const void *tn_text_map_get(const TextMap *map, Text key)
{
    return map->count ? find_text_slot(map, key, text_key_hash(key))->value : NULL;
}

const void **tn_text_map_slot(Arena *arena, TextMap *map, Text key)
{
    if (is_full(map->count, map->capacity)) {
        TextMap larger = {NULL, map->count, larger_capacity(arena, map->capacity)};
        larger.slots = ARENA_ARRAY(arena, TextMapSlot, larger.capacity);
        for (uint32_t i = 0; i < map->capacity; i++) {
            const TextMapSlot *old = &map->slots[i];
            if (old->hash)
                *find_text_slot(&larger, (Text){old->at, old->size}, old->hash) = *old;
        }
        ARENA_DROP(arena, map->slots, map->capacity);
        *map = larger;
    }
    uint32_t hash = text_key_hash(key);
    TextMapSlot *slot = find_text_slot(map, key, hash);
    if (!slot->hash) {
        *slot = (TextMapSlot){key.at, (uint32_t)key.size, hash, NULL};
        map->count++;
    }
    return &slot->value;
}
