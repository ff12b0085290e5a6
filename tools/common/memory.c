/* memory.c: on large input a quarter of the time goes to page faults. The library asks for small
 * blocks that it seldom frees, so those are cut from slabs, which the kernel can back with huge
 * pages. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): asks for madvise */
#include "common/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Clearing a huge page costs more than a small job takes, so the first blocks come from malloc. */
enum { SLAB_SIZE = 2 << 20, LARGEST_PIECE = 16 << 10, BYTES_BEFORE_SLABS = 1 << 20 };

typedef struct {
    _Alignas(max_align_t) size_t piece_size; /* 0 for a block from malloc */
} Header;

/* The most of a huge page that may go unused. Tables of 1.5 and 3 MiB are common. */
enum { MOST_WASTE = SLAB_SIZE / 8 };

/* Memory that starts at a huge page. A last part that does not nearly fill one gets none. */
static void *take_huge_pages(size_t size)
{
    size_t whole = (size + MOST_WASTE) / SLAB_SIZE * SLAB_SIZE;
    void *block = NULL;
    if (posix_memalign(&block, SLAB_SIZE, size > whole ? size : whole) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(block, whole, MADV_HUGEPAGE);
#endif
    return block;
}

static Header *cut_span(Slabs *slabs, size_t span)
{
    if (span > slabs->left) {
        char *slab = take_huge_pages(SLAB_SIZE);
        if (!slab)
            return NULL;
        slabs->next = slab;
        slabs->left = SLAB_SIZE;
    }
    Header *header = (Header *)slabs->next;
    slabs->next += span;
    slabs->left -= span;
    return header;
}

/* The piece is first touched outside the lock, since that may wait for a page. */
static Header *cut_piece(Slabs *slabs, size_t size)
{
    pthread_mutex_lock(&slabs->lock);
    Header *header =
        cut_span(slabs, (size + 2 * sizeof(Header) - 1) / sizeof(Header) * sizeof(Header));
    pthread_mutex_unlock(&slabs->lock);
    if (header)
        header->piece_size = size;
    return header;
}

static Header *resize_block(Header *old, size_t size)
{
    size += sizeof(Header);
    Header *header =
        old || size < SLAB_SIZE - MOST_WASTE ? realloc(old, size) : take_huge_pages(size);
    if (header)
        header->piece_size = 0;
    return header;
}

/* Left alone, glibc raises this bound as blocks are freed, and then keeps their memory. */
Slabs slabs_start(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, SLAB_SIZE / 2);
#endif
    return (Slabs){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void *slabs_resize(void *slabs, void *old, size_t size)
{
    Slabs *self = slabs;
    Header *before = old ? (Header *)old - 1 : NULL, *after = NULL;
    size_t piece_size = before ? before->piece_size : 0;
    if (!size) {
        if (!piece_size)
            free(before);
        return NULL;
    }
    if (before && !piece_size)
        after = resize_block(before, size);
    else if (size <= LARGEST_PIECE &&
             atomic_fetch_add(&self->taken, size) + size > BYTES_BEFORE_SLABS)
        after = cut_piece(self, size);
    else
        after = resize_block(NULL, size);
    if (after && piece_size)
        memcpy(after + 1, old, piece_size < size ? piece_size : size);
    return after ? after + 1 : NULL;
}
