/* memory.h: an allocator for a process that does one job and exits. */
#ifndef TENURE_TOOLS_MEMORY_H
#define TENURE_TOOLS_MEMORY_H

#include <stddef.h>

/* Zeroed, it is ready. Its slabs are never given back. */
typedef struct {
    char *next;
    size_t left, taken;
} Slabs;

/* The `resize` of a tn_allocator whose `user` is a Slabs. */
void *slabs_resize(void *slabs, void *old, size_t size);

#endif
