/* arena.h: all of the library's memory. An arena hands out zeroed bytes and frees them together.
 * No allocation returns NULL: running out of memory unwinds to the heap's recovery point. */
#ifndef TENURE_BASE_ARENA_H
#define TENURE_BASE_ARENA_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* For the few tiny functions that run for every token. Compilers stop inlining too soon for them.
 */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* One thread's source of memory. `resize` acts as realloc, and as free when `size` is 0. */
typedef struct {
    void *(*resize)(void *user, void *old, size_t size);
    void *user;
    jmp_buf *unwind;
} Heap;

typedef struct Chunk Chunk;

typedef struct {
    Heap *heap;
    char *next, *end;
    Chunk *chunks;      /* newest first */
    Chunk *spare;       /* released chunks, kept for reuse */
    Chunk *large;       /* allocations with a chunk to themselves, newest first */
    size_t total;       /* bytes in `chunks` and `spare` */
    size_t large_count; /* of those made and not released, dropped ones included */
} Arena;

typedef struct {
    Chunk *chunk;
    char *next;
    size_t large_count;
} ArenaMark;

_Noreturn void tn_heap_exhausted(Heap *heap);
void *tn_heap_alloc(Heap *heap, size_t size);
void tn_heap_free(Heap *heap, void *memory);

#ifdef TENURE_FUZZ
/* Every allocation gets a chunk to itself, so that ASan knows its bounds and sees it move. */
enum { ARENA_ALIGN = 8, ARENA_LARGE = 1 };
#else
enum { ARENA_ALIGN = 8, ARENA_LARGE = 32 * 1024 };
#endif

/* A small allocation stays in its chunk when its life ends, where a large one would be gone. ASan
 * is told of that end, so that small tests find what would fail only on a large input. */
#ifdef TENURE_SANITIZE
#include <sanitizer/asan_interface.h>
#define MARK_LIVE(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#define MARK_DEAD(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#else
#define MARK_LIVE(memory, size) ((void)0)
#define MARK_DEAD(memory, size) ((void)0)
#endif

void *tn_arena_alloc_slow(Arena *arena, size_t size);

/* For memory that the caller fills at once. */
static ALWAYS_INLINE void *arena_alloc_raw(Arena *arena, size_t size)
{
    size_t rounded = (size + ARENA_ALIGN - 1) & ~(size_t)(ARENA_ALIGN - 1);
    if (size >= ARENA_LARGE || rounded >= (uintptr_t)arena->end - (uintptr_t)arena->next)
        return tn_arena_alloc_slow(arena, size);
    char *memory = arena->next;
    arena->next += rounded;
    MARK_LIVE(memory, size);
    return memory;
}

static ALWAYS_INLINE void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_raw(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *from, size_t size)
{
    return size ? memcpy(arena_alloc_raw(arena, size), from, size) : NULL;
}

#define ARENA_NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define ARENA_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))

#define ARENA_DROP(arena, array, count) \
    (tn_arena_drop(arena, array, sizeof *(array) * (size_t)(count)), (array) = NULL)

/* Makes room for small allocations of about this total in one piece, which the host can take back
 * whole. */
void tn_arena_expect(Arena *arena, size_t size);

/* Enlarges an allocation, or shrinks one that stays large. It may move, and added bytes are not
 * zeroed. */
void *tn_arena_grow(Arena *arena, void *old, size_t old_size, size_t new_size);

/* The same for an array, to twice its capacity. */
void *tn_arena_double(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* Ends the life of one allocation, which had at least this size. Only a large one is given back. */
void tn_arena_drop(Arena *arena, void *memory, size_t size);

/* Resizes a small allocation where it is, if it is the newest and fits. Returns whether it has. */
bool tn_arena_trim(Arena *arena, void *newest, size_t old_size, size_t new_size);

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->chunks, arena->next, arena->large_count};
}

/* Takes back everything allocated since the mark, so nothing older may have grown since. */
void tn_arena_release(Arena *arena, ArenaMark mark);
void tn_arena_free(Arena *arena);

/* The same, for where there is seldom more than a few bytes to take back. */
static ALWAYS_INLINE void arena_release(Arena *arena, ArenaMark mark)
{
    if (arena->chunks != mark.chunk || arena->large_count != mark.large_count) {
        tn_arena_release(arena, mark);
        return;
    }
    MARK_DEAD(mark.next, (uintptr_t)arena->next - (uintptr_t)mark.next);
    arena->next = mark.next;
}

/* Lets an empty arena take its first bytes from another, so that many small ones lie end to end
 * with no room to spare. The lender must outlive it, and allocate nothing until the loan has ended.
 */
void tn_arena_lend(Arena *lender, Arena *borrower);
void tn_arena_end_loan(Arena *lender, Arena *borrower);

static inline void arena_reset(Arena *arena)
{
    tn_arena_release(arena, (ArenaMark){0});
}

#endif
