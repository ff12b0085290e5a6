/* map.c: open addressing with linear probing, at most half full. */
#include "base/map.h"

typedef struct IndexMapSlot {
    uint64_t key;
    uint32_t value;
} IndexMapSlot;

typedef struct TextMapSlot {
    const char *at;
    uint32_t size;
    uint32_t hash; /* 0 in an empty slot */
    const void *value;
} TextMapSlot;

static uint32_t larger_capacity(Arena *arena, uint32_t capacity)
{
    if (capacity > UINT32_MAX / 8)
        tn_heap_exhausted(arena->heap);
    return capacity ? capacity * 4 : 32;
}

static IndexMapSlot *find_index_slot(const IndexMap *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1, at = (uint32_t)hash_mix(hash_mix(0, key), 0) & mask;
    while (map->slots[at].key && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

uint32_t tn_index_map_get(const IndexMap *map, uint64_t key)
{
    return map->count ? find_index_slot(map, key)->value : 0;
}

uint32_t *tn_index_map_slot(Arena *arena, IndexMap *map, uint64_t key)
{
    if (map->count >= map->capacity / 2) {
        IndexMap larger = {NULL, map->count, larger_capacity(arena, map->capacity)};
        larger.slots = ARENA_ARRAY(arena, IndexMapSlot, larger.capacity);
        for (uint32_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                *find_index_slot(&larger, map->slots[i].key) = map->slots[i];
        *map = larger;
    }
    IndexMapSlot *slot = find_index_slot(map, key);
    map->count += !slot->key;
    slot->key = key;
    return &slot->value;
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
    if (map->count >= map->capacity / 2) {
        TextMap larger = {NULL, map->count, larger_capacity(arena, map->capacity)};
        larger.slots = ARENA_ARRAY(arena, TextMapSlot, larger.capacity);
        for (uint32_t i = 0; i < map->capacity; i++) {
            const TextMapSlot *old = &map->slots[i];
            if (old->hash)
                *find_text_slot(&larger, (Text){old->at, old->size}, old->hash) = *old;
        }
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
