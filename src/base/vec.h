/* vec.h: growable arrays in an arena. A zeroed vector is empty. */
#ifndef TENURE_BASE_VEC_H
#define TENURE_BASE_VEC_H

#include "base/arena.h"

#define VEC(T)                    \
    struct {                      \
        T *at;                    \
        uint32_t count, capacity; \
    }

typedef VEC(uint32_t) Indices;

/* Indices that something else owns. */
typedef struct {
    const uint32_t *at;
    uint32_t count;
} IndexList;

enum { FIRST_CAPACITY = 4 };

static ALWAYS_INLINE void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity)
        return tn_arena_double(arena, items, capacity, item_size);
    items = arena_alloc_raw(arena, FIRST_CAPACITY * item_size);
    *capacity = FIRST_CAPACITY;
    return items;
}

/* The item, which may be a compound literal, must not itself push to the same vector. */
#define VEC_PUSH(arena, vec, ...)                                                    \
    do {                                                                             \
        if ((vec).count == (vec).capacity)                                           \
            (vec).at = vec_grow(arena, (vec).at, &(vec).capacity, sizeof *(vec).at); \
        (vec).at[(vec).count] = (__VA_ARGS__);                                       \
        (vec).count++;                                                               \
    } while (0)

/* Gives an empty vector room for this many items, so that it need not move while it fills. */
#define VEC_RESERVE(arena, vec, most) \
    ((vec).capacity = (most), (vec).at = arena_alloc_raw(arena, (vec).capacity * sizeof *(vec).at))

/* Empties a vector that grew in this arena, and gives back its memory if that is large. */
#define VEC_DROP(arena, vec) \
    (ARENA_DROP(arena, (vec).at, (vec).capacity), (vec).count = (vec).capacity = 0)

/* Gives back the unused room of a vector, if nothing has been allocated since it grew. */
#define VEC_TRIM(arena, vec)                                                  \
    do {                                                                      \
        if (tn_arena_trim(arena, (vec).at, (vec).capacity * sizeof *(vec).at, \
                          (vec).count * sizeof *(vec).at))                    \
            (vec).capacity = (vec).count;                                     \
    } while (0)

/* Gives back the unused room of a vector that is large, wherever it lies. It may move. */
#define VEC_SHRINK(arena, vec)                                                           \
    do {                                                                                 \
        if ((vec).count * sizeof *(vec).at >= ARENA_LARGE) {                             \
            (vec).at = tn_arena_grow(arena, (vec).at, (vec).capacity * sizeof *(vec).at, \
                                     (vec).count * sizeof *(vec).at);                    \
            (vec).capacity = (vec).count;                                                \
        }                                                                                \
    } while (0)

/* Makes the vector a copy of itself in another arena, with no room to spare. */
#define VEC_MOVE(arena, vec)                                                 \
    ((vec).at = arena_copy(arena, (vec).at, (vec).count * sizeof *(vec).at), \
     (vec).capacity = (vec).count)

#define VEC_POP(vec) ((vec).at[--(vec).count])
#define VEC_LAST(vec) ((vec).at[(vec).count - 1])

/* Visits each item by pointer. The vector must not grow meanwhile. */
#define VEC_EACH(T, item, vec) \
    for (T *item = (vec).at; item && item != (vec).at + (vec).count; item++)

/* Visits each index of an IndexList by value. The list is evaluated once. */
#define LIST_EACH(item, list)                                                       \
    for (IndexList item##_rest = (list); item##_rest.count; item##_rest.count = 0)  \
        for (uint32_t item = 0; item##_rest.count && ((item) = *item##_rest.at, 1); \
             item##_rest.at++, item##_rest.count--)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
