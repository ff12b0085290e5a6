/* memory.h: the allocator that the tools give to the library. */
#ifndef TENURE_TOOLS_MEMORY_H
#define TENURE_TOOLS_MEMORY_H

#include "tenure.h"

/* The part of malloc's heap that has been offered for huge pages. */
typedef struct {
    char *start;
    char *_Atomic end;
    void *_Atomic skipped; /* It is never touched, and so takes no memory. */
} HugeHeap;

/* It is malloc, set up for a process that does one job. Threads may share it. */
tn_allocator huge_heap_start(HugeHeap *heap);

#endif
