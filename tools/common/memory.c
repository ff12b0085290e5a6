/* memory.c: with small pages, a quarter of the time goes to page faults. So malloc's heap grows in
 * large steps, and the kernel is asked to back it, and each large block, with huge pages. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for madvise and sbrk */
#include "common/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each step of the heap ends in small pages, so the first is enough for most jobs. Later ones are
 * shorter, since a step's worth of freed memory stays resident. */
enum { HUGE_PAGE = 2 << 20, FIRST_STEP = 20 * HUGE_PAGE, LATER_STEP = 2 * HUGE_PAGE };

/* The most of a huge page that may go unused. Tables of 1.5 and 3 MiB are common. */
enum { MOST_WASTE = HUGE_PAGE / 8 };

/* Memory that starts at a huge page. A last part that does not nearly fill one gets none. */
static void *take_huge_pages(size_t size)
{
    size_t whole = (size + MOST_WASTE) / HUGE_PAGE * HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, HUGE_PAGE, size > whole ? size : whole) != 0)
        return NULL;
    madvise(block, whole, MADV_HUGEPAGE);
    return block;
}

static void set_heap_step(int size)
{
#ifdef __GLIBC__
    mallopt(M_TOP_PAD, size);
#endif
    (void)size;
}

/* A huge page costs as much as some thirty small ones, so the heap's small start is left unused. */
static void skip_to_huge_page(HugeHeap *heap, const char *next)
{
    heap->skipped = malloc(HUGE_PAGE - (uintptr_t)next % HUGE_PAGE);
}

static void *resize(void *user, void *old, size_t size)
{
    HugeHeap *heap = user;
    if (!size) {
        free(old);
        return NULL;
    }
    char *block = old || size < HUGE_PAGE - MOST_WASTE ? realloc(old, size) : take_huge_pages(size);
    char *end = sbrk(0);
    if (end != heap->end) {
        heap->end = end;
        madvise(heap->start, (size_t)(end - heap->start), MADV_HUGEPAGE);
        set_heap_step(end - heap->start < FIRST_STEP + FIRST_STEP / 2 ? FIRST_STEP : LATER_STEP);
        if (block && !heap->skipped)
            skip_to_huge_page(heap, block + size);
    }
    return block;
}

/* Left alone, glibc gives each thread a heap of small pages, and keeps ever larger freed blocks. */
tn_allocator huge_heap_start(HugeHeap *heap)
{
    set_heap_step(FIRST_STEP);
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE / 2);
#endif
    heap->skipped = NULL;
    heap->end = sbrk(0);
    heap->start = heap->end - (uintptr_t)heap->end % (uintptr_t)sysconf(_SC_PAGESIZE);
    return (tn_allocator){resize, heap};
}
