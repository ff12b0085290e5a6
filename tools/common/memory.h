/* memory.h: an allocator for a process that does one job and exits. */
#ifndef TENURE_TOOLS_MEMORY_H
#define TENURE_TOOLS_MEMORY_H

#include <pthread.h>
#include <stddef.h>

/* Its slabs are never given back. */
typedef struct {
    pthread_mutex_t lock;
    char *next;
    size_t left;
    _Atomic size_t taken;
} Slabs;

Slabs slabs_start(void);

/* The `resize` of a tn_allocator whose `user` is a Slabs. Threads may share it. */
void *slabs_resize(void *slabs, void *old, size_t size);

#endif
