/* arena.c: chunked bump allocation.
 *
 * An allocation takes the next bytes of the newest chunk, and a mark is a place in that chunk, so
 * releasing to a mark frees all that came later at once. Chunks grow with the arena, so a small one
 * wastes little. A large allocation gets a chunk to itself, which lets a big vector grow by realloc
 * and be given back early. */
#include "base/arena.h"

#include <assert.h>

struct Chunk {
    Chunk *older, *newer; /* `newer` links only large chunks, which may move */
    size_t size;
    size_t number; /* of a large chunk: the arena's `large_count` when it was made */
    char bytes[];
};

enum { SMALLEST_CHUNK = 1536, SMALLEST_LOAN = 4096 };

enum { LARGEST_CHUNK = 256 << 10 };

/* An arena that is emptied keeps only its small chunks, which are all that most jobs need. */
enum { LARGEST_SPARE = 64 * 1024 };

_Noreturn void tn_heap_exhausted(Heap *heap)
{
    longjmp(*heap->unwind, 1);
}

static void *resize(Heap *heap, void *old, size_t size)
{
    void *memory = heap->resize(heap->user, old, size);
    if (!memory)
        tn_heap_exhausted(heap);
    return memory;
}

void *tn_heap_alloc(Heap *heap, size_t size)
{
    return memset(resize(heap, NULL, size), 0, size);
}

void tn_heap_free(Heap *heap, void *memory)
{
    if (memory)
        heap->resize(heap->user, memory, 0);
}

static Chunk *resize_chunk(Heap *heap, Chunk *old, size_t size)
{
    if (size > SIZE_MAX / 2)
        tn_heap_exhausted(heap);
    Chunk *chunk = resize(heap, old, sizeof(Chunk) + size);
    chunk->size = size;
    return chunk;
}

static void relink_large(Arena *arena, Chunk *chunk)
{
    if (chunk->older)
        chunk->older->newer = chunk;
    *(chunk->newer ? &chunk->newer->older : &arena->large) = chunk;
}

static void *alloc_large(Arena *arena, size_t size)
{
    Chunk *chunk = resize_chunk(arena->heap, NULL, size);
    chunk->older = arena->large;
    chunk->newer = NULL;
    relink_large(arena, chunk);
    chunk->number = arena->large_count++;
    return chunk->bytes;
}

static Chunk *large_chunk_of(void *memory)
{
    return (Chunk *)((char *)memory - offsetof(Chunk, bytes));
}

static void free_large(Arena *arena, Chunk *chunk)
{
    assert(chunk->newer || chunk == arena->large);
    if (chunk->older)
        chunk->older->newer = chunk->newer;
    *(chunk->newer ? &chunk->newer->older : &arena->large) = chunk->older;
    tn_heap_free(arena->heap, chunk);
}

static void free_chunk(Arena *arena, Chunk *chunk)
{
    arena->total -= chunk->size;
    tn_heap_free(arena->heap, chunk);
}

static size_t rounded_up(size_t size)
{
    return (size + ARENA_ALIGN - 1) & ~(size_t)(ARENA_ALIGN - 1);
}

static Chunk *take_chunk(Arena *arena, size_t least)
{
    while (arena->spare) {
        Chunk *chunk = arena->spare;
        arena->spare = chunk->older;
        if (chunk->size >= least)
            return chunk;
        free_chunk(arena, chunk);
    }
    size_t size = SMALLEST_CHUNK + arena->total / 8;
    size = size < LARGEST_CHUNK ? size : LARGEST_CHUNK;
    Chunk *chunk = resize_chunk(arena->heap, NULL, size < least ? least : size);
    arena->total += chunk->size;
    return chunk;
}

static void add_chunk(Arena *arena, size_t least)
{
    Chunk *chunk = take_chunk(arena, least);
    chunk->older = arena->chunks;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

void *tn_arena_alloc_slow(Arena *arena, size_t size)
{
    if (size >= ARENA_LARGE)
        return alloc_large(arena, size);
    add_chunk(arena, rounded_up(size));
    char *memory = arena->next;
    arena->next += rounded_up(size);
    MARK_LIVE(memory, size);
    return memory;
}

void tn_arena_expect(Arena *arena, size_t size)
{
    if ((uintptr_t)arena->end - (uintptr_t)arena->next < size)
        add_chunk(arena, size);
}

void tn_arena_drop(Arena *arena, void *memory, size_t size)
{
    if (size >= ARENA_LARGE)
        free_large(arena, large_chunk_of(memory));
    else
        MARK_DEAD(memory, size);
}

/* The newest allocation can change its size where it is, if it is small and stays so. */
bool tn_arena_trim(Arena *arena, void *newest, size_t old_size, size_t new_size)
{
    char *memory = newest;
    if (!old_size || old_size >= ARENA_LARGE || new_size >= ARENA_LARGE ||
        memory + rounded_up(old_size) != arena->next ||
        rounded_up(new_size) > (size_t)(arena->end - memory))
        return false;
    arena->next = memory + rounded_up(new_size);
    MARK_DEAD(memory, old_size);
    MARK_LIVE(memory, new_size);
    return true;
}

void *tn_arena_grow(Arena *arena, void *old, size_t old_size, size_t new_size)
{
    if (old_size >= ARENA_LARGE) {
        Chunk *chunk = resize_chunk(arena->heap, large_chunk_of(old), new_size);
        relink_large(arena, chunk);
        return chunk->bytes;
    }
    if (tn_arena_trim(arena, old, old_size, new_size))
        return old;
    void *memory = arena_alloc_raw(arena, new_size);
    if (old_size)
        memcpy(memory, old, old_size);
    MARK_DEAD(old, old_size);
    return memory;
}

void *tn_arena_double(Arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 4)
        tn_heap_exhausted(arena->heap);
    items = tn_arena_grow(arena, items, *capacity * item_size, *capacity * item_size * 2);
    *capacity *= 2;
    return items;
}

void tn_arena_release(Arena *arena, ArenaMark mark)
{
    while (arena->large && arena->large->number >= mark.large_count)
        free_large(arena, arena->large);
    arena->large_count = mark.large_count;
    while (arena->chunks != mark.chunk) {
        Chunk *chunk = arena->chunks;
        arena->chunks = chunk->older;
        if (!mark.chunk && chunk->size > LARGEST_SPARE) {
            free_chunk(arena, chunk);
            continue;
        }
        MARK_DEAD(chunk->bytes, chunk->size);
        chunk->older = arena->spare;
        arena->spare = chunk;
    }
    arena->next = mark.next;
    arena->end = mark.chunk ? mark.chunk->bytes + mark.chunk->size : NULL;
    MARK_DEAD(arena->next, mark.chunk ? (size_t)(arena->end - arena->next) : 0);
}

void tn_arena_lend(Arena *lender, Arena *borrower)
{
    tn_arena_expect(lender, SMALLEST_LOAN);
    borrower->next = lender->next;
    borrower->end = lender->end;
}

/* A borrower that has gone on to chunks of its own has used up the loan. */
void tn_arena_end_loan(Arena *lender, Arena *borrower)
{
    lender->next = borrower->chunks ? lender->end : borrower->next;
    if (!borrower->chunks)
        borrower->next = borrower->end = NULL;
}

void tn_arena_free(Arena *arena)
{
    arena_reset(arena);
    while (arena->spare) {
        Chunk *chunk = arena->spare;
        arena->spare = chunk->older;
        tn_heap_free(arena->heap, chunk);
    }
    arena->total = 0;
}
