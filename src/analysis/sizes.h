/* sizes.h: how many bytes a buffer takes, and how it is aligned. Where targets differ the answer is
 * the largest: an index takes 8 bytes, and an odd width the next power of two. */
#ifndef TENURE_ANALYSIS_SIZES_H
#define TENURE_ANALYSIS_SIZES_H

#include "ir/ir.h"

/* Sums of many sizes below this cannot overflow. */
#define LARGEST_BUFFER ((int64_t)1 << 48)

/* DYNAMIC for a type whose size only its dialect knows. */
int64_t tn_element_size(const Type *element);

/* The operands that give an allocation its dynamic sizes. */
Span tn_allocation_sizes(const Unit *u, OpId op);

/* The bytes of an allocated memref with no layout, whose sizes are in its type or are constant
 * operands. DYNAMIC for any other, and past LARGEST_BUFFER. */
int64_t tn_allocation_size(const Unit *u, ValueId buffer);

/* What a program may assume of any allocator's buffer that declares no alignment: its element's,
 * and enough to access up to 16 of its bytes as one value. */
int64_t tn_natural_alignment(const Type *memref, int64_t size);

/* The same for the heap, where malloc aligns even the smallest block to 16 bytes. */
int64_t tn_heap_alignment(const Type *memref);

#endif
